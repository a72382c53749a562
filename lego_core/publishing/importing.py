"""Adding an analysis file to the workspace: all of it or nothing, and never in place of what is there."""

import shutil
import uuid
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import IO
from zipfile import ZipInfo

from filelock import FileLock

from lego_core.data.catalogue import library
from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.experiments import catalogue
from lego_core.experiments.store import Run
from lego_core.mining import notes, store
from lego_core.publishing import analysis_file
from lego_core.publishing.analysis_file import Analysis, PackedDataset
from lego_core.storage import workspace
from lego_core.text.phrases import joined


@dataclass
class Imported:
    """What to open, and what was new to the workspace."""

    address: dict[str, str] = field(default_factory=dict)  # data, and search and run if there are any
    datasets: int = 0
    searches: int = 0
    noise_tests: int = 0
    notes: int = 0
    runs: int = 0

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
        added = [f"{count:,} {one if count == 1 else many}" for count, one, many in counts if count]
        return f"Imported {joined(added)}." if added else "You already have everything in this file."


class _Changes:
    """Files are written aside and then renamed into place, so that undoing needs no room on the disk."""

    def __init__(self, staging: Path, undo: ExitStack) -> None:
        self.staging, self.undo = staging, undo

    def aside(self) -> Path:
        return self.staging / uuid.uuid4().hex[:12]

    def move(self, staged: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            before = shutil.copy2(target, self.aside())
            staged.replace(target)
            self.undo.callback(Path(before).replace, target)
        else:
            staged.rename(target)
            self.undo.callback(target.rename, staged)

    def write(self, target: Path, content: bytes) -> None:
        workspace.write_atomically(staged := self.aside(), content)
        self.move(staged, target)


def import_analysis(file: IO[bytes], source: str) -> Imported:
    """`source` names the file in messages."""
    analysis, imported = analysis_file.unpack(file, source), Imported()
    staging = workspace.home() / ".importing"
    workspace.home().mkdir(parents=True, exist_ok=True)
    with FileLock(workspace.home() / ".importing.lock"), ExitStack() as held:
        shutil.rmtree(staging, ignore_errors=True)  # what an import left when its process was killed
        held.callback(shutil.rmtree, staging, ignore_errors=True)
        with ExitStack() as undo:
            changes = _Changes(staging, undo)
            runs = [_stage_run(analysis, parts, changes.aside(), source) for parts in analysis.runs]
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
    if search := next(iter(analysis.datasets[0].searches), None):
        imported.address["search"] = search
    return imported


def _stage_run(analysis: Analysis, parts: dict[str, ZipInfo], folder: Path, source: str) -> Run:
    """Unpack a run out of sight, and read all of it."""
    with analysis_file.reporting_damage(source):
        for name, part in parts.items():
            if not part.is_dir():
                workspace.write_atomically(folder / name, analysis_file.read_part(analysis.archive, part))
        try:
            run = Run(folder)
        except LegoError as error:  # such as a method that only a later release has
            reason = str(error).replace(str(folder), "run")
            raise LegoError(f"{source} holds a run that cannot be opened: {reason}") from error
        try:
            _read_all(run)
        except (LegoError, FileNotFoundError) as error:  # their advice is for a run that the user has
            raise ValueError("a part of the run is damaged or missing") from error
    return run


def _read_all(run: Run) -> None:
    if not run.datasets or any(len(run.folds(name)) != len(run.dataset(name).Y) for name in run.datasets):
        raise ValueError("the folds do not fit the data")
    for name, fold in product(run.datasets, range(1, run.spec.fold_count + 1)):
        run.descriptions(name, fold)
    run.measures()
    run.failures()


def _add_run(run: Run, changes: _Changes, imported: Imported) -> str:
    """A run that is here already stays as it is. If the file has more of its fits, it is added beside it."""
    for reference, mine in catalogue.list_runs().items():
        same = (mine.created, mine.spec, mine.datasets) == (run.created, run.spec, run.datasets)
        if same and not mine.is_example and set(mine.finished_cells()).issuperset(run.finished_cells()):
            return reference
    reference = f"imported-{run.folder.name}"
    changes.move(run.folder, catalogue.runs_folder() / reference)
    imported.runs += 1
    return reference


def _add_searches(packed: PackedDataset, changes: _Changes, imported: Imported) -> None:
    """Equal settings give equal findings, so a search that is here can only gain its noise test."""
    dataset = packed.dataset
    saved = store.saved_searches(dataset)
    for search, files in reversed(packed.searches.items()):  # the newest is the one that opens by default
        was_tested = store.has_noise(dataset, search)
        for name, content in files.items():
            if not (path := store.search_folder(dataset, search) / name).exists():
                changes.write(path, content)
        imported.searches += search not in saved
        imported.noise_tests += store.has_noise(dataset, search) != was_tested


def _add_notes(packed: PackedDataset, changes: _Changes, imported: Imported) -> None:
    own = {frozenset(d.conditions): note for d, note in notes.load_notes(packed.dataset).items()}
    changed = {}
    for description, theirs in packed.notes.items():
        mine = own.get(frozenset(description.conditions), notes.Note())
        if (note := mine.merged(theirs)) != mine:
            changed[description] = note
    for path, content in notes.note_files(packed.dataset, changed).items():
        changes.write(path, content)
    imported.notes += len(changed)


def _add_dataset(dataset: Dataset, changes: _Changes, imported: Imported) -> str:
    if library.open_by_fingerprint(dataset.fingerprint) is not None:
        return str(library.reference_of(dataset.fingerprint))
    reference = library.new_reference(dataset)
    title = library.imported().get(reference) or library.free_title(dataset.name)
    for path, content in library.files(dataset, reference, title).items():
        changes.write(path, content)
    imported.datasets += 1
    return reference
