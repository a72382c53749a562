"""The plain counts behind a subgroup's network, inside the subgroup and outside it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from lego_core.mining.result import Subgroup
from lego_core.networks.comparison import Comparison
from lego_core.text.names import without_stem

_TURNS_NAMED = 3


def label_frequencies(Y: pd.DataFrame, mask: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({"inside": Y[mask].mean(), "outside": Y[~mask].mean()})


@dataclass(frozen=True, eq=False)
class Association:
    table: np.ndarray  # rows with [first label yes, no] by [second label yes, no]

    @classmethod
    def between(cls, Y: pd.DataFrame, one: str, other: str) -> "Association":
        cells = 3 - 2 * Y[one].to_numpy() - Y[other].to_numpy()
        return cls(np.bincount(cells, minlength=4).reshape(2, 2))

    @property
    def odds_ratio(self) -> tuple[float, float, float] | None:
        """The ratio and Woolf's 95% interval, or None if a label is constant. An empty cell adds ½ to all."""
        if not (self.table.sum(axis=0).all() and self.table.sum(axis=1).all()):
            return None
        cells = self.table + (0.0 if self.table.all() else 0.5)
        ratio = cells[0, 0] * cells[1, 1] / (cells[0, 1] * cells[1, 0])
        spread = np.exp(ndtri(0.975) * np.sqrt((1 / cells).sum()))
        return float(ratio), float(ratio / spread), float(ratio * spread)

    @property
    def sign(self) -> int:
        """1 if the labels clearly go together, -1 if they clearly avoid each other, else 0."""
        _, low, high = self.odds_ratio or (1, 1, 1)
        return (low > 1) - (high < 1)


def change_sentence(Y: pd.DataFrame, subgroup: Subgroup) -> str:
    """What changed in the network, and which links turn around, which no drawing of it shows."""
    comparison = Comparison(subgroup.learner.global_network, subgroup.network)
    inside, outside = Y[subgroup.mask], Y[~subgroup.mask]
    names, turned = without_stem(comparison.before.labels), []
    for one, other in comparison.kept + comparison.gained:
        sign = Association.between(inside, one, other).sign
        if sign and Association.between(outside, one, other).sign == -sign:
            here, elsewhere = ("go together", "avoid each other")[::sign]
            turned.append(f"Here {names[one]} and {names[other]} {here}, while elsewhere they {elsewhere}.")
    return " ".join([*turned[:_TURNS_NAMED], comparison.sentence()])
