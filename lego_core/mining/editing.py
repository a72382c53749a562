"""The choices that there are when writing a description by hand, and what the user types."""

import math
import re
from dataclasses import replace
from datetime import datetime

import numpy as np
import pandas as pd

from lego_core.data.frames import as_numbers, kind_of, nominal_codes
from lego_core.errors import LegoError
from lego_core.mining.description import Condition
from lego_core.mining.thresholds import roundest_between

_STOPS = 100
# As a keyboard has them. Rules hold no ≥, so that finds their >.
_TYPED_OPERATORS = {"<=": "≤", "=<": "≤", ">=": ">", "≥": ">", "!=": "≠", "<>": "≠", "==": "="}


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
    return roundest_between(low, high, np.full(len(low), kind_of(column) == "date")).tolist()


def new_condition(column: pd.Series, operator: str | None = None) -> Condition:
    """A condition to start from: at the middle threshold, or on the middle value."""
    operator, values = operator or operators_for(column)[0], values_for(column)
    value = values[len(values) // 2] if values else None
    is_date = kind_of(column) == "date" and operator in ("≤", ">")
    return Condition(str(column.name), operator, value, is_date)


def with_typed_threshold(condition: Condition, text: str) -> Condition:
    """The condition with a threshold as `Condition.printed_value` writes them."""
    text = text.strip().replace("−", "-")
    try:
        if condition.is_date:
            value = pd.Timestamp(datetime.fromisoformat(text)).timestamp()
        elif not math.isfinite(value := float(text)):
            raise ValueError
    except ValueError:
        wanted = (
            "a date such as 2025-07-31" if condition.is_date else "a number such as 1250.5, with no comma"
        )
        raise LegoError(f"The threshold must be {wanted}.") from None
    return replace(condition, value=value)


def search_words(query: str) -> list[str]:
    """The words and operators of a filter, spelled as descriptions spell them."""
    query = re.sub("|".join(_TYPED_OPERATORS), lambda typed: _TYPED_OPERATORS[typed[0]], query)
    return re.findall(r"[≤>≠=]|[^\s≤>≠=]+", query)
