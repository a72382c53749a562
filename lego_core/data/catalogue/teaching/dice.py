"""The chance in generated data."""

import numpy as np
import pandas as pd


class Dice:
    """Each throw gives one value for each row."""

    def __init__(self, seed: int, rows: int) -> None:
        # The legacy generator's stream is frozen, so every installation gets the same rows.
        self.random = np.random.RandomState(seed)
        self.rows = rows

    def one_of(self, shares: dict[str, float]) -> pd.Categorical:
        drawn = self.random.choice(list(shares), self.rows, p=list(shares.values()))
        return pd.Categorical(drawn, list(shares))

    def between(self, low: float, high: float, decimals: int = 0) -> np.ndarray:
        return self.random.uniform(low, high, self.rows).round(decimals)

    def happens(self, chance: np.ndarray | float) -> np.ndarray:
        return self.random.random_sample(self.rows) < chance
