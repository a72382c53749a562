"""Descriptions: conjunctions of conditions on the attributes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lego_core.data.frames import HAS, LACKS, as_attributes, as_numbers, category_name, kind_of, nominal_codes
from lego_core.errors import LegoError

# In the order of the kernels' operator codes.
OPERATORS = ("≤", ">", "=", "≠", "is missing", "is known")
_OPPOSITE = {operator: OPERATORS[code ^ 1] for code, operator in enumerate(OPERATORS)}


@dataclass(frozen=True)
class Condition:
    """A test on one attribute. A missing value satisfies only `is missing`.

    Parameters
    ----------
    attribute : str
    operator : {"≤", ">", "=", "≠", "is missing", "is known"}
    value : float or str, optional
        The threshold, or the category.
    is_date : bool, default False
        Whether `value` counts seconds since 1970.

    Examples
    --------
    >>> import lego_core as lego
    >>> print(lego.Condition("age", "≤", 40).negated())
    age > 40
    """

    attribute: str
    operator: str
    value: float | str | None = None
    is_date: bool = False

    def __post_init__(self) -> None:
        if self.operator not in OPERATORS:
            raise LegoError(f"There is no operator {self.operator!r}. Choose {', '.join(OPERATORS)}.")
        if self.operator in ("≤", ">"):
            if not isinstance(self.value, float | Real):
                raise LegoError(f"The threshold on {self.attribute!r} must be a number, not {self.value!r}.")
        else:
            object.__setattr__(
                self, "value", category_name(self.value) if self.operator in ("=", "≠") else None
            )

    def negated(self) -> Condition:
        return replace(self, operator=_OPPOSITE[self.operator])

    @property
    def printed_value(self) -> str:
        if self.value is None or isinstance(self.value, str):
            return self.value or ""
        if self.is_date:
            return str(pd.Timestamp(round(self.value * 1e6), unit="us")).removesuffix(" 00:00:00")
        return repr(float(self.value) + 0.0).removesuffix(".0")

    def __str__(self) -> str:
        if self.value in (HAS, LACKS):  # then the attribute's name is a statement: body has "refund"
            holds = (self.value == HAS) == (self.operator == "=")
            return self.attribute if holds else f"not ({self.attribute})"
        return f"{self.attribute} {self.operator}" + ("" if self.value is None else f" {self.printed_value}")


class _Columns:
    """Tests conditions on a table, converting each column once."""

    def __init__(self, X: Any) -> None:
        self.table = as_attributes(X)
        self._names = set(self.table.columns)
        self._numbers: dict[str, np.ndarray] = {}
        self._codes: dict[str, tuple[np.ndarray, list[str]]] = {}

    def meets(self, condition: Condition) -> np.ndarray:
        name, operator = condition.attribute, condition.operator
        if name not in self._names:
            raise LegoError(f"The data has no attribute {name!r}.")
        if operator in ("≤", ">"):
            if name not in self._numbers:
                self._numbers[name] = self._as_numbers(name)
            values = self._numbers[name]
            return values <= condition.value if operator == "≤" else values > condition.value
        if operator in ("=", "≠"):
            if name not in self._codes:
                self._codes[name] = nominal_codes(self.table[name])
            codes, levels = self._codes[name]
            value = condition.printed_value
            equal = codes == (levels.index(value) + 1 if value in levels else -1)
            return equal if operator == "=" else ~equal & (codes > 0)
        return self.table[name].isna().to_numpy() == (operator == "is missing")

    def _as_numbers(self, name: str) -> np.ndarray:
        column = self.table[name]
        if kind_of(column) == "nominal" and column.notna().any():
            raise LegoError(f"Attribute {name!r} must hold numbers or dates, but here it holds categories.")
        return as_numbers(column)


@dataclass(frozen=True)
class Description:
    """A conjunction of conditions, which picks out a subgroup of any table's rows.

    Parameters
    ----------
    conditions : tuple of Condition
        Without any, it covers all rows.

    Examples
    --------
    >>> import lego_core as lego
    >>> forties = lego.Description((lego.Condition("age", ">", 39), lego.Condition("age", "≤", 49)))
    >>> print(forties)
    39 < age ≤ 49
    >>> mask = forties.covers(lego.load("nhanes").X)
    """

    conditions: tuple[Condition, ...] = ()

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(condition.attribute for condition in self.conditions))

    @property
    def key(self) -> frozenset[Condition]:
        """The same for the same conditions in any order."""
        return frozenset(self.conditions)

    def covers(self, X: Any) -> np.ndarray:
        """A boolean mask of the rows that meet every condition."""
        return covers([self], X)[:, 0]

    def __str__(self) -> str:
        parts = []
        for attribute, group in groupby(self.conditions, lambda condition: condition.attribute):
            conditions = list(group)
            bounds = {condition.operator: condition.printed_value for condition in conditions}
            if len(conditions) == 2 and bounds.keys() == {">", "≤"}:
                parts.append(f"{bounds['>']} < {attribute} ≤ {bounds['≤']}")
            else:
                parts.extend(map(str, conditions))
        return " and ".join(parts) or "all rows"

    def to_record(self) -> list[list[Any]]:
        return [[c.attribute, c.operator, c.value, c.is_date] for c in self.conditions]

    @classmethod
    def from_record(cls, record: Iterable[Sequence[Any]]) -> Description:
        return cls(tuple(Condition(*fields) for fields in record))


def covers(descriptions: Sequence[Description], X: Any) -> np.ndarray:
    """Which rows each description covers, shape (rows, descriptions)."""
    columns = _Columns(X)
    masks = np.ones((len(descriptions), len(columns.table)), dtype=bool)
    for mask, description in zip(masks, descriptions, strict=True):
        for condition in description.conditions:
            mask &= columns.meets(condition)
    return masks.T
