"""Telling ten findings from one finding ten times, by the rows that descriptions share."""

from collections.abc import Sequence

import numpy as np

from lego_core.mining.kernels import find_leaders

NEAR_DUPLICATE = 0.5  # Jaccard overlap from which two descriptions count as one finding
_DISCOUNT = 0.5


def pack(masks: np.ndarray) -> np.ndarray:
    """Covers of shape (rows, descriptions) as bits, shape (descriptions, words)."""
    packed = np.packbits(masks.T, axis=1)
    return np.ascontiguousarray(np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8)))).view(np.uint64)


def _shared(bits: np.ndarray, one: np.ndarray) -> np.ndarray:
    return np.bitwise_count(bits & one).sum(axis=1)


def jaccard(bits: np.ndarray) -> np.ndarray:
    """For each two packed covers, the rows in both as a share of the rows in either."""
    both = np.array([_shared(bits, one) for one in bits])
    return both / np.maximum(both.diagonal() + both.diagonal()[:, None] - both, 1)


def fold(bits: np.ndarray, threshold: float = NEAR_DUPLICATE) -> np.ndarray:
    """For packed covers, best first: the best one that each is a near-duplicate of, or else itself."""
    return find_leaders(bits, _shared(bits, bits).astype(np.int64), threshold)


def pick_diverse(rows: Sequence[np.ndarray], quality: np.ndarray, count: int, total: int) -> list[int]:
    """Pick greedily by quality, with a row counting half as much for each pick that covers it already."""
    merit = quality - min(quality.min(), 0)
    weights, picked = np.ones(total), []
    # Weights only fall, so a stale bound that is still the highest after an update is the true best.
    bounds = merit.copy()
    while len(picked) < count:
        best = int(np.argmax(bounds))
        bounds[best] = merit[best] * weights[rows[best]].mean()
        if np.argmax(bounds) == best:
            picked.append(best)
            bounds[best] = -np.inf
            weights[rows[best]] *= _DISCOUNT
    return sorted(picked)
