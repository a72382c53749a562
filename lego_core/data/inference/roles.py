"""Which columns do not describe the rows: identifiers, free text, and a survey's design."""

import re

import numpy as np
import pandas as pd

from lego_core.data.inference.columns import Column
from lego_core.data.table import has_more_values

_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid|nr|no|key|index|idx|seqn)\.?|id[\W_].*|#|unnamed: \d+|"
    r"(respondent|response|participant|subject|patient|customer|case|record|row|sample|user)[\W_]?(id|number)?)"
    r"|.*[a-z](Id|ID)"
)
_MEASURED = re.compile(r"(?<![a-z])(year|age|day|week|month|time)s?(?![a-z])", re.IGNORECASE)
_CODE = re.compile(r"(.*[\W_])?(id|zip|plz|(zip|post|postal)[\W_]?code|postleitzahl)", re.IGNORECASE)
_PERSON = re.compile(
    r"(respondent|resp|participant|subject|patient|person|customer|user|author|household|hh)"
    r"([\W_]?(?P<suffix>id|no|nr|num|number|code))?|id|seqn",
    re.IGNORECASE,
)
# A bare "weight" is more often a body's. The short forms are those of large public surveys.
_WEIGHT = re.compile(
    r".*(sampl|survey|design|interview|poststrat).*(weight|wgt|wt)s?\d*|(p|d|an|psp)[\W_]?(weight|wght|wgt)"
    r"|wt(mec|int|saf|dr|fa|ss)\w*|_?(llcp|final|per|hh)wt|pwgtp",
    re.IGNORECASE,
)
_STRATUM = re.compile(
    r"(.*[\W_]|.*pseudo|v)?strat(a|um)([\W_]?id)?|(.*pseudo|[v_])?psu([\W_]?id)?|sdmv(stra|psu)|_ststr",
    re.IGNORECASE,
)
IDENTIFIER, FREE_TEXT = "identifier", "free text"
_ENOUGH_ROWS, _LONG_RUN = 6, 30


def why_useless(column: Column) -> str:
    """The reason to set a column aside, or nothing."""
    typed = column.typed
    # Text is judged before its categories are built, which for a column of essays would take long.
    is_text = typed.values is None and not isinstance(column.cells, pd.Categorical)
    if is_text and (reason := _why_text_is_useless(column, len(column.words.texts), column.words.codes)):
        return reason
    values = column.values
    numbers = values.codes if isinstance(values, pd.Categorical) else values
    if not has_more_values(numbers, 1) and _is_constant(numbers):
        return "" if typed.problem else "empty" if pd.isna(values[0]) else "constant"
    if isinstance(values, pd.Categorical):
        is_varied = not is_text and len(values.categories) > 2
        return _why_text_is_useless(column, len(np.unique(numbers)), numbers) if is_varied else ""
    return IDENTIFIER if values.dtype.kind == "f" and _is_numbering(column, values) else ""


def is_named_as_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name))


def is_group(column: Column) -> bool:
    """A person's number that recurs, unless a test file may have counted from the start again."""
    name = _PERSON.fullmatch(column.name)
    if not name or column.table.test_part:
        return False
    texts = column.words.texts
    are_codes = name["suffix"] or all(re.search(r"\d", str(text)) for text in texts[:20])
    # Without "id" in its name, a column of few values is more likely a household's size.
    fewest = 5 if column.name.casefold().endswith("id") else 20
    return bool(are_codes and len(texts) >= fewest and column.words.counts().max() > 1)


def as_groups(column: Column) -> pd.Series:
    """A row without a value is a group of its own."""
    names = pd.Series(Column(column.table, column.name, column.options, "nominal").values, dtype="str")
    names = names.fillna(pd.Series(column.table.numbers).map("(row {})".format))
    return names.astype("category").rename(column.name)


def is_design(column: Column) -> bool:
    """A survey's weights, strata and sampling units."""
    return column.typed.kind == "numeric" and bool(
        _WEIGHT.fullmatch(column.name) or _STRATUM.fullmatch(column.name)
    )


def is_code(column: Column) -> bool:
    """Whole numbers that are only names, such as strata, or postcodes in an untyped format."""
    values = column.typed.values
    if not (_STRATUM.fullmatch(column.name) or (_CODE.fullmatch(column.name) and not column.table.typed)):
        return False
    return isinstance(values, np.ndarray) and values.dtype.kind == "f" and not (values % 1 > 0).any()


def _is_constant(numbers: np.ndarray) -> bool:
    return bool((numbers == numbers[0]).all() or (numbers.dtype.kind in "fM" and np.isnan(numbers).all()))


def _why_text_is_useless(column: Column, distinct: int, codes: np.ndarray) -> str:
    filled = np.count_nonzero(codes >= 0)
    if distinct < 3 or distinct <= 0.5 * filled:
        return ""
    sample = column.words.texts[:100].to_pylist()
    if sum(len(text.split()) for text in sample) >= 4 * len(sample):
        return FREE_TEXT
    named = _IDENTIFIER.fullmatch(column.name) and distinct > 0.75 * filled
    return IDENTIFIER if named or (filled >= _ENOUGH_ROWS and distinct > 0.85 * filled) else ""


def _is_numbering(column: Column, values: np.ndarray) -> bool:
    if values.item(0) % 1 > 0:
        return False
    start = values[:200][~np.isnan(values[:200])]
    if (start != start.round()).any() or len(pd.unique(start)) <= 0.7 * len(start):
        return False
    filled = values[~np.isnan(values)]
    # R and pandas write the row names under an empty heading.
    is_row_name = column.name == "column 1" and column.table.understood.get("header_row")
    is_key = column.name == column.table.key and not _MEASURED.search(column.name)
    if is_row_name or is_key or _IDENTIFIER.fullmatch(column.name):
        return len(filled) > 1 and bool(
            (np.diff(filled) > 0).all() or len(pd.unique(filled)) > 0.75 * len(filled)
        )
    if column.name == "column 1" and len(filled) > 2 and (np.diff(filled) == 1).all():
        return True
    is_first = column.name == next(iter(column.table.columns))
    if (
        is_first
        and len(filled) >= _LONG_RUN
        and (np.diff(filled) > 0).all()
        and not _MEASURED.search(column.name)
    ):
        return True  # numbered in order, before some were left out
    if len(filled) < _ENOUGH_ROWS or not len(filled) / 2 <= np.ptp(filled) + 1 <= 2 * len(filled):
        return False
    if (filled != filled.round()).any() or _MEASURED.search(column.name):
        return False
    # Rows may have been shuffled or deleted, and a test file may count from the start again.
    return bool((np.diff(filled) == 1).mean() > 0.9 or (is_first and len(pd.unique(filled)) == len(filled)))
