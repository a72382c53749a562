"""The attributes as the search sees them: each value replaced by its rank, computed once."""

import numpy as np
import pandas as pd

from lego_core.data.frames import as_numbers, kind_of, nominal_codes
from lego_core.mining import kernels
from lego_core.mining.description import OPERATORS, Condition, Description
from lego_core.mining.kernels import UNUSED
from lego_core.mining.thresholds import roundest_between


class RankedAttributes:
    def __init__(self, X: pd.DataFrame) -> None:
        self.names = list(X.columns)
        self.codes = np.empty((X.shape[1], len(X)), np.int32)  # 0 is missing
        self.sizes = np.empty(X.shape[1], np.int64)  # the number of codes
        self._values: list[np.ndarray] = []  # of the numeric attributes, by code
        self._categories: dict[int, list[str]] = {}
        kinds, lists, modes, lengths = [], [], [], []
        for a, (_, column) in enumerate(X.items()):
            kinds.append(kind_of(column))
            if kinds[-1] == "nominal":
                self.codes[a], self._categories[a] = nominal_codes(column)
                self.sizes[a] = len(self._categories[a]) + 1
                self._values.append(np.zeros(self.sizes[a]))
                order = np.argsort(self.codes[a])
            else:
                values, levels = np.array(as_numbers(column)), np.empty(len(X) + 1)
                order = np.argsort(values)
                self.sizes[a] = kernels.rank(values, order, self.codes[a], levels)
                order = np.roll(order, np.isnan(values).sum())
                self._values.append(levels[: self.sizes[a]].copy())
            counts = np.bincount(self.codes[a], minlength=2)
            modes.append(mode := 1 + counts[1:].argmax())
            gap = counts[:mode].sum()
            lists.append(np.concatenate([order[:gap], order[gap + counts[mode] :]], dtype=np.int32))
            lengths.append((0, counts[0], gap, len(lists[-1])))
        self.nominal, self._is_date = np.array(kinds) == "nominal", np.array(kinds) == "date"
        # Each list has three parts: the missing values, those below the mode, and those above it.
        parts = np.array(lengths)
        parts[1:] += np.cumsum(parts[:-1, 3:], axis=0)
        self.row_keys = np.random.default_rng(0).integers(-(2**63), 2**63, len(X))  # sums tell covers apart
        self.listed = np.concatenate(lists)
        self.arrays = (self.codes, self.sizes, self.nominal, np.array(modes), self.listed, parts)

    def row_hashes(self) -> np.ndarray:
        hashes = np.zeros(self.codes.shape[1], np.int64)
        for codes in self.codes:
            hashes = hashes * 6364136223846793005 + codes
        return hashes

    def describe(self, rules: np.ndarray) -> list[Description]:
        used = rules[:, :, 0] != UNUSED
        attribute, operator, low, high = rules[used].T
        values, first = np.concatenate(self._values), (np.cumsum(self.sizes) - self.sizes)[attribute]
        is_date = self._is_date[attribute]
        thresholds = roundest_between(values[first + low], values[first + high], is_date)

        def condition(a: int, operator: int, code: int, threshold: float, is_date: bool) -> Condition:
            if operator == kernels.MISSING:
                return Condition(self.names[a], OPERATORS[operator])
            value = self._categories[a][code - 1] if a in self._categories else threshold
            return Condition(self.names[a], OPERATORS[operator], value, is_date)

        fields = (field.tolist() for field in (attribute, operator, low, thresholds, is_date))
        conditions = tuple(map(condition, *fields, strict=True))
        ends = np.cumsum(used.sum(axis=1)).tolist()
        return [Description(conditions[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
