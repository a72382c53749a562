"""The mined descriptions as a selector sees them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lego_core.arrays.bits import pack_rows

# Given descriptions' positions in order of quality, the rows that each covers: bool (rows, descriptions).
type Covers = Callable[[np.ndarray], np.ndarray]

_CELLS_AT_ONCE = 2**23


@dataclass(frozen=True, eq=False)
class Shortlist:
    covers: Covers
    count: int
    Y: np.ndarray
    seed: int | None = 0

    def picked_by(self, pick: Callable[[Self, int], np.ndarray], size: int) -> np.ndarray:
        return np.arange(self.count) if self.count <= size else np.sort(pick(self, size))

    @cached_property
    def words(self) -> np.ndarray:
        """The rows of each description, packed once for all selectors: shape (descriptions, words)."""
        return np.vstack([pack_rows(self.covers(positions).T) for positions in self._in_blocks()])

    def blocks(self) -> Iterator[np.ndarray]:
        """The same as zeros and ones, a few descriptions at a time: shape (rows, descriptions)."""
        for positions in self._in_blocks():
            yield np.unpackbits(self.words[positions].view(np.uint8), axis=1, count=len(self.Y)).T

    def _in_blocks(self) -> list[np.ndarray]:
        step = max(1, _CELLS_AT_ONCE // len(self.Y))
        return np.split(np.arange(self.count), range(step, self.count, step))
