"""What a search found."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lego_core.errors import LegoError
from lego_core.mining import noise, overlap
from lego_core.mining.description import Description, covers
from lego_core.mining.quality import assess
from lego_core.mining.settings import MiningSettings
from lego_core.networks.learning import NetworkLearner
from lego_core.networks.network import Network

_COVER_CELLS = 50_000_000  # how many booleans are unpacked at a time


@dataclass(frozen=True, eq=False)
class Subgroup:
    description: Description
    quality: float
    edits: int  # the label pairs on which its network differs from the global one
    p_value: float | None  # None without a noise test, and for a description that no search found
    mask: np.ndarray = field(repr=False)  # of the mined rows
    learner: NetworkLearner = field(repr=False)

    @property
    def rows(self) -> int:
        return int(self.mask.sum())

    @property
    def coverage(self) -> float:
        return self.rows / len(self.mask)

    @property
    def distance(self) -> float:
        return self.edits / self.learner.pairs

    @cached_property
    def network(self) -> Network:
        return self.learner.network(self.mask)


@dataclass(frozen=True, eq=False, repr=False)
class MiningResult:
    """A sequence of subgroups, best first. The arrays have one entry for each."""

    X: pd.DataFrame
    learner: NetworkLearner
    settings: MiningSettings
    evaluated: int
    describe: Callable[[], list[Description]]  # deferred: making the objects costs as much as a small search
    quality: np.ndarray
    rows: np.ndarray
    edits: np.ndarray
    shuffled_bests: np.ndarray | None = None  # of the noise test

    @cached_property
    def descriptions(self) -> list[Description]:
        return self.describe()

    @property
    def global_network(self) -> Network:
        return self.learner.global_network

    @cached_property
    def p_values(self) -> np.ndarray | None:
        return None if self.shuffled_bests is None else noise.p_values(self.quality, self.shuffled_bests)

    def __len__(self) -> int:
        return len(self.quality)

    def __iter__(self) -> Iterator[Subgroup]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int | slice) -> Any:
        """A subgroup, or a list of them for a slice."""
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        description = self.descriptions[index]
        p_value = None if self.p_values is None else float(self.p_values[index])
        quality, edits = float(self.quality[index]), int(self.edits[index])
        return Subgroup(description, quality, edits, p_value, description.covers(self.X), self.learner)

    def __repr__(self) -> str:
        return f"<MiningResult: {len(self):,} descriptions by {self.settings.quality}>"

    def covers(self, X: Any, indices: Iterable[int] | None = None) -> np.ndarray:
        """Which rows of X each description covers, shape (rows, descriptions)."""
        return covers(self.descriptions if indices is None else [self.descriptions[i] for i in indices], X)

    def evaluate(self, description: Description) -> Subgroup:
        """Score any description as the search would have. It gets no p-value."""
        mask = description.covers(self.X)
        if not mask.any():
            raise LegoError("No row meets all of these conditions.")
        quality, edits = assess(self.learner, self.settings.quality, self.learner.count(mask)[None])
        return Subgroup(description, float(quality[0]), int(edits[0]), None, mask, self.learner)

    def _packed_covers(self, indices: Sequence[int] | np.ndarray) -> np.ndarray:
        step = _COVER_CELLS // len(self.X) + 1
        starts = range(0, max(len(indices), 1), step)
        return np.concatenate([overlap.pack(self.covers(self.X, indices[i : i + step])) for i in starts])

    def overlaps(self, indices: Sequence[int] | np.ndarray) -> np.ndarray:
        """The Jaccard overlap of the rows of each two of these descriptions."""
        return overlap.jaccard(self._packed_covers(indices))

    @cached_property
    def leaders(self) -> np.ndarray:
        """For each description, the index of the better near-duplicate that it folds under, or its own."""
        return overlap.fold(self._packed_covers(range(len(self))))

    @property
    def findings(self) -> np.ndarray:
        """The indices of the descriptions that are no near-duplicate of a better one."""
        return np.flatnonzero(self.leaders == np.arange(len(self)))

    def to_frame(self) -> pd.DataFrame:
        table = pd.DataFrame(
            {
                "rank": np.arange(1, len(self) + 1),
                "description": pd.array(list(map(str, self.descriptions)), dtype="str"),
                "quality": self.quality,
                "rows": self.rows,
                "coverage": self.rows / len(self.X),
                "distance": self.edits / self.learner.pairs,
            }
        )
        return table if self.p_values is None else table.assign(p_value=self.p_values)
