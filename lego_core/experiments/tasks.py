"""The two kinds of work in a run. They touch no file, so they give the same wherever they run."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.experiments.spec import Configuration, ExperimentSpec
from lego_core.mining.description import Description
from lego_core.mining.records import StoredDescription, as_stored
from lego_core.storage.records import Record

type Arrays = dict[str, Any]


class Mined(Record):
    """What each selector chose on one fold's training rows."""

    FORMAT = "descriptions"
    MIGRATIONS = (lambda fields: fields | {"rows_checksum": ""},)

    selected: dict[str, list[StoredDescription]]
    wall_seconds: float
    cpu_seconds: float
    rows_checksum: str = ""


@dataclass(frozen=True)
class Failure:
    reason: str

    @classmethod
    def of(cls, error: Exception) -> Failure:
        return cls(str(error) if isinstance(error, LegoError) else f"{type(error).__name__}: {error}")


def _stopwatch(threads: int) -> Callable[[], dict[str, Any]]:
    # On one thread the task may share its process with others, as it does on Dask.
    cpu_clock = time.thread_time if threads == 1 else time.process_time
    wall, cpu = time.perf_counter(), cpu_clock()
    return lambda: {"wall_seconds": time.perf_counter() - wall, "cpu_seconds": cpu_clock() - cpu}


def _training_rows(part: Any, tested: np.ndarray) -> Any:
    return None if part is None else part[~tested]


# The tasks import the estimators themselves, so that a process that only hands out work starts sooner.


def mine_fold(dataset: Dataset, tested: np.ndarray, spec: ExperimentSpec, threads: int) -> Mined | Failure:
    """Each selector's descriptions, from the rows outside the mask `tested`."""
    from lego_core.estimators import find_descriptions

    elapsed = _stopwatch(threads)
    X, Y, groups, adjust_only = (
        _training_rows(part, tested) for part in (dataset.X, dataset.Y, dataset.groups, dataset.adjust_only)
    )
    try:
        found = find_descriptions(
            X,
            Y,
            spec.mining,
            spec.selectors,
            spec.size,
            spec.seed,
            threads,
            groups=groups,
            adjust_only=adjust_only,
        )
    except Exception as error:
        return Failure.of(error)
    selected = {name: list(map(as_stored, found[name])) for name in found}
    return Mined(selected=selected, **elapsed())


def fit_cells(
    dataset: Dataset,
    tested: np.ndarray,
    spec: ExperimentSpec,
    threads: int,
    configurations: Sequence[Configuration],
    descriptions: list[StoredDescription],
) -> list[Arrays | Failure]:
    """Predictions for configurations on one attribute set, which share kernels and models."""
    from lego_core.classifiers import SharedSplit
    from lego_core.estimators import attribute_set

    elapsed = _stopwatch(threads)
    try:
        rules = [Description.from_record(record) for record in descriptions]
        X = attribute_set(dataset.X, rules, configurations[0].attributes)
        split = SharedSplit(
            X[~tested],
            dataset.Y[~tested],
            X[tested],
            threshold=spec.threshold,
            cutoff=spec.cutoff,
            n_descriptions=len(rules),
            groups=_training_rows(dataset.groups, tested),
            n_jobs=threads,
            random_state=spec.seed,
        )
    except Exception as error:
        return [Failure.of(error)] * len(configurations)
    cells: list[Arrays | Failure] = []
    for configuration in configurations:
        try:
            cells.append(_as_arrays(split.run(*spec.method_and_learner(configuration))) | elapsed())
        except Exception as error:
            cells.append(Failure.of(error))
        elapsed = _stopwatch(threads)
    return cells


def _as_arrays(outcome: Any) -> Arrays:
    if np.isnan(outcome.scores).any():
        raise LegoError("The classifier gave scores that are not numbers.")
    return {
        "predicted": outcome.labels.astype(bool),
        "scores": outcome.scores,
        "queries": outcome.queries,
        "fit_seconds": outcome.fit_seconds,
        "predict_seconds": outcome.predict_seconds,
    }
