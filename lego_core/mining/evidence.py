"""The plain counts behind a subgroup's network, inside the subgroup and outside it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri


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
