"""Encoded rows with their distances and RBF kernels, computed once for all the models that need them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

KERNEL_BYTES = 200_000_000  # the largest kernel that is precomputed: 5,000 rows by 5,000
LARGEST_SYSTEM = 4000  # unknowns in one Newton step of the linear SVM: 128 MB
BATCH_BYTES = 32_000_000  # the largest table of distances or votes held while predicting


def kernel_fits(rows: Any) -> Any:
    return 8 * rows * rows <= KERNEL_BYTES


def batches(rows: int, numbers_per_row: int) -> Iterator[slice]:
    size = max(1, BATCH_BYTES // (8 * max(1, numbers_per_row)))
    return (slice(start, start + size) for start in range(0, rows, size))


def squared_distances(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    distances = (-2.0 * these) @ those.T
    distances += np.einsum("ij,ij->i", these, these)[:, None]
    distances += np.einsum("ij,ij->i", those, those)
    return distances


def rbf(distances: np.ndarray, gamma: float) -> np.ndarray:
    kernel = distances * -gamma
    return np.exp(kernel, out=kernel)


def block(table: np.ndarray, rows: np.ndarray | None, columns: np.ndarray | None) -> np.ndarray:
    """The given rows and columns, C-contiguous. None stands for all, and copies nothing."""
    if columns is None:
        return table if rows is None else table.take(rows, axis=0)
    if rows is None:
        return table.take(columns, axis=1)
    picked = np.empty((len(rows), len(columns)))
    for start in range(0, len(rows), 32):  # a few rows at a time stay in the processor's cache
        part = slice(start, start + 32)
        table.take(rows[part], axis=0).take(columns, axis=1, out=picked[part], mode="clip")
    return picked


class KernelCache:
    """Encoded rows, measured against the training rows (`reference`, which only kernel models need)."""

    def __init__(self, matrix: np.ndarray, reference: np.ndarray) -> None:
        self.matrix = matrix
        self.reference = reference
        self._distances: np.ndarray | None = None
        self._kernels: dict[float, np.ndarray] = {}

    def distances(self) -> np.ndarray:
        if self._distances is None:
            self._distances = squared_distances(self.matrix, self.reference)
        return self._distances

    def kernel(self, gamma: float) -> np.ndarray:
        if gamma not in self._kernels:
            self._kernels[gamma] = rbf(self.distances(), gamma)
        return self._kernels[gamma]

    @cached_property
    def moments(self) -> np.ndarray:
        return _moments(self.matrix)


def _moments(matrix: np.ndarray) -> np.ndarray:
    return np.array([matrix.size, matrix.sum(), np.einsum("ij,ij->", matrix, matrix)])


@dataclass(frozen=True)
class Subproblem:
    """What one model sees: some rows of a cache (None: all), perhaps with columns added on the right."""

    cache: KernelCache
    rows: np.ndarray | None = None
    added: np.ndarray | None = None  # a row for each row of the cache: earlier labels, or probabilities

    def __len__(self) -> int:
        return len(self.cache.matrix if self.rows is None else self.rows)

    @property
    def width(self) -> int:
        return self.cache.matrix.shape[1] + (0 if self.added is None else self.added.shape[1])

    def own_added(self) -> np.ndarray | None:
        return None if self.added is None else block(self.added, self.rows, None).astype(np.float64)

    def matrix(self) -> np.ndarray:
        matrix, added = block(self.cache.matrix, self.rows, None), self.own_added()
        return matrix if added is None else np.hstack([matrix, added])

    def variance(self) -> float:
        """Of all cells in all rows of the cache, so that sub-problems of different rows agree on it."""
        added = 0.0 if self.added is None else _moments(self.added.astype(np.float64))
        count, total, squares = self.cache.moments + added
        return float(squares / count - (total / count) ** 2)

    def distances(self, columns: np.ndarray | None, columns_added: np.ndarray | None) -> np.ndarray:
        """Squared distances to the given reference rows, which have the given added columns."""
        distances, added = block(self.cache.distances(), self.rows, columns), self.own_added()
        if added is None or columns_added is None:
            return distances
        update = squared_distances(added, columns_added)
        return np.add(update, distances, out=update)
