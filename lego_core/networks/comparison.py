"""How a subgroup's network differs from the global one."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from lego_core.networks.network import Network, Pair


@dataclass(frozen=True)
class Comparison:
    """Pairs of labels, by what happened to them on the way from one network to the other."""

    before: Network
    after: Network

    def _ordered(self, pairs: Iterable[Pair]) -> list[Pair]:
        return sorted(pairs, key=lambda pair: tuple(map(self.before.labels.index, pair)))

    @property
    def kept(self) -> list[Pair]:
        return self._ordered(self.before.skeleton & self.after.skeleton)

    @property
    def gained(self) -> list[Pair]:
        return self._ordered(self.after.skeleton - self.before.skeleton)

    @property
    def lost(self) -> list[Pair]:
        return self._ordered(self.before.skeleton - self.after.skeleton)

    # A pair whose link changed too is one edit, not two, and so is listed under its link only.
    @property
    def gained_v_structures(self) -> list[Pair]:
        return self._ordered(self.after.v_structures.keys() - self.before.moral_graph)

    @property
    def lost_v_structures(self) -> list[Pair]:
        return self._ordered(self.before.v_structures.keys() - self.after.moral_graph)

    @property
    def changes(self) -> dict[str, list[Pair]]:
        return {
            "gained link": self.gained,
            "lost link": self.lost,
            "gained v-structure": self.gained_v_structures,
            "lost v-structure": self.lost_v_structures,
        }

    @property
    def edits(self) -> int:
        return sum(map(len, self.changes.values()))

    @property
    def distance(self) -> float:
        labels = len(self.before.labels)
        return self.edits / (labels * (labels - 1) // 2)

    def to_frame(self) -> pd.DataFrame:
        """A row for each pair that is linked in either network, or that counts as an edit."""
        shared = {**self.before.v_structures, **self.after.v_structures}
        rows = [
            (*pair, change, ", ".join(shared[pair]) if change.endswith("v-structure") else "")
            for change, pairs in {**self.changes, "kept link": self.kept}.items()
            for pair in pairs
        ]
        return pd.DataFrame(rows, columns=["label", "other label", "change", "through"])
