"""Two labels' plain counts, and what those can tell."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from lego_core.arrays.statistics import ALPHA

FEWEST_CASES = 5  # in each cell of a table, for its odds ratio to be worth printing
CELLS = ("both", "only_a", "only_b", "neither")
TOGETHER, APART, NEVER = "go together", "avoid each other", "are never together"
UNCLEAR, TOO_FEW = "show no clear link", "too few cases to tell"
Z_95 = ndtri(1 - ALPHA / 2)  # standard errors to each end of an interval


def label_frequencies(Y: pd.DataFrame, mask: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({"inside": Y[mask].mean(), "outside": Y[~mask].mean()})


def with_interval(log_ratio: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """A ratio and the ends of its 95% interval, along a new first axis."""
    return np.exp(log_ratio + np.multiply.outer([0, -Z_95, Z_95], np.sqrt(variance)))


def directions(cells: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """What each pair does, in words, from its four cells and its interval, which is NaN for want of cases.

    Without an interval the counts can still speak: a cell may be far emptier than independence allows.
    """
    both, only_a, only_b, neither = cells.T.astype(float)
    margins = (both + only_a) * (both + only_b) * (neither + only_a) * (neither + only_b)
    z = (both * neither - only_a * only_b) * np.sqrt(cells.sum(axis=1) / np.maximum(margins, 1))
    rises = np.isnan(low) & (z > Z_95) & (np.minimum(both, neither) >= FEWEST_CASES)
    falls = np.isnan(low) & (z < -Z_95) & (np.minimum(only_a, only_b) >= FEWEST_CASES)
    return np.select(
        [(low > 1) | rises, falls & (both == 0), (high < 1) | falls, np.isnan(low)],
        [TOGETHER, NEVER, APART, TOO_FEW],
        UNCLEAR,
    )
