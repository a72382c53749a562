"""Numbers as people write them, under either decimal mark."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lego_core.data.cells import head_of
from lego_core.data.table import loosely

MARKS = (".", ",")
_CURRENCY = r"(?:[A-Z]{1,2})?[$€£¥₹₩₽₺₪]|(?:EUR|USD|GBP|CHF|AUD|CAD|DKK|NOK|SEK|S?Fr\.|kr\.?|Rs\.?)(?=[\s\d])"
_NUMBER = re.compile(
    rf"'?(?P<open>\()?(?P<sign>[-+])?(?:(?P<before>{_CURRENCY}) *(?P<late_sign>-)?)?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]{0,400}\d)?[.,]?)(?P<exponent>[eE][-+]?\d{1,4})?"
    r"(?P<after> ?[%$€£¥₹₩₽₺₪]| ?°[CF]?|k[gm]|[cm]m| [^\W\d_][^\s\d]{0,9})?(?P<suffix>(?<=\d)[^\W\d_]{1,6})?"
    r"(?P<minus>-)?(?(open)\))"
)
# Excel's accounting format: $ (12.50) is negative, and a dash beside the currency is zero.
_LEDGER = re.compile(rf"({_CURRENCY}) *(?:\((.+)\)|-)|- +({_CURRENCY})")
# The whole part, plain or grouped in threes or in the Indian way, and then the fraction.
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:([{group}' ])\d{{3}})(?:\2\d{{3}})*"
        rf"|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:[{mark}](\d*))?"
    )
    for mark, group in (MARKS, MARKS[::-1])
}
_TYPOGRAPHY = str.maketrans("−–－\xa0\u202f\u2009’．，", "---   '.,")
_WHOLE = re.compile(r"-?(0|[1-9]\d{0,14})")
_PLAIN = {mark: re.compile(rf"-?\d*[{mark}]?\d+([eE][-+]?\d+)?") for mark in MARKS}
_TWO_WAYS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_POINTED = re.compile(r"-?(0\.\d+|\d+\.(\d\d?|\d{4,}))")  # proves the decimal point by itself
_TO_FLOAT, _TO_WHOLE = pc.CastOptions.safe(pa.float64()), pc.CastOptions.safe(pa.int64())
_COMMON_GAPS = ("NA", "?", "NaN", "nan", "null", "NULL")


class Number(NamedTuple):
    """A text's value under each decimal mark, NaN where it has none."""

    with_point: float
    with_comma: float
    unit: str = ""
    is_suffixed: bool = False  # letters touch the digits: 003Y is a number only among its like


@lru_cache(maxsize=1024)
def parse_number(text: str) -> Number:
    text = text.translate(_TYPOGRAPHY)
    if ledger := _LEDGER.fullmatch(text):
        text = f"({ledger[1]}{ledger[2]})" if ledger[2] else f"{ledger[1] or ledger[3]}0"
    match = _NUMBER.fullmatch(text)
    if not match:
        return Number(np.nan, np.nan)
    negative = match["open"] or match["late_sign"] or match["minus"] or match["sign"] == "-"

    def under(mark: str) -> float:
        parts = _DIGITS[mark].fullmatch(match["digits"])
        if not parts:
            return np.nan
        whole = re.sub(r"\D", "", parts[1])
        value = float(f"{'-' if negative else ''}0{whole}.{parts[3] or 0}{match['exponent'] or ''}")
        return value if abs(value) != np.inf else np.nan

    unit = match["suffix"] or match["before"] or match["after"] or ""
    return Number(under("."), under(","), unit.strip(), bool(match["suffix"]))


def is_number(text: str) -> bool:
    number = parse_number(text)
    return not number.is_suffixed and any(value == value for value in number[:2])


def is_among(text: str, spellings: tuple[str, ...]) -> bool:
    """Whatever its letter case and spacing, and however a number is written: -1.0 is among ("-1",)."""
    if not spellings:
        return False
    words, values = _keys(spellings)
    number = parse_number(text)
    plain = number.with_point if number.with_point == number.with_point else number.with_comma
    return loosely(text) in words or (plain in values and not number.unit)


@lru_cache(maxsize=16)
def _keys(spellings: tuple[str, ...]) -> tuple[set[str], set[float]]:
    numbers = [parse_number(text) for text in spellings if is_number(text)]
    values = {number.with_point for number in numbers if number.with_point == number.with_point}
    return set(map(loosely, spellings)), values


def plain_numbers(cells: pa.Array, decimal: str | None) -> tuple[np.ndarray, str | None] | None:
    """Unadorned numbers in one cast, with the mark that they prove. None if they need a closer look."""
    first = cells[0].as_py() if len(cells) else None
    if first and decimal != "," and _POINTED.fullmatch(first):
        return _cast(cells, ".")
    head = set(head_of(cells, 24)).difference(("", *_COMMON_GAPS))
    if not head:
        return None
    mark = None
    if not all(map(_WHOLE.fullmatch, head)):
        mark = "," if any("," in text for text in head) else "."
        proven = decimal or any(mark in text and not _TWO_WAYS.fullmatch(text) for text in head)
        has_mark = any(mark in text for text in head)
        if not (proven and has_mark and decimal in (None, mark) and all(map(_PLAIN[mark].fullmatch, head))):
            return None
    return _cast(cells, mark)


def _cast(cells: pa.Array, mark: str | None) -> tuple[np.ndarray, str | None] | None:
    if mark == ",":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    for has_gaps in (False, True):
        if has_gaps:
            cells = pc.if_else(pc.is_in(cells, pa.array(_COMMON_GAPS)), None, cells)
        try:
            numbers = pc.call_function("cast", [cells], _TO_FLOAT if mark else _TO_WHOLE).to_numpy(
                zero_copy_only=False
            )
        except pa.ArrowInvalid:
            continue
        return None if mark and np.count_nonzero(np.isinf(numbers)) else (numbers, mark)
    return None
