"""The files of a run: where each lies, and how it is read and written. docs/experiments.md has the format."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lego_core.data.catalogue import storage
from lego_core.data.dataset import Dataset
from lego_core.errors import DamagedError, LegoError
from lego_core.experiments.arrays import read_arrays, write_arrays
from lego_core.experiments.manifest import MANIFEST, DatasetInfo, Manifest, fold_sizes, library_versions
from lego_core.experiments.spec import Configuration
from lego_core.experiments.tasks import Failure, Mined
from lego_core.storage import workspace
from lego_core.storage.records import Record

TITLE = "title.txt"


class Cell(NamedTuple):
    """One classifier, trained and tested on one fold."""

    dataset: str
    fold: int  # from 1, and on through all repeats
    configuration: Configuration

    @property
    def key(self) -> tuple:
        return (self.dataset, self.fold, *self.configuration)


class FailureRecord(Record):
    FORMAT = "failure"

    reason: str


class Versions(Record):
    FORMAT = "versions"

    versions: dict[str, str]


class RunFolder:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        if not (self.folder / MANIFEST).is_file():
            raise LegoError(f"{self.folder} is not a run folder: it has no {MANIFEST}.")
        self.manifest = Manifest.read(self.folder / MANIFEST)
        self.spec, self.versions = self.manifest.spec, self.manifest.versions
        self.created, self.is_example = self.manifest.created.astimezone(UTC), self.manifest.example
        self._loaded: dict[str, Dataset] = {}
        self._folds: dict[str, np.ndarray] = {}

    @property
    def is_from_version_1(self) -> bool:
        return not self.manifest.datasets[0].fingerprint

    @cached_property
    def dataset_names(self) -> list[str]:
        return [info.name for info in self.manifest.datasets]

    @cached_property
    def datasets(self) -> dict[str, DatasetInfo]:
        """By the names that they have within this run."""
        infos = {info.name: info for info in self.manifest.datasets}
        for name in infos if self.is_from_version_1 else ():
            with suppress(LegoError, OSError):  # its measures may outlive its data
                fingerprint = storage.stored_fingerprint(self._dataset_folder(name) / "data.zip")
                infos[name] = replace(infos[name], fingerprint=fingerprint)
        return infos

    @property
    def title(self) -> str:
        with suppress(OSError):
            return (self.folder / TITLE).read_text("utf-8", errors="replace").strip()
        return ", ".join(self.dataset_names)

    def rename(self, title: str) -> None:
        if not title.strip():
            raise LegoError("A run needs a name.")
        self.require_complete_folder()
        workspace.write_atomically(self.folder / TITLE, " ".join(title.split()).encode() + b"\n")

    def require_complete_folder(self) -> None:
        if self.is_example:
            raise LegoError("This example holds only its measures. Repeat it to get data and predictions.")

    def dataset(self, name: str) -> Dataset:
        """The run's own copy."""
        if name not in self._loaded:
            path = self._dataset_folder(name) / "data.zip"
            dataset, info = storage.from_bytes(path.read_bytes(), str(path)), self.datasets[name]
            if (dataset.fingerprint, dataset.Y.shape) != (info.fingerprint, (info.rows, len(info.labels))):
                raise DamagedError(f"{path} is not the data that this run began with.")
            self._loaded[name] = dataset
        return self._loaded[name]

    def folds(self, name: str) -> np.ndarray:
        """For each row, the fold that tests it, or 0 if it only trains. Repeats have a column each."""
        if name not in self._folds:
            path = self._dataset_folder(name) / "folds.npz"
            folds = read_arrays(path).get("fold", np.empty(0))
            is_numbering = folds.ndim and folds.dtype == np.int16 and folds.min(initial=0) == 0
            if not is_numbering or fold_sizes(folds) != self.datasets[name].fold_sizes:
                raise DamagedError(f"{path} does not hold the folds that this run began with.")
            self._folds[name] = folds
        return self._folds[name]

    def tested(self, name: str, fold: int) -> np.ndarray:
        """A mask of the fold's test rows."""
        folds = self.folds(name)
        return (folds.reshape(len(folds), -1) == fold).any(axis=1)

    def mined(self, dataset: str, fold: int) -> Mined | None:
        path = self._fold_folder(dataset, fold) / "descriptions.json"
        if not path.exists():
            return None
        mined = Mined.read(path)
        self._check_rows(path, mined.rows_checksum, dataset, fold)
        return mined

    def save_mined(self, dataset: str, fold: int, mined: Mined) -> None:
        stamped = mined.model_copy(update={"rows_checksum": self._rows_checksum(dataset, fold)})
        stamped.write(self._fold_folder(dataset, fold) / "descriptions.json")

    def predictions(self, cell: Cell) -> dict[str, np.ndarray]:
        """`predicted`, `scores` and `queries` of the fold's test rows in their order, and the timings."""
        path = self._cell_file(cell, ".npz")
        stored = read_arrays(path)
        self._check_rows(path, str(stored.pop("rows_checksum", "")), cell.dataset, cell.fold)
        return stored

    def stamp(self, cell: Cell) -> int:
        """Changes when the cell's predictions are written again."""
        return self._cell_file(cell, ".npz").stat().st_mtime_ns

    def save(self, cell: Cell, outcome: dict[str, Any] | Failure) -> None:
        if isinstance(outcome, Failure):
            FailureRecord(reason=outcome.reason).write(self._cell_file(cell, ".failed.json"))
        else:
            checksum = self._rows_checksum(cell.dataset, cell.fold)
            write_arrays(self._cell_file(cell, ".npz"), outcome | {"rows_checksum": checksum})

    def failure(self, cell: Cell) -> str:
        return FailureRecord.read(self._cell_file(cell, ".failed.json")).reason

    def _rows_checksum(self, dataset: str, fold: int) -> str:
        """A hash of the fold's data and test rows, which ties a stored file to them wherever it ends up."""
        rows = np.packbits(self.tested(dataset, fold)).tobytes()
        return hashlib.sha256(self.datasets[dataset].fingerprint.encode() + rows).hexdigest()[:16]

    def _check_rows(self, path: Path, checksum: str, dataset: str, fold: int) -> None:
        if checksum and checksum != self._rows_checksum(dataset, fold):  # version 1 wrote none
            raise DamagedError(
                f"{path} was made on other data or folds than this run's. Delete it, and resume the run."
            )

    def changed_libraries(self) -> str:
        """Those that the run began with and that are not in use now, in words."""
        now = library_versions()
        return ", ".join(f"{name} {was}" for name, was in self.versions.items() if now.get(name) != was)

    def prepare_to_work(self) -> None:
        """Clear away half-written files, give failed cells another try, and note any change of libraries."""
        for name in (".*.partial", "*.failed.json"):
            for path in self.folder.glob(f"dataset-*/fold-*/{name}"):
                path.unlink()
        if self.changed_libraries():
            path = self.folder / f"resumed-{datetime.now(UTC):%Y%m%d-%H%M%S}.json"
            Versions(versions=library_versions()).write(path)

    @cached_property
    def cells(self) -> list[Cell]:
        """Fold by fold, so that a run under way has something to say about every dataset."""
        return [
            Cell(name, fold, configuration)
            for fold in range(1, self.spec.fold_count + 1)
            for name in self.dataset_names
            for configuration in self.spec.configurations
        ]

    def finished_cells(self) -> list[Cell]:
        return self.cells if self.is_example else list(self._cells_with(".npz"))

    def failed_cells(self) -> list[Cell]:
        return [] if self.is_example else list(self._cells_with(".failed.json"))

    def missing_cells(self) -> list[Cell]:
        """Those that a resume would fit."""
        finished = set(self.finished_cells())
        return [cell for cell in self.cells if cell not in finished]

    def missing_estimators(self) -> list[str]:
        """The names of the user's own that a resume needs."""
        return self.spec.own_in({cell.configuration for cell in self.missing_cells()})

    def _cells_with(self, suffix: str) -> Iterator[Cell]:
        files = {self._file_stem(c) + suffix: c for c in self.spec.configurations}
        for fold in range(1, self.spec.fold_count + 1):
            for name in self.dataset_names:
                folder = self._fold_folder(name, fold)
                present = {entry.name for entry in os.scandir(folder)} if folder.is_dir() else set()
                yield from (Cell(name, fold, files[file]) for file in files if file in present)

    def _dataset_folder(self, name: str) -> Path:
        self.require_complete_folder()
        if name not in self.dataset_names:
            raise LegoError(f"This run has no dataset {name!r}. It has {', '.join(self.dataset_names)}.")
        return self.folder / f"dataset-{self.dataset_names.index(name) + 1}"

    def _fold_folder(self, dataset: str, fold: int) -> Path:
        return self._dataset_folder(dataset) / f"fold-{fold:02}"

    def _cell_file(self, cell: Cell, suffix: str) -> Path:
        return self._fold_folder(cell.dataset, cell.fold) / (self._file_stem(cell.configuration) + suffix)

    def _file_stem(self, configuration: Configuration) -> str:
        """A user's estimator goes by its number, since its name may be anything."""
        numbered = {name: f"own-{number}" for number, (name, _) in enumerate(self.spec.own, 1)}
        parts = [*configuration[:2], *(numbered.get(name, name) for name in configuration[2:])]
        return "_".join(filter(None, parts))
