"""A description as searches, notes, runs and models store it."""

from typing import Annotated

from pydantic import AfterValidator

from lego_core.mining.description import OPERATORS, Description

_LAST_DATE = 9e12  # in seconds: what 64 bits of microseconds hold


def _check_conditions(conditions: list[tuple]) -> list[tuple]:
    for _, operator, value, is_date in conditions:
        if operator not in OPERATORS or (operator in ("≤", ">") and not isinstance(value, int | float)):
            raise ValueError(f"there is no condition {operator} {value}")
        if is_date and isinstance(value, int | float) and not abs(value) < _LAST_DATE:
            raise ValueError(f"{value} is no date")
    return conditions


# What `Description.to_record` gives. Checked without making the objects, which costs as much as a search.
StoredDescription = Annotated[
    list[tuple[str, str, int | float | str | None, bool]], AfterValidator(_check_conditions)
]


def as_stored(description: Description) -> StoredDescription:
    return list(map(tuple, description.to_record()))
