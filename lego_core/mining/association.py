"""Two labels' plain counts, and what those can tell."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from lego_core.arrays.statistics import ALPHA

FEWEST_CASES = 5  # in each cell of a table, for its odds ratio to be worth printing
CELLS = ("both", "only_a", "only_b", "neither")
TOGETHER, APART, NEVER = "go together", "avoid each other", "are never together"
UNCLEAR, TOO_FEW = "show no clear link", "too few cases to tell"
_Z = ndtri(1 - ALPHA / 2)


def label_frequencies(Y: pd.DataFrame, mask: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({"inside": Y[mask].mean(), "outside": Y[~mask].mean()})


def with_interval(log_ratio: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """A ratio and the ends of its 95% interval, along a new first axis."""
    return np.exp(log_ratio + np.multiply.outer([0, -_Z, _Z], np.sqrt(variance)))


def directions(cells: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """What each pair does, in words, from its four cells and its interval, which is NaN for want of cases.

    Without an interval the counts can still speak: a cell may be far emptier than independence allows.
    """
    both, only_a, only_b, neither = cells.T.astype(float)
    margins = (both + only_a) * (both + only_b) * (neither + only_a) * (neither + only_b)
    z = (both * neither - only_a * only_b) * np.sqrt(cells.sum(axis=1) / np.maximum(margins, 1))
    rises = np.isnan(low) & (z > _Z) & (np.minimum(both, neither) >= FEWEST_CASES)
    falls = np.isnan(low) & (z < -_Z) & (np.minimum(only_a, only_b) >= FEWEST_CASES)
    return np.select(
        [(low > 1) | rises, falls & (both == 0), (high < 1) | falls, np.isnan(low)],
        [TOGETHER, NEVER, APART, TOO_FEW],
        UNCLEAR,
    )


@dataclass(frozen=True, eq=False)
class Association:
    table: np.ndarray  # rows with [first label yes, no] by [second label yes, no]

    @classmethod
    def between(cls, Y: pd.DataFrame, one: str, other: str) -> "Association":
        cells = 3 - 2 * Y[one].to_numpy() - Y[other].to_numpy()
        return cls(np.bincount(cells, minlength=4).reshape(2, 2))

    @property
    def odds_ratio(self) -> tuple[float, float, float] | None:
        """The ratio and Woolf's 95% interval, or None if a cell has too few cases."""
        if self.table.min() < FEWEST_CASES:
            return None
        logs = np.log(self.table)
        return tuple(with_interval(2 * logs.trace() - logs.sum(), (1 / self.table).sum()).tolist())

    @property
    def direction(self) -> str:
        _, low, high = self.odds_ratio or [np.nan] * 3
        return str(directions(self.table.reshape(1, 4), np.array([low]), np.array([high]))[0])

    @property
    def sign(self) -> int:
        """1 if the labels clearly go together, -1 if they clearly avoid each other, else 0."""
        return {TOGETHER: 1, APART: -1, NEVER: -1}.get(self.direction, 0)
