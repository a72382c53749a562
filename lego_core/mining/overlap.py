"""Telling ten findings from one finding ten times.

Covers come packed and best first. None folds under one of a later tier, which has a weaker verdict.
"""

import numpy as np

from lego_core.arrays.bits import count_shared
from lego_core.mining.kernels import find_leaders

NEAR_DUPLICATE = 0.5  # Jaccard overlap from which two descriptions count as one finding
ECHO = 0.5  # a description is an echo if a better one leaves it less than this share of its evidence


def _rows_in_both(bits: np.ndarray) -> np.ndarray:
    return np.array([count_shared(bits, one) for one in bits]).reshape(len(bits), len(bits))


def jaccard(bits: np.ndarray) -> np.ndarray:
    """For each two packed covers, the rows in both as a share of the rows in either."""
    both = _rows_in_both(bits)
    return both / np.maximum(both.diagonal() + both.diagonal()[:, None] - both, 1)


def group_near_duplicates(bits: np.ndarray, tiers: np.ndarray) -> np.ndarray:
    """For each cover: the best one that it is a near-duplicate of, or else itself."""
    return find_leaders(bits, count_shared(bits, bits), tiers, NEAR_DUPLICATE)


def group_echoes(
    bits: np.ndarray, tiers: np.ndarray, rows: int, z: np.ndarray, threshold: float
) -> np.ndarray:
    """For each cover: the best one that it is an echo of, or else itself.

    If a link changes in one subgroup, it also differs in every subgroup that holds more or fewer of those
    rows than chance gives: by the first one's z, times the correlation of the two covers.
    """
    both = _rows_in_both(bits) / rows
    share = both.diagonal()
    spread = np.maximum(np.sqrt(share * (1 - share)), 1e-9)
    correlation = (both - np.outer(share, share)) / np.outer(spread, spread)
    leader_of = np.arange(len(bits))
    for i, own in enumerate(z):
        leaders, counting = (
            np.flatnonzero((leader_of[:i] == np.arange(i)) & (tiers[:i] <= tiers[i])),
            own**2 > threshold,
        )
        left = own[counting] - correlation[i, leaders, None] * z[leaders][:, counting]
        evidence = np.maximum(np.vstack([left, own[counting]]) ** 2 - threshold, 0).sum(axis=1)
        leader_of[i] = next(iter(leaders[evidence[:-1] < ECHO * evidence[-1]]), i)
    return leader_of
