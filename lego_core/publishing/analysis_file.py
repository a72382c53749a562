"""An analysis as one file: datasets, their searches and notes, and runs. See docs/publishing.md."""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Annotated

from pydantic import BaseModel, Field

from lego_core.data.catalogue import storage
from lego_core.data.dataset import Dataset
from lego_core.errors import DamagedError, LegoError
from lego_core.experiments import catalogue
from lego_core.experiments.store import Run
from lego_core.mining import damage, notes, store
from lego_core.mining.description import Description, covers
from lego_core.mining.notes import Note
from lego_core.mining.records import StoredDescription, as_stored
from lego_core.mining.settings import MiningSettings
from lego_core.publishing import run_files, sharing
from lego_core.storage import archives, workspace
from lego_core.storage.archives import Archive, check_limit
from lego_core.storage.records import Record
from lego_core.text.phrases import quoted

SUFFIX = ".lego"
MAX_BYTES = 1_000_000_000
MAX_UNPACKED_BYTES = 4_000_000_000  # counting what the archives within it hold
MAX_RECORD_BYTES = 100_000_000
MAX_PARTS = 200_000

_MANIFEST, _ADVICE = "analysis.json", "Export it with fewer runs."
_PART = re.compile(
    rf"{re.escape(_MANIFEST)}|run-\d+/({run_files.NAME.pattern})|"
    rf"dataset-\d+/(data\.zip|search-\d+/({'|'.join(map(re.escape, store.FILES))}))",
    re.ASCII,
)
type Warn = Callable[[str], object]


class _NoteEntry(BaseModel):
    description: StoredDescription
    starred: bool
    text: str


class _DatasetEntry(BaseModel):
    name: str
    searches: int
    notes: list[_NoteEntry]


class _Manifest(Record):
    FORMAT = "analysis"

    datasets: Annotated[list[_DatasetEntry], Field(min_length=1)]
    runs: int


@dataclass(frozen=True, eq=False)
class PackedDataset:
    dataset: Dataset
    searches: dict[MiningSettings, dict[str, bytes]]  # each search's files; the one to open comes first
    notes: dict[Description, Note]


@dataclass(frozen=True, eq=False)
class Analysis:
    datasets: list[PackedDataset]
    runs: list[dict[str, str]]  # each run's parts, by their paths in its folder
    archive: Archive


def export_analysis(subject: Dataset | Run, path: str | Path) -> None:
    """Write an analysis file, which holds every row of the data.

    Parameters
    ----------
    subject : Dataset or Run
        A dataset goes with its searches, notes and runs, but for runs that hold other data of your own. A
        run goes with each of its datasets. A damaged part is left out, with a warning.
    path : str or path
        A file that is there is replaced.

    Examples
    --------
    >>> import tempfile
    >>> import lego_core as lego
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     lego.export_analysis(lego.load("tidepools"), f"{folder}/class.lego")
    ...     lego.import_analysis(f"{folder}/class.lego").address["data"]
    'tidepools'
    """
    workspace.write_atomically(Path(path), pack(*sharing.belonging_to(subject, warnings.warn)))


def pack(
    datasets: Sequence[Dataset],
    runs: Sequence[Run] = (),
    first: str | None = None,
    warn: Warn = warnings.warn,
) -> bytes:
    """The datasets with all their searches and notes, and the runs. The search `first` opens on import.

    What is damaged is left out, and `warn` is given a sentence on it.
    """

    def within_limit(parts: Iterator[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
        size = 0
        for name, content in parts:
            check_limit("This analysis unpacks to", size := size + len(content), MAX_UNPACKED_BYTES, _ADVICE)
            yield name, content

    content = archives.write_zip(within_limit(_parts(datasets, runs, first, warn)))
    _check_parts(_opened(io.BytesIO(content), "This analysis"))  # what an import would refuse is refused now
    return content


def _parts(
    datasets: Sequence[Dataset], runs: Sequence[Run], first: str | None, warn: Warn
) -> Iterator[tuple[str, bytes]]:
    entries, packed_runs = [], 0
    catalogue.list_runs(warn)  # a run that does not open cannot say whose data it holds
    for number, dataset in enumerate(datasets, 1):
        yield f"dataset-{number}/data.zip", storage.to_bytes(dataset)
        for sentence in damage.skipped(dataset):
            warn(sentence)
        searches = sorted(store.saved_searches(dataset), key=lambda search: search != first)
        for place, search in enumerate(searches, 1):
            for name, content in store.sound_files(dataset, search).items():
                yield f"dataset-{number}/search-{place}/{name}", content
        written = [
            _NoteEntry(description=as_stored(description), starred=note.starred, text=note.text)
            for description, note in notes.load_notes(dataset).items()
        ]
        entries.append(_DatasetEntry(name=dataset.name, searches=len(searches), notes=written))
    for run in runs:
        run.require_complete_folder()
        damaged = run_files.damaged(run)
        if vital := [path for name, path in damaged.items() if not run_files.can_be_redone(name)]:
            warn(f"The run {quoted(run.title)} is left out: {vital[0]} is damaged.")
            continue
        packed_runs += 1
        for name, path in run_files.paths(run).items():
            if name in damaged:
                warn(f"A part of the run {quoted(run.title)} is left out: {path} is damaged.")
            else:
                yield f"run-{packed_runs}/{name}", path.read_bytes()
    yield _MANIFEST, _Manifest(datasets=entries, runs=packed_runs).to_bytes()


def _opened(file: IO[bytes], source: str) -> Archive:
    check_limit(f"{source} takes", file.seek(0, io.SEEK_END), MAX_BYTES, _ADVICE)
    archive = Archive(file, source, MAX_UNPACKED_BYTES, _ADVICE)
    if len(archive.sizes) > MAX_PARTS:
        raise LegoError(f"{source} has more than the limit of {MAX_PARTS:,} parts. {_ADVICE}")
    for name, size in archive.sizes.items():
        limit = MAX_BYTES if name.endswith(archives.NESTED) else MAX_RECORD_BYTES
        check_limit(f"A part of {source} unpacks to", size, limit, _ADVICE)
    return archive


def _check_parts(archive: Archive) -> None:
    source, total = archive.source, sum(archive.sizes.values())
    for name in archive.sizes:
        if not _PART.fullmatch(name):
            raise LegoError(f"{source} holds {name[:80]!r}, which is no part of an analysis.")
        if name.endswith(archives.NESTED):
            total += sum(Archive(archive.read(name), source, MAX_UNPACKED_BYTES, _ADVICE).sizes.values())
            check_limit(f"{source} unpacks to", total, MAX_UNPACKED_BYTES, _ADVICE)


def read_analysis(file: IO[bytes], source: str) -> Analysis:
    """Check the sizes and names of all parts, and read the datasets, searches and notes. Writes nothing."""
    try:
        archive = _opened(file, source)
        record = archive.read(_MANIFEST)
    except DamagedError as error:
        raise DamagedError(
            f"{source} is damaged or cut short, or is not a Multi-label LeGo analysis file. Export it again."
        ) from error
    manifest = _Manifest.from_bytes(record, source)  # first, or a newer file's parts would count as damage
    _check_parts(archive)
    runs: dict[str, dict[str, str]] = {}
    for part in archive.sizes:
        folder, _, name = part.partition("/")
        if folder.startswith("run-"):
            runs.setdefault(folder, {})[name] = part
    if len(runs) != manifest.runs:
        raise DamagedError(f"{source} is damaged: it lacks a run. Export it again.")
    datasets = [_dataset(archive, f"dataset-{n}", entry) for n, entry in enumerate(manifest.datasets, 1)]
    return Analysis(datasets, list(runs.values()), archive)


def _dataset(archive: Archive, folder: str, entry: _DatasetEntry) -> PackedDataset:
    dataset = storage.from_bytes(archive.read(f"{folder}/data.zip"), archive.source)
    searches, head = {}, dataset.X.head(1)
    for place in range(1, entry.searches + 1):
        parts = {name: f"{folder}/search-{place}/{name}" for name in store.FILES}
        files = {name: archive.read(part) for name, part in parts.items() if part in archive.sizes}
        result = store.from_files(dataset, files, archive.source)
        covers(result.descriptions, head)  # as a page will, so that one that does not fit the data fails now
        searches[result.settings] = files
    written = {
        Description.from_record(note.description): Note(note.starred, note.text) for note in entry.notes
    }
    covers(list(written), head)
    return PackedDataset(dataset, searches, written)
