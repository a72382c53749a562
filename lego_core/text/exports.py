"""Tables as CSV and LaTeX, in which users' text stays text."""

import re
from typing import Any

import pandas as pd

from lego_core.text import latex

# A semicolon or a tab starts a new cell in the spreadsheets of many locales, quoted or not.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@])|^(?=[\t\r])""")
_NUMBER_OR_LONE_SIGN = re.compile(r"[+-]?\d+(\.\d+)?|[=+-]")


def _as_spreadsheet_text(value: Any) -> Any:
    is_text = isinstance(value, str) and not _NUMBER_OR_LONE_SIGN.fullmatch(value)
    return _FORMULA_START.sub("'", value) if is_text else value


def to_csv(table: pd.DataFrame) -> str:
    """CSV in which an apostrophe precedes any text that a spreadsheet would run as a formula."""
    safe = table.apply(
        lambda column: column if column.dtype.kind in "biufM" else column.map(_as_spreadsheet_text)
    )
    return safe.rename(columns=_as_spreadsheet_text).to_csv(index=False, lineterminator="\n")


def to_latex(table: pd.DataFrame, decimals: int = 3, compact: bool = False) -> str:
    """A booktabs `tabular`, with stand-ins for the characters that pdflatex lacks."""
    return latex.tabular(table, decimals, compact)
