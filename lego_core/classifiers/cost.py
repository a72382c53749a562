"""Roughly how long fitting takes, from the size of a training set. The entries hold the rates.

The rates are CPU seconds, fitted to runs on the benchmarks and on larger generated tables.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from lego_core.arrays.bits import distinct_label_sets
from lego_core.classifiers.kernels import kernel_fits
from lego_core.classifiers.registry import DEFAULT_CUTOFF, DEFAULT_LEARNER, LEARNERS, METHODS, LearnerEntry
from lego_core.data.frames import kind_of

CUTOFF_FOLDS = 3
_SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class Shape:
    """Of one training set."""

    rows: float
    numeric: int  # columns with many values
    flags: int  # two-valued columns, and one for each value of a nominal attribute
    rare_flags: int  # those of the flags that nearly all rows agree on
    labels: int
    label_sets: int
    pair_shares: np.ndarray  # for each pair of labels, the share of rows with exactly one of the two

    @classmethod
    def of(cls, X: pd.DataFrame, Y: pd.DataFrame) -> Self:
        step = -(-len(Y) // _SAMPLE_ROWS)
        labels = Y.iloc[::step].to_numpy(np.float32)
        only_first = labels.T @ (1 - labels)
        pair_shares = (only_first + only_first.T)[np.triu_indices(Y.shape[1], 1)].astype(float) / len(labels)
        numeric, flag_counts = 0, []
        for _, column in X.iloc[::step].items():
            counts = np.sort(np.bincount(column.array.factorize()[0] + 1)[1:])
            if len(counts) > 2 and kind_of(column) != "nominal":
                numeric += 1
            else:
                flag_counts += list(counts if len(counts) > 2 else counts[:1] * (len(counts) - 1))
        rare = sum(count < 0.05 * len(labels) for count in flag_counts)
        label_sets = len(distinct_label_sets(Y.to_numpy())[0])
        return cls(len(Y), numeric, len(flag_counts), rare, Y.shape[1], label_sets, pair_shares)

    @property
    def width(self) -> int:
        return self.numeric + self.flags

    def sorting_steps(self, rows: Any) -> Any:
        """What growing one tree on so many rows is proportional to."""
        return rows * np.log2(rows) ** 2 * (self.numeric + 0.15 * self.flags - 0.12 * self.rare_flags)

    def binary_seconds(self, learner: LearnerEntry, shares: Any = 1.0) -> float:
        """For a two-class problem on each of these shares of the rows."""
        return float(learner.seconds(self, np.maximum(np.atleast_1d(shares) * self.rows, 2)).sum())


def one_against_rest(shape: Shape, classes: float) -> float:
    return 1 + 0.6 * classes


def one_against_one(shape: Shape, classes: float) -> float:
    return 2 + classes**2 / (3 * shape.rows)


def all_at_once(shape: Shape, classes: float) -> float:
    return 1 + 0.04 * classes


def fit_seconds(shape: Shape, classifiers: Iterable[tuple[Any, Any]], cutoff: str = DEFAULT_CUTOFF) -> float:
    """On one core, for pairs of a method and a learner that share one training set.

    A key is looked up. A user's own estimator, whose cost is unknown, counts as a random forest.
    """
    parts: dict[tuple[str, int], float] = {}
    inner = replace(shape, rows=max(2, shape.rows * (1 - 1 / CUTOFF_FOLDS)))
    for method, learner in classifiers:
        entry = METHODS[method if isinstance(method, str) else "rfpct"]
        key = (learner or DEFAULT_LEARNER) if isinstance(learner, str | None) else "forest"
        refits = cutoff == "cardinality" and not hasattr(entry.estimator(), "cutoff")
        for rows, times in [(shape, 1), (inner, CUTOFF_FOLDS)][: 1 + refits]:
            work = entry.seconds(rows, LEARNERS[key])
            work["encoding"] = 0.01 + rows.width * (2e-4 + 2e-8 * rows.rows)
            if entry.takes_learner and LEARNERS[key].linear_twin and kernel_fits(int(rows.rows)):
                work["kernels"] = rows.rows**2 * (1e-8 + 4e-11 * rows.width)
            parts |= {(f"{name}, {key}", times): times * seconds for name, seconds in work.items()}
    return sum(parts.values())
