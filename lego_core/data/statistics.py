"""Descriptive figures of a dataset's labels."""

import numpy as np
import pandas as pd

from lego_core.arrays.bits import distinct_label_sets


def frequencies(Y: pd.DataFrame) -> pd.Series:
    """Rows with each label, the commonest first."""
    return Y.sum().sort_values(ascending=False, kind="stable")


def imbalance(Y: pd.DataFrame) -> pd.DataFrame:
    """For each label: the commonest label's rows over its own (IRLbl), and its majority over its minority."""
    counts = frequencies(Y).astype(float)
    minority = np.minimum(counts, len(Y) - counts)
    ratios = {"between": counts.max() / counts, "within": (len(Y) - minority) / minority}
    return pd.DataFrame(ratios).replace(np.inf, np.nan)


def co_occurrence(Y: pd.DataFrame) -> pd.DataFrame:
    """Rows with both labels; on the diagonal, rows with the one."""
    values = Y.to_numpy(np.float64)
    return pd.DataFrame((values.T @ values).astype(int), Y.columns, Y.columns)


def correlation(Y: pd.DataFrame) -> pd.DataFrame:
    """The phi coefficient of each pair, NaN for a constant label."""
    both = co_occurrence(Y) / len(Y)
    shares = np.diag(both)
    spread = np.sqrt(shares * (1 - shares))
    spread[spread == 0] = np.nan
    return (both - np.outer(shares, shares)) / np.outer(spread, spread)


def commonest_sets(Y: pd.DataFrame, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The commonest label sets as rows of zeros and ones, and how many rows have exactly each."""
    sets, _, counts = distinct_label_sets(Y.to_numpy())
    order = np.lexsort((sets.sum(axis=1), -counts))[:most]
    return sets[order], counts[order]
