"""A table as LaTeX that compiles with `booktabs` alone, whatever its text."""

import textwrap
import unicodedata
from functools import partial
from typing import Any

import pandas as pd
from anyascii import anyascii

_ESCAPES = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "&%$#_{}"},
        # Braces keep a row's first character from being read as an argument of the \\ before it.
        **{sign: "{" + sign + "}" for sign in "[]*"},
        **dict.fromkeys([*map(chr, range(32)), "\x7f"], " "),
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_SIGNS = "leq geq neq pm times approx infty uparrow downarrow rightarrow leftarrow star surd surd times"
_MATHS = {
    "−": "$-$",
    **dict(zip("≤≥≠±×≈∞↑↓→←★✓✔✗", (f"$\\{name}$" for name in _SIGNS.split()), strict=True)),
}
_GREEK_LETTERS = dict(zip("αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK.split(), strict=True))
# What LaTeX's default font encoding, OT1, can set beyond ASCII.
_IN_OT1 = frozenset(
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ"
    "ĆćČčĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŮůŰűŹźŻżŽž–—‘’“”…·°²³£€§"
)

# pdflatex reads a character through the macro u8:…, and stops if there is none or the font encoding lacks
# it. Other engines ignore these macros, and so show the text as it was typed.
_STAND_IN = r"""\def\OTone{OT1}%
\def\define#1#2{\expandafter\def\csname u8:\detokenize{#1}\endcsname{#2}}%
\def\standin#1#2{\ifcsname u8:\detokenize{#1}\endcsname
  \expandafter\ifx\csname f@encoding\endcsname\OTone\define{#1}{#2}\fi\else\define{#1}{#2}\fi}%
"""
_FIT = r"""\providecommand\resizebox[3]{#3}% With graphicx, a table that is too wide shrinks.
\noindent\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\box0}\else\box0\fi
"""
# In points: the text of LaTeX's `article` on A4, a compact table's first column, and between columns.
_PAGE, _FIRST_COLUMN, _GAP = 345, 88, 4
_COMPACT = rf"\footnotesize\tabcolsep={_GAP / 2:g}pt"


def _stand_in(character: str) -> str:
    if character in _GREEK_LETTERS:
        return f"$\\{_GREEK_LETTERS[character]}$"
    return anyascii(character).translate(_ESCAPES)


def _cell(value: Any, decimals: int) -> str:
    if pd.isna(value):
        return "--"
    if isinstance(value, float):
        return f"{value:.{decimals}f}"
    text = unicodedata.normalize("NFC", str(value).encode("utf-8", "replace").decode())
    return "".join(_MATHS.get(character, character) for character in text.translate(_ESCAPES))


def _lines(title: str) -> list[str]:
    return textwrap.wrap(title, 9, break_long_words=max(map(len, title.split()), default=0) > 14)


def _points(text: str) -> float:
    """Its width in footnote size, a little on the safe side."""
    return sum(4.4 if sign.islower() or sign.isdigit() else 2.9 if sign in " .()" else 7 for sign in text)


def _first_width(table: pd.DataFrame) -> int:
    return round(min(_FIRST_COLUMN, 1 + max(map(_points, map(str, [table.columns[0], *table.iloc[:, 0]])))))


def _in_parts(table: pd.DataFrame, decimals: int) -> list[pd.DataFrame]:
    """The table cut into as many columns at a time as fit the page, each part beside the first column."""
    parts, used = [[0]], float(_first_width(table) + _GAP)
    for place, (title, column) in list(enumerate(table.items()))[1:]:
        texts = [f"{value:.{decimals}f}" if isinstance(value, float) else str(value) for value in column]
        width = _GAP + max(map(_points, [*_lines(str(title)), *texts]), default=0)
        if used + width > _PAGE:
            parts, used = [*parts, [0]], _first_width(table) + _GAP
        parts[-1].append(place)
        used += width
    return [table.iloc[:, places] for places in parts]


def _tabular(table: pd.DataFrame, decimals: int, compact: bool) -> str:
    cell, titles = partial(_cell, decimals=decimals), list(table.columns)

    def title(place: int) -> str:
        if not compact:
            return cell(titles[place])
        return "\\shortstack{" + r"\\".join(map(cell, _lines(str(titles[place])))) + "}"

    styled = table.set_axis(range(len(titles)), axis=1).style.hide().format(cell).format_index(title, axis=1)
    columns = None
    if compact:
        styled = styled.format(lambda value: rf"\raggedright {cell(value)}", subset=[0])
        columns = f"p{{{_first_width(table)}pt}}" + "c" * (len(titles) - 1)
    return styled.to_latex(hrules=True, column_format=columns).rstrip()


def tabular(table: pd.DataFrame, decimals: int = 3, compact: bool = False) -> str:
    """If `compact`, it fits A4 unscaled: in small type, with stacked titles, and in parts if need be."""
    bodies = [
        _tabular(part, decimals, compact) for part in (_in_parts(table, decimals) if compact else [table])
    ]
    foreign = sorted(character for character in set("".join(bodies)) - _IN_OT1 if not character.isascii())
    stand_ins = "".join(f"\\standin{{{character}}}{{{_stand_in(character)}}}%\n" for character in foreign)
    boxes = "\\par\\medskip\n".join(
        f"\\setbox0\\hbox{{{_COMPACT * compact}{body}}}%\n{_FIT}" for body in bodies
    )
    return f"\\begingroup\n{_STAND_IN + stand_ins if foreign else ''}{boxes}\\endgroup\n"
