"""A table as LaTeX that compiles with `booktabs` alone, whatever its text."""

import unicodedata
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


def _stand_in(character: str) -> str:
    if character in _GREEK_LETTERS:
        return f"$\\{_GREEK_LETTERS[character]}$"
    return anyascii(character).translate(_ESCAPES)


def tabular(table: pd.DataFrame, decimals: int) -> str:
    def cell(value: Any) -> str:
        if pd.isna(value):
            return "--"
        if isinstance(value, float):
            return f"{value:.{decimals}f}"
        text = unicodedata.normalize("NFC", str(value).encode("utf-8", "replace").decode())
        return "".join(_MATHS.get(character, character) for character in text.translate(_ESCAPES))

    body = table.style.hide().format(cell).format_index(cell, axis=1).to_latex(hrules=True)
    foreign = sorted(character for character in set(body) - _IN_OT1 if not character.isascii())
    stand_ins = "".join(f"\\standin{{{character}}}{{{_stand_in(character)}}}%\n" for character in foreign)
    return (
        f"\\begingroup\n{_STAND_IN + stand_ins if foreign else ''}"
        f"\\setbox0\\hbox{{{body.rstrip()}}}%\n{_FIT}\\endgroup\n"
    )
