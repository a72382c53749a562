"""Tables as CSV and LaTeX, in which users' text stays text."""

import re
from typing import Any

import pandas as pd

_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER_OR_LONE_SIGN = re.compile(r"[+-]?\d+(\.\d+)?|[=+-]")
_LATEX = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "&%$#_{}"},
        # Braces keep a row's first character from being read as an argument of the \\ before it.
        **{sign: "{" + sign + "}" for sign in "[]*"},
        **dict.fromkeys("\r\n", " "),
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "≠": r"$\neq$",
        "±": r"$\pm$",
        "−": "$-$",
        "×": r"$\times$",
        "²": "$^2$",
        "χ": r"$\chi$",
        "γ": r"$\gamma$",
        "α": r"$\alpha$",
    }
)


def _as_spreadsheet_text(value: Any) -> Any:
    runs = (
        isinstance(value, str) and _FORMULA_START.match(value) and not _NUMBER_OR_LONE_SIGN.fullmatch(value)
    )
    return "'" + value if runs else value


def to_csv(table: pd.DataFrame) -> str:
    """CSV in which an apostrophe precedes any text that a spreadsheet would run as a formula."""
    safe = table.apply(
        lambda column: column if column.dtype.kind in "biufM" else column.map(_as_spreadsheet_text)
    )
    return safe.rename(columns=_as_spreadsheet_text).to_csv(index=False, lineterminator="\n")


def to_latex(table: pd.DataFrame, decimals: int = 3) -> str:
    """A booktabs `tabular`."""

    def cell(value: Any) -> str:
        if pd.isna(value):
            return "--"
        return f"{value:.{decimals}f}" if isinstance(value, float) else str(value).translate(_LATEX)

    return table.style.hide().format(cell).format_index(cell, axis=1).to_latex(hrules=True)
