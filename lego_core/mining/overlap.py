"""Telling ten findings from one finding ten times, by the rows that descriptions share."""

import numpy as np

from lego_core.mining.kernels import find_leaders

NEAR_DUPLICATE = 0.5  # Jaccard overlap from which two descriptions count as one finding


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


def fold(bits: np.ndarray) -> np.ndarray:
    """For packed covers, best first: the best one that each is a near-duplicate of, or else itself."""
    return find_leaders(bits, _shared(bits, bits).astype(np.int64), NEAR_DUPLICATE)
