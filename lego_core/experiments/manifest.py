"""What is fixed when a run is created: its spec, data, folds and library versions."""

import platform
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, Self

import numpy as np

from lego_core import __version__
from lego_core.data.catalogue import storage
from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.evaluation.folds import make_folds
from lego_core.experiments.arrays import write_arrays
from lego_core.experiments.spec import ExperimentSpec
from lego_core.storage import workspace

VERSION = 1
MANIFEST = "run.json"


@dataclass(frozen=True)
class DatasetInfo:
    name: str
    fingerprint: str
    rows: int
    attributes: int
    labels: tuple[str, ...]
    fold_sizes: tuple[tuple[int, int], ...]  # training rows and test rows
    generated: bool

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        sizes = tuple(map(tuple, record["fold_sizes"]))
        return replace(cls(**record), labels=tuple(record["labels"]), fold_sizes=sizes)


@cache
def library_versions() -> dict[str, str]:
    libraries = ("numpy", "scipy", "pandas", "scikit-learn", "numba")
    own = {"multilabel-lego": __version__, "python": platform.python_version()}
    return own | {name: metadata.version(name) for name in libraries}


def by_unique_name(datasets: Sequence[Dataset]) -> dict[str, Dataset]:
    if not datasets:
        raise LegoError("Choose at least one dataset.")
    named: dict[str, Dataset] = {}
    for dataset in datasets:
        for other in named.values():
            if other.fingerprint == dataset.fingerprint:
                raise LegoError(f"{other.name} and {dataset.name} are the same data. Leave one of them out.")
        name, number = dataset.name, 1
        while name in named:
            number += 1
            name = f"{dataset.name} ({number})"
        named[name] = dataset
    return named


def number_the_folds(dataset: Dataset, spec: ExperimentSpec) -> np.ndarray:
    try:
        folds = make_folds(dataset.Y, spec.split, spec.folds, spec.seed, dataset.test_rows)
    except LegoError as error:
        raise LegoError(f"{dataset.name}: {error}") from None
    numbers = np.zeros(len(dataset.Y), np.int16)
    for number, (_, test) in enumerate(folds, 1):
        numbers[test] = number
    return numbers


def write_new(
    folder: Path, spec: ExperimentSpec, datasets: dict[str, Dataset], folds: dict[str, np.ndarray]
) -> None:
    infos = []
    for number, (name, dataset) in enumerate(datasets.items(), 1):
        workspace.write_atomically(folder / f"dataset-{number}/data.zip", storage.to_bytes(dataset))
        write_arrays(folder / f"dataset-{number}/folds.npz", {"fold": folds[name]})
        rows, attributes = dataset.X.shape
        sizes = tuple((rows - tested, tested) for tested in np.bincount(folds[name])[1:].tolist())
        labels = tuple(dataset.Y.columns)
        infos.append(
            DatasetInfo(name, dataset.fingerprint, rows, attributes, labels, sizes, dataset.generated)
        )
    record = {
        "created": datetime.now(UTC).isoformat(),
        "example": False,
        "spec": spec.to_record(),
        "datasets": [asdict(info) for info in infos],
        "versions": library_versions(),
    }
    workspace.write_record(folder / MANIFEST, "run", VERSION, record)  # last: it makes the folder a run
