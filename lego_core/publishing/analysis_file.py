"""An analysis as one file: datasets, their searches and notes, and runs. See docs/publishing.md."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import IO, Any

import numpy as np

from lego_core.data.catalogue import storage
from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.experiments import store as run_store
from lego_core.mining import noise, store
from lego_core.mining.description import Description, covers
from lego_core.mining.notes import Note, load_notes
from lego_core.mining.result import MiningResult
from lego_core.storage import workspace

SUFFIX = ".lego"
VERSION = 1
MAX_BYTES = 1_000_000_000
MAX_UNPACKED_BYTES = 4_000_000_000  # counting what the archives within it hold
MAX_RECORD_BYTES = 100_000_000
MAX_PARTS = 200_000

_FORMAT, _MANIFEST = "analysis", "analysis.json"
# The only names that ever become paths. A run's log, lock and cache stay behind, and so do stray files.
_RUN_FILE = re.compile(
    r"run\.json|title\.txt|resumed-\d{8}-\d{6}\.json|dataset-\d{1,4}/(data\.zip|folds\.npz|"
    r"fold-\d{2,3}/(descriptions\.json|[OSL]_[a-z0-9_-]{1,80}\.(npz|failed\.json)))",
    re.ASCII,
)
_RUN_RECORDS = {"run.json": "run", "descriptions.json": "descriptions", ".failed.json": "failure"}
_PART = re.compile(
    rf"{re.escape(_MANIFEST)}|run-\d+/({_RUN_FILE.pattern})|"
    rf"dataset-\d+/(data\.zip|search-\d+/({'|'.join(map(re.escape, store.FILES))}))",
    re.ASCII,
)
_SIGNS_OF_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
)


@dataclass(frozen=True, eq=False)
class PackedDataset:
    dataset: Dataset
    searches: dict[str, dict[str, bytes]]  # each search's files, by its id; the one to open comes first
    notes: dict[Description, Note]


@dataclass(frozen=True, eq=False)
class Analysis:
    datasets: list[PackedDataset]
    runs: list[dict[str, zipfile.ZipInfo]]  # each run's files, by their paths in its folder
    archive: zipfile.ZipFile


def pack(datasets: Sequence[Dataset], runs: Sequence[run_store.Run] = (), first: str | None = None) -> bytes:
    """The datasets with all their searches and notes, and the runs. The search `first` opens on import."""
    packed, entries = io.BytesIO(), []
    with zipfile.ZipFile(packed, "w") as archive:

        def add(name: str, content: bytes) -> None:
            is_packed = name.endswith((".zip", ".npz"))
            # A ZipInfo has a fixed date, so the same analysis gives the same bytes.
            archive.writestr(
                zipfile.ZipInfo(name), content, zipfile.ZIP_STORED if is_packed else zipfile.ZIP_DEFLATED
            )
            _check_size("This analysis", packed.tell(), MAX_BYTES, "takes")

        for number, dataset in enumerate(datasets, 1):
            add(f"dataset-{number}/data.zip", storage.to_bytes(dataset))
            searches = sorted(store.saved_searches(dataset), key=lambda search: search != first)
            for place, search in enumerate(searches, 1):
                for path in (store.search_folder(dataset, search) / name for name in store.FILES):
                    if path.exists():
                        add(f"dataset-{number}/search-{place}/{path.name}", path.read_bytes())
            notes = [
                {"description": d.to_record(), **asdict(note)} for d, note in load_notes(dataset).items()
            ]
            entries.append({"name": dataset.name, "searches": len(searches), "notes": notes})
        for number, run in enumerate(runs, 1):
            run.require_complete_folder()
            for path in sorted(run.folder.rglob("*")):
                if _RUN_FILE.fullmatch(name := path.relative_to(run.folder).as_posix()):
                    add(f"run-{number}/{name}", path.read_bytes())
        add(_MANIFEST, workspace.encode_record(_FORMAT, VERSION, {"datasets": entries, "runs": len(runs)}))
    with zipfile.ZipFile(packed) as archive:  # what an import would refuse is refused now
        _check_parts(archive, "This analysis")
    return packed.getvalue()


@contextmanager
def reporting_damage(source: str) -> Iterator[None]:
    try:
        yield
    except LegoError:
        raise
    except _SIGNS_OF_DAMAGE as error:
        raise LegoError(
            f"{source} is damaged or cut short, or is not a Multi-label LeGo analysis file. Export it again."
        ) from error


def unpack(file: IO[bytes], source: str) -> Analysis:
    """Check the versions, sizes and names of all parts, and read the datasets. Writes nothing."""
    _check_size(source, file.seek(0, io.SEEK_END), MAX_BYTES, "takes")
    with reporting_damage(source):
        archive = zipfile.ZipFile(file)
        # The version before the names, so that a newer file's new parts are not called damage.
        manifest = _record(archive, archive.getinfo(_MANIFEST), _FORMAT, VERSION, source)
        _check_parts(archive, source)
        folders: dict[str, dict[str, zipfile.ZipInfo]] = {}
        for part in archive.infolist():
            folder, _, name = part.filename.partition("/")
            folders.setdefault(folder, {})[name] = part
        runs = [folders[f"run-{number}"] for number in range(1, manifest["runs"] + 1)]
        for part in (part for run in runs for part in run.values()):
            _check_version(archive, part, source)
        datasets = [
            _dataset(archive, folders[f"dataset-{number}"], entry, source)
            for number, entry in enumerate(manifest["datasets"], 1)
        ]
        if not datasets:
            raise ValueError("no dataset")
    return Analysis(datasets, runs, archive)


def read_part(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    """Never more than the size that the part states, which is the size that was checked."""
    _check_method(part)
    with archive.open(part) as stream:
        return stream.read(part.file_size + 1)


def _check_method(part: zipfile.ZipInfo) -> None:
    # zipfile inflates the other methods without regard to the stated size.
    if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or part.header_offset < 0:
        raise zipfile.BadZipFile(part.filename)


def _record(archive: zipfile.ZipFile, part: zipfile.ZipInfo, kind: str, version: int, source: str) -> Any:
    _check_size(f"A part of {source}", part.file_size, MAX_RECORD_BYTES, "unpacks to")
    return workspace.decode_record(read_part(archive, part), kind, version, source)


def _check_version(archive: zipfile.ZipFile, part: zipfile.ZipInfo, source: str) -> None:
    """Of a run's file."""
    if part.filename.endswith("/data.zip"):
        storage.from_bytes(read_part(archive, part), source)
    for ending, kind in _RUN_RECORDS.items():
        if part.filename.endswith(ending):
            _record(archive, part, kind, run_store.VERSION, source)


def _check_size(what: str, size: int, limit: int, verb: str) -> None:
    if size > limit:
        raise LegoError(
            f"{what} {verb} more than the limit of {limit / 1e6:,.0f} MB. Export it with fewer runs."
        )


def _check_parts(archive: zipfile.ZipFile, source: str) -> None:
    parts = [part for part in archive.infolist() if not part.is_dir()]
    if len(parts) > MAX_PARTS:
        raise LegoError(
            f"{source} has more than the limit of {MAX_PARTS:,} parts. Export it with fewer runs."
        )
    total = sum(part.file_size for part in parts)
    _check_size(source, total, MAX_UNPACKED_BYTES, "unpacks to")
    for part in parts:
        if not _PART.fullmatch(part.filename):
            raise LegoError(f"{source} holds {part.filename[:80]!r}, which is no part of an analysis.")
        is_archive = part.filename.endswith((".zip", ".npz"))
        _check_size(
            f"A part of {source}", part.file_size, MAX_BYTES if is_archive else MAX_RECORD_BYTES, "unpacks to"
        )
        if is_archive:
            with zipfile.ZipFile(io.BytesIO(read_part(archive, part))) as inner:
                for within in inner.infolist():
                    _check_method(within)
                    total += within.file_size
            _check_size(source, total, MAX_UNPACKED_BYTES, "unpacks to")


def _dataset(
    archive: zipfile.ZipFile, parts: dict[str, zipfile.ZipInfo], entry: dict[str, Any], source: str
) -> PackedDataset:
    dataset = storage.from_bytes(read_part(archive, parts["data.zip"]), source)
    searches = {}
    for place in range(1, entry["searches"] + 1):
        found = {name: parts.get(f"search-{place}/{name}") for name in store.FILES}
        files = {name: read_part(archive, part) for name, part in found.items() if part}
        result = store.from_files(dataset, files, source)
        _check_search(result)
        searches[store.search_id(dataset, result.settings)] = files
    notes = {
        Description.from_record(note["description"]): Note(bool(note["starred"]), str(note["text"]))
        for note in entry["notes"]
    }
    _check_descriptions(list(notes), dataset.X)
    return PackedDataset(dataset, searches, notes)


def _check_descriptions(descriptions: list[Description], X: Any) -> None:
    """Use them as a page will, so that one that does not fit the data fails now."""
    covers(descriptions, X.head(1))
    set(map(str, descriptions)), set(descriptions)


def _check_search(result: MiningResult) -> None:
    _check_descriptions(result.descriptions, result.X)
    columns, bests = (result.quality, result.rows, result.edits), result.shuffled_bests
    if not (
        isinstance(result.evaluated, int)
        and len(result.descriptions) <= result.settings.keep
        and all(c.shape == (len(result.descriptions),) and np.isfinite(c).all() for c in columns)
        and (
            bests is None
            or (bests.ndim == 1 and len(bests) <= noise.MAX_SHUFFLES and not np.isnan(bests).any())
        )
    ):
        raise ValueError("the parts of a search disagree")
