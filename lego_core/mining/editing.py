"""The choices that there are when writing a description by hand."""

import numpy as np
import pandas as pd

from lego_core.data.frames import as_numbers, kind_of, nominal_codes
from lego_core.mining.description import Condition
from lego_core.mining.thresholds import separate

_STOPS = 100


def operators_for(column: pd.Series) -> list[str]:
    comparisons = ["=", "≠"] if kind_of(column) == "nominal" else ["≤", ">"]
    return [*(comparisons if column.notna().any() else []), "is missing", "is known"]


def values_for(column: pd.Series) -> list[str] | list[float]:
    """A nominal column's values, or round thresholds that cut a column into about equally full parts."""
    if kind_of(column) == "nominal":
        return nominal_codes(column)[1]
    numbers = as_numbers(column.dropna())
    levels = np.unique(numbers)
    if len(levels) < 2:
        return levels.tolist()
    low = levels[:-1]
    if len(levels) > _STOPS:
        low = np.intersect1d(low, np.quantile(numbers, np.arange(_STOPS) / _STOPS, method="lower"))
    high = levels[np.searchsorted(levels, low, side="right")]
    return separate(low, high, np.full(len(low), kind_of(column) == "date")).tolist()


def new_condition(column: pd.Series, operator: str | None = None) -> Condition:
    """A condition to start from: at the middle threshold, or on the middle value."""
    operator, values = operator or operators_for(column)[0], values_for(column)
    value = values[len(values) // 2] if values else None
    is_date = kind_of(column) == "date" and operator in ("≤", ">")
    return Condition(str(column.name), operator, value, is_date)
