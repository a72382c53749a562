"""What is fixed when a run is created: its spec, data, folds and library versions."""

import platform
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import AwareDatetime, Field, PlainSerializer, PlainValidator

from lego_core import __version__
from lego_core.data.catalogue import storage
from lego_core.data.dataset import Dataset
from lego_core.data.frames import group_numbers
from lego_core.errors import LegoError
from lego_core.evaluation.folds import make_folds
from lego_core.experiments import control
from lego_core.experiments.arrays import write_arrays
from lego_core.experiments.spec import ExperimentSpec
from lego_core.storage import workspace
from lego_core.storage.records import Fields, Record
from lego_core.text.names import numbered

MANIFEST = "run.json"
_CREATING = ".creating"  # marks the dataset folders of a start that broke off as ours to write again


@dataclass(frozen=True)
class DatasetInfo:
    name: str
    fingerprint: str
    rows: int
    attributes: int
    labels: tuple[str, ...]
    fold_sizes: tuple[tuple[int, int], ...]  # training rows and test rows
    generated: bool
    groups: int  # how many the folds keep together; 0 if the rows have none


def _from_version_1(fields: Fields) -> Fields:
    """Blank the old kind of fingerprint, which `RunFolder` takes anew from the data, and add defaults."""
    datasets = [info | {"fingerprint": "", "groups": 0} for info in fields["datasets"]]
    return fields | {
        "datasets": datasets,
        "spec": fields["spec"] | {"repeats": 1, "cutoff": "own", "own": []},
    }


def _as_spec(value: Any) -> ExperimentSpec:
    return value if isinstance(value, ExperimentSpec) else ExperimentSpec.from_record(value)


class Manifest(Record):
    FORMAT = "run"
    MIGRATIONS = (_from_version_1,)

    created: AwareDatetime
    example: bool
    spec: Annotated[ExperimentSpec, PlainValidator(_as_spec), PlainSerializer(ExperimentSpec.to_record)]
    datasets: list[DatasetInfo] = Field(min_length=1)
    versions: dict[str, str]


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
            if other.Y.equals(dataset.Y) and other.X.equals(dataset.X):
                raise LegoError(f"{other.name} and {dataset.name} are the same data. Leave one of them out.")
        named[numbered(dataset.name, named.__contains__)] = dataset
    return named


def number_the_folds(dataset: Dataset, spec: ExperimentSpec) -> np.ndarray:
    """The fold that tests each row, from 1: shape (rows,), or (rows, repeats) if there are several."""
    try:
        folds = make_folds(
            dataset.Y,
            spec.split,
            spec.folds,
            spec.seed,
            dataset.test_rows,
            groups=dataset.groups,
            repeats=spec.repeats,
        )
    except LegoError as error:
        raise LegoError(f"{dataset.name}: {error}") from None
    numbers = np.zeros((len(dataset.Y), spec.repeats), np.int16)
    for place, (_, test) in enumerate(folds):
        numbers[test, place // spec.folds] = place + 1
    return numbers if spec.repeats > 1 else numbers[:, 0]


def fold_sizes(folds: np.ndarray) -> tuple[tuple[int, int], ...]:
    return tuple((len(folds) - tested, tested) for tested in np.bincount(folds.ravel())[1:].tolist())


def check_vacant(folder: Path) -> None:
    """A new run takes only a folder in which it overwrites nothing, and finds nobody's predictions."""
    if folder.exists() and not folder.is_dir():
        raise LegoError(f"{folder} is a file. Choose a new or empty folder for the run.")
    names = {path.name for path in folder.glob("[!.]*")} - {control.LOCK}
    if any(folder.glob("dataset-*/fold-*/*.npz")) and MANIFEST not in names:
        raise LegoError(
            f"{folder} holds the fits of a run that has lost its {MANIFEST}, so nothing says what they were "
            "fitted on. Put that file back, or choose a new or empty folder."
        )
    if (folder / _CREATING).exists():
        names = {name for name in names if not re.fullmatch(r"dataset-\d+", name)}
    if names and not (folder / MANIFEST).exists():  # another process may just have made the run
        raise LegoError(f"{folder} holds other files. Choose a new or empty folder for the run.")


def write_new(folder: Path, spec: ExperimentSpec, datasets: Sequence[Dataset]) -> None:
    """Make `folder` a run, unless another process does so first."""
    check_vacant(folder)
    named = by_unique_name(datasets)
    folds = {name: number_the_folds(dataset, spec) for name, dataset in named.items()}
    folder.mkdir(parents=True, exist_ok=True)
    with control.holding(folder):
        if (folder / MANIFEST).exists():
            return
        (folder / _CREATING).touch()
        for number, (name, dataset) in enumerate(named.items(), 1):
            workspace.write_atomically(folder / f"dataset-{number}/data.zip", storage.to_bytes(dataset))
            write_arrays(folder / f"dataset-{number}/folds.npz", {"fold": folds[name]})
        infos = [_info(name, dataset, folds[name]) for name, dataset in named.items()]
        manifest = Manifest(
            created=datetime.now(UTC), example=False, spec=spec, datasets=infos, versions=library_versions()
        )
        manifest.write(folder / MANIFEST)  # last: it makes the folder a run
        (folder / _CREATING).unlink()


def _info(name: str, dataset: Dataset, folds: np.ndarray) -> DatasetInfo:
    rows, attributes = dataset.X.shape
    groups = 0 if dataset.groups is None else int(group_numbers(dataset.groups, rows).max()) + 1
    labels, sizes = tuple(dataset.Y.columns), fold_sizes(folds)
    return DatasetInfo(name, dataset.fingerprint, rows, attributes, labels, sizes, dataset.generated, groups)
