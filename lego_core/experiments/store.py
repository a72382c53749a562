"""A run folder. docs/experiments.md gives the format."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from lego_core.data.catalogue import storage
from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.experiments import control, tables
from lego_core.experiments.arrays import read_arrays, write_arrays
from lego_core.experiments.manifest import (
    MANIFEST,
    VERSION,
    DatasetInfo,
    by_unique_name,
    library_versions,
    number_the_folds,
    write_new,
)
from lego_core.experiments.spec import Configuration, ExperimentSpec
from lego_core.experiments.tasks import Failure, Record
from lego_core.storage import workspace

if TYPE_CHECKING:
    from lego_core.mining.description import Description

_LEFT_BY_A_BROKEN_START = re.compile(rf"dataset-\d+|{re.escape(control.LOCK)}|\..*")


class Cell(NamedTuple):
    """One classifier, trained and tested on one fold."""

    dataset: str
    fold: int  # from 1
    configuration: Configuration

    @property
    def key(self) -> tuple:
        return (self.dataset, self.fold, *self.configuration)


@dataclass(frozen=True)
class Status:
    state: Literal["running", "finished", "stopped"]
    done: int  # cells with predictions
    total: int
    failed: int


class Run:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        manifest = self.folder / MANIFEST
        if not manifest.is_file():
            raise LegoError(f"{self.folder} is not a run folder: it has no {MANIFEST}.")
        record = workspace.read_record(manifest, "run", VERSION)
        try:
            self.spec = ExperimentSpec.from_record(record["spec"])
            self.created = datetime.fromisoformat(record["created"]).astimezone(UTC)
            self.versions: dict[str, str] = dict(record["versions"])
            self.is_example = bool(record["example"])
            self.datasets = {info["name"]: DatasetInfo.from_record(info) for info in record["datasets"]}
        except (KeyError, TypeError, ValueError) as error:
            raise LegoError(f"{manifest} is damaged, or from a newer release: {error}") from None
        self._loaded: dict[str, Dataset] = {}

    @classmethod
    def create(
        cls, folder: str | Path, spec: ExperimentSpec, datasets: Sequence[Dataset], title: str = ""
    ) -> "Run":
        """A new run, or the one in `folder` if it is this very experiment."""
        folder = Path(folder)
        named = by_unique_name(datasets)
        if not (folder / MANIFEST).exists():
            folds = {name: number_the_folds(dataset, spec) for name, dataset in named.items()}
            folder.mkdir(parents=True, exist_ok=True)
            foreign = any(not _LEFT_BY_A_BROKEN_START.fullmatch(path.name) for path in folder.iterdir())
            if foreign and not (folder / MANIFEST).exists():
                raise LegoError(f"{folder} holds other files. Choose a new or empty folder for the run.")
            with control.holding(folder):
                if not (folder / MANIFEST).exists():
                    write_new(folder, spec, named, folds)
        run = cls(folder)
        run.check_same(spec, datasets)
        if title:
            run.rename(title)
        return run

    def check_same(self, spec: ExperimentSpec, datasets: Sequence[Dataset] = ()) -> None:
        differences = self.spec.differences(spec)
        names = {info.fingerprint: name for name, info in self.datasets.items()}
        if datasets and set(names) != {dataset.fingerprint for dataset in datasets}:
            differences.append(f"other data ({', '.join(self.datasets)}, as read when it began)")
        elif spec.split == self.spec.split == "given":
            differences += [
                f"other test rows in {dataset.name}"
                for dataset in datasets
                if not np.array_equal(number_the_folds(dataset, spec), self.folds(names[dataset.fingerprint]))
            ]
        if differences:
            raise LegoError(
                f"{self.folder} holds a different experiment. It has {'; '.join(differences)}. "
                "Choose another folder."
            )

    @property
    def title(self) -> str:
        path = self.folder / "title.txt"
        return (
            path.read_text("utf-8", errors="replace").strip() if path.exists() else ", ".join(self.datasets)
        )

    def rename(self, title: str) -> None:
        if not title.strip():
            raise LegoError("A run needs a name.")
        self.require_complete_folder()
        workspace.write_atomically(self.folder / "title.txt", " ".join(title.split()).encode() + b"\n")

    def require_complete_folder(self) -> None:
        if self.is_example:
            raise LegoError("This example holds only its measures. Repeat it to get data and predictions.")

    def dataset(self, name: str) -> Dataset:
        """The run's own copy."""
        if name not in self._loaded:
            path = self._dataset_folder(name) / "data.zip"
            dataset = storage.from_bytes(path.read_bytes(), str(path))
            if dataset.Y.shape != (self.datasets[name].rows, len(self.datasets[name].labels)):
                raise LegoError(f"{path} is not the data that this run began with.")
            self._loaded[name] = dataset
        return self._loaded[name]

    def folds(self, name: str) -> np.ndarray:
        """For each row, the fold that tests it; 0 if it only ever trains."""
        return read_arrays(self._dataset_folder(name) / "folds.npz")["fold"]

    def descriptions(self, dataset: str, fold: int) -> "dict[str, list[Description]]":
        from lego_core.mining.description import Description

        selected = (self.mined(dataset, fold) or {}).get("selected", {})
        return {name: [Description.from_record(record) for record in selected[name]] for name in selected}

    def mined(self, dataset: str, fold: int) -> Record | None:
        path = self._fold_folder(dataset, fold) / "descriptions.json"
        return workspace.read_record(path, "descriptions", VERSION) if path.exists() else None

    def save_mined(self, dataset: str, fold: int, mined: Record) -> None:
        path = self._fold_folder(dataset, fold) / "descriptions.json"
        workspace.write_record(path, "descriptions", VERSION, mined)

    def predictions(self, cell: Cell) -> dict[str, np.ndarray]:
        """`predicted`, `scores` and `queries` of the fold's test rows in their order, and the timings."""
        return read_arrays(self._cell_file(cell, ".npz"))

    def stamp(self, cell: Cell) -> int:
        """Changes when the cell's predictions are written again."""
        return self._cell_file(cell, ".npz").stat().st_mtime_ns

    def save(self, cell: Cell, outcome: Record | Failure) -> None:
        if isinstance(outcome, Failure):
            workspace.write_record(self._cell_file(cell, ".failed.json"), "failure", VERSION, asdict(outcome))
        else:
            write_arrays(self._cell_file(cell, ".npz"), outcome)

    def changed_libraries(self) -> str:
        """Those that the run began with and that are not in use now, in words."""
        now = library_versions()
        return ", ".join(f"{name} {was}" for name, was in self.versions.items() if now.get(name) != was)

    def prepare_to_work(self) -> None:
        """Clear away half-written files, give failed cells another try, and note any change of libraries."""
        for pattern in (".*.partial", "*.failed.json"):
            for path in self.folder.glob(f"dataset-*/fold-*/{pattern}"):
                path.unlink()
        if self.changed_libraries():
            path = self.folder / f"resumed-{datetime.now(UTC):%Y%m%d-%H%M%S}.json"
            workspace.write_record(path, "versions", VERSION, {"versions": library_versions()})

    @cached_property
    def cells(self) -> list[Cell]:
        """Fold by fold, so that a run under way has something to say about every dataset."""
        return [
            Cell(name, fold, configuration)
            for fold in range(1, self.spec.fold_count + 1)
            for name in self.datasets
            for configuration in self.spec.configurations
        ]

    def finished_cells(self) -> list[Cell]:
        return self.cells if self.is_example else list(self._cells_with(".npz"))

    def status(self) -> Status:
        total = len(self.cells)
        if self.is_example:
            return Status("finished", total, total, 0)
        running = control.is_running(self.folder)  # first, or a run that ends meanwhile would seem stopped
        done, failed = len(self.finished_cells()), len(list(self._cells_with(".failed.json")))
        if running and done < total:
            return Status("running", done, total, failed)
        return Status("finished" if done + failed >= total else "stopped", done, total, failed)

    def failures(self) -> pd.DataFrame:
        rows = []
        for cell in () if self.is_example else self._cells_with(".failed.json"):
            record = workspace.read_record(self._cell_file(cell, ".failed.json"), "failure", VERSION)
            rows.append((*cell.key, record["reason"]))
        return pd.DataFrame(rows, columns=[*tables.KEYS, "reason"])

    def measures(self) -> pd.DataFrame:
        """A row for each finished cell and measure."""
        return tables.measures(self)

    def label_measures(self, **only: Any) -> pd.DataFrame:
        """A row for each finished cell, label and measure. `dataset="Yeast"` and the like narrow it."""
        return tables.label_measures(self, only)

    def _cells_with(self, suffix: str) -> Iterator[Cell]:
        files = {_file_stem(c) + suffix: c for c in self.spec.configurations}
        for fold in range(1, self.spec.fold_count + 1):
            for name in self.datasets:
                folder = self._fold_folder(name, fold)
                present = {entry.name for entry in os.scandir(folder)} if folder.is_dir() else set()
                yield from (Cell(name, fold, files[file]) for file in files if file in present)

    def _dataset_folder(self, name: str) -> Path:
        self.require_complete_folder()
        names = list(self.datasets)
        if name not in names:
            raise LegoError(f"This run has no dataset {name!r}. It has {', '.join(names)}.")
        return self.folder / f"dataset-{names.index(name) + 1}"

    def _fold_folder(self, dataset: str, fold: int) -> Path:
        return self._dataset_folder(dataset) / f"fold-{fold:02}"

    def _cell_file(self, cell: Cell, suffix: str) -> Path:
        return self._fold_folder(cell.dataset, cell.fold) / (_file_stem(cell.configuration) + suffix)


def _file_stem(configuration: Configuration) -> str:
    return "_".join(filter(None, configuration))
