"""Adding an analysis file to the workspace: all of it or nothing, and never in place of what is sound."""

import shutil
import uuid
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from filelock import FileLock

from lego_core.data.catalogue import library
from lego_core.data.dataset import Dataset
from lego_core.experiments import catalogue
from lego_core.experiments.store import Run
from lego_core.mining import damage, notes, store
from lego_core.publishing import analysis_file, run_files
from lego_core.publishing.analysis_file import Analysis, PackedDataset
from lego_core.storage import workspace
from lego_core.text.phrases import counted, joined


@dataclass
class Imported:
    """What to open, and what was new to the workspace."""

    address: dict[str, str] = field(default_factory=dict)  # data, and search and run if there are any
    datasets: int = 0
    searches: int = 0
    noise_tests: int = 0
    notes: int = 0
    runs: int = 0
    repaired: int = 0  # damaged parts that the file had good copies of

    @property
    def page(self) -> str:
        return "mine" if "search" in self.address else "results" if "run" in self.address else "data"

    @property
    def sentence(self) -> str:
        counts = (
            (self.datasets, "dataset", "datasets"),
            (self.searches, "search", "searches"),
            (self.noise_tests, "noise test", "noise tests"),
            (self.notes, "star or note", "stars or notes"),
            (self.runs, "run", "runs"),
        )
        added = [counted(*count) for count in counts if count[0]]
        sentences = [f"Imported {joined(added)}."] if added else []
        sentences += [f"Repaired {counted(self.repaired, 'damaged part')}."] if self.repaired else []
        return " ".join(sentences) or "You already have everything in this file."


class _Changes:
    """Files are written aside and then renamed into place, so that undoing needs no room on the disk."""

    def __init__(self, staging: Path, undo: ExitStack) -> None:
        self.staging, self.undo = staging, undo

    def aside(self) -> Path:
        return self.staging / uuid.uuid4().hex[:12]

    def move(self, staged: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        before = Path(shutil.copy2(target, self.aside())) if target.exists() else None
        workspace.move(staged, target)
        self.undo.callback(workspace.move, *((before, target) if before else (target, staged)))

    def write(self, target: Path, content: bytes) -> None:
        workspace.write_atomically(staged := self.aside(), content)
        self.move(staged, target)

    def set_aside(self, damaged: Path) -> None:
        self.undo.callback(workspace.move, workspace.set_aside(damaged), damaged)


def import_analysis(file: str | Path | IO[bytes], source: str = "") -> Imported:
    """Add an analysis file to the workspace, and repair from it whatever is damaged there.

    Parameters
    ----------
    file : str, path or binary file
    source : str, optional
        What messages call the file.

    Returns
    -------
    Imported
        Its `sentence` says what was added, and its `address` what the app should open.

    Examples
    --------
    >>> import tempfile
    >>> import lego_core as lego
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     lego.export_analysis(lego.load("cafe"), f"{folder}/class.lego")
    ...     lego.import_analysis(f"{folder}/class.lego").sentence
    'You already have everything in this file.'
    """
    if isinstance(file, str | Path):
        with Path(file).open("rb") as opened:
            return import_analysis(opened, source or Path(file).name)
    analysis, imported = analysis_file.read_analysis(file, source or "This file"), Imported()
    staging = workspace.home() / ".importing"
    workspace.home().mkdir(parents=True, exist_ok=True)
    with FileLock(workspace.home() / ".importing.lock"), ExitStack() as held:
        shutil.rmtree(staging, ignore_errors=True)  # what an import left when its process was killed
        held.callback(shutil.rmtree, staging, ignore_errors=True)
        with ExitStack() as undo:
            changes = _Changes(staging, undo)
            runs = [_stage_run(analysis, parts, changes.aside()) for parts in analysis.runs]
            for dataset in {p.dataset.fingerprint: p.dataset for p in analysis.datasets}.values():
                held.enter_context(notes.locked(dataset))
            for packed in analysis.datasets:
                _add_searches(packed, changes, imported)
                _add_notes(packed, changes, imported)
            for run in runs:
                imported.address.setdefault("run", _add_run(run, changes, imported))
            # Last, because searches and notes show only once their dataset is listed.
            for packed in analysis.datasets:
                imported.address.setdefault("data", _add_dataset(packed.dataset, changes, imported))
            undo.pop_all()
    first = analysis.datasets[0]
    if first.searches:
        imported.address["search"] = store.search_id(first.dataset, next(iter(first.searches)))
    return imported


def _stage_run(analysis: Analysis, parts: dict[str, str], folder: Path) -> Run:
    """Unpack a run out of sight, and read all of it."""
    for name, part in parts.items():
        workspace.write_atomically(folder / name, analysis.archive.read(part))
    return run_files.read_whole(folder, analysis.archive.source)


def _add_run(run: Run, changes: _Changes, imported: Imported) -> str:
    """A run that is here is only repaired. If the file has more of its fits, it is added beside it."""
    for reference, mine in catalogue.list_runs().items():
        same = (mine.created, mine.spec, list(mine.datasets)) == (run.created, run.spec, list(run.datasets))
        if not same or mine.is_example or not set(mine.finished_cells()).issuperset(run.finished_cells()):
            continue
        mended = {
            name: path for name, path in run_files.damaged(mine).items() if (run.folder / name).exists()
        }
        if mended and catalogue.is_linked(reference):  # its folder is not the workspace's to change
            continue
        for name, path in mended.items():
            changes.move(run.folder / name, path)
        imported.repaired += len(mended)
        return reference
    reference = f"imported-{run.folder.name}"
    changes.move(run.folder, catalogue.runs_folder() / reference)
    imported.runs += 1
    return reference


def _add_searches(packed: PackedDataset, changes: _Changes, imported: Imported) -> None:
    """Equal settings give equal findings, so a search that opens here can only gain its noise test."""
    dataset = packed.dataset
    damaged = damage.damaged_paths(dataset)
    for settings, files in reversed(packed.searches.items()):  # the newest is the one that opens by default
        folder = store.search_folder(dataset, store.search_id(dataset, settings))
        # A damaged search.json no longer says which search it was, but its findings do.
        twins = [path for path in damaged if path.is_dir() and store.holds(path, files[store.FINDINGS])]
        folder = twins[0] if twins and not folder.exists() else folder
        for name, content in files.items():
            path = folder / name
            if store.is_damaged(path):
                imported.repaired += 1
            elif not path.exists():
                imported.searches += name == store.SETTINGS
                imported.noise_tests += name in store.TESTS
            else:
                continue
            changes.write(path, content)


def _add_notes(packed: PackedDataset, changes: _Changes, imported: Imported) -> None:
    own = {d.key: note for d, note in notes.load_notes(packed.dataset).items()}
    changed = {}
    for description, theirs in packed.notes.items():
        mine = own.get(description.key, notes.Note())
        if (note := mine.merged(theirs)) != mine:
            changed[description] = note
    damaged = notes.unreadable(packed.dataset)
    imported.notes += len(changed)
    for path, content in notes.note_files(packed.dataset, changed).items():
        if path in damaged:  # what is left of it may be newer than the file's text
            changes.set_aside(path)
            imported.notes, imported.repaired = imported.notes - 1, imported.repaired + 1
        changes.write(path, content)


def _add_dataset(dataset: Dataset, changes: _Changes, imported: Imported) -> str:
    if library.open_by_fingerprint(dataset.fingerprint) is not None:
        return str(library.reference_of(dataset.fingerprint))
    reference, own = library.new_reference(dataset), library.imported()
    # Release 0.1's references do not say which data a damaged file held, so its title has to.
    if reference not in own and (namesake := library.find(dataset.name)) in own:
        reference = reference if library.fingerprint_of(str(namesake)) else str(namesake)
    title = own.get(reference) or library.free_title(dataset.name)
    for path, content in library.files(dataset, reference, title).items():
        if path.suffix == ".zip" and path.exists():
            changes.set_aside(path)
        changes.write(path, content)
    imported.repaired += reference in own
    imported.datasets += reference not in own
    return reference
