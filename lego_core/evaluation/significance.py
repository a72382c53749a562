"""The tests behind every claim that a difference is more than noise."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from lego_core.arrays.statistics import ALPHA

# Means of equal values may differ in their last bits. Rounded to this many decimals, they tie.
TIE_DECIMALS = 12


class FoldTest(NamedTuple):
    p_value: float
    margin: float  # half the width of the mean's 95% interval


def corrected_t_test(differences: np.ndarray, test_share: float) -> FoldTest:
    """Nadeau and Bengio's paired t-test over folds; `test_share` is test rows over training rows.

    Folds share training rows, so their variance is widened. Without any variance there is no test (NaN).
    """
    folds = len(differences)
    if folds < 2:
        return FoldTest(np.nan, np.nan)
    if np.ptp(differences) < 10**-TIE_DECIMALS:
        return FoldTest(np.nan if differences[0] else 1.0, np.nan)
    error = np.sqrt((1 / folds + test_share) * differences.var(ddof=1))
    p_value = 2 * stats.t.sf(abs(differences.mean()) / error, folds - 1)
    return FoldTest(float(p_value), float(error * stats.t.isf(ALPHA / 2, folds - 1)))


def holm(p_values: np.ndarray) -> np.ndarray:
    """P-values that allow for how many were tested. NaN stays NaN and does not count."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def wilcoxon(differences: np.ndarray) -> tuple[float, int]:
    """The two-sided signed-rank p-value, and the sign of the side with the larger rank sum."""
    rounded = differences.round(TIE_DECIMALS)
    unequal = rounded[rounded != 0]
    if not len(unequal):
        return 1.0, 0
    side = np.sign(np.sign(unequal) @ stats.rankdata(abs(unequal)))
    return (float(stats.wilcoxon(unequal).pvalue) if len(unequal) > 1 else 1.0), int(side)
