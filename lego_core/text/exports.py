"""A table as CSV, in which users' text stays text."""

import re
from typing import Any

import pandas as pd

# A semicolon or a tab starts a new cell in the spreadsheets of many locales, quoted or not.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@])|^(?=[\t\r])""")
_NUMBER_OR_LONE_SIGN = re.compile(r"[+-]?\d+(\.\d+)?|[=+-]")


def _as_spreadsheet_text(value: Any) -> Any:
    is_text = isinstance(value, str) and not _NUMBER_OR_LONE_SIGN.fullmatch(value)
    return _FORMULA_START.sub("'", value) if is_text else value


def to_csv(table: pd.DataFrame, encoding: str = "utf-8-sig") -> bytes:
    """An apostrophe precedes any text that a spreadsheet would run. Excel needs the byte order mark."""
    safe = table.apply(
        lambda column: column if column.dtype.kind in "biufM" else column.map(_as_spreadsheet_text)
    )
    text = safe.rename(columns=_as_spreadsheet_text).to_csv(index=False, lineterminator="\n")
    return text.encode(encoding, "replace")
