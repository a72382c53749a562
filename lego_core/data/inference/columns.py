"""One column's kind and values, or the reason why they cannot be told."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lego_core.data.cells import GAPS, SHEET_ERRORS, Words, as_codes, as_words, head_of
from lego_core.data.frames import Kind
from lego_core.data.inference import dates, numbers
from lego_core.data.notices import Notice, Remedy
from lego_core.data.options import ReadOptions
from lego_core.data.table import Cells, Table, Values, compact
from lego_core.text.phrases import counted, listed, quoted

_SAMPLE = 200
_FEW = 12
_SERIES = 5  # different numbers with one suffix; fewer may be names, such as 1A and 2A
_DAYS = (40_000, 48_000)  # how a spreadsheet counts the dates from 2009 to 2031
_BAND = re.compile(
    r"[<>≤≥]=? ?\d+|\d+ ?(\+|or more|or less)|\d+ ?(-|–|to) ?\d+|(over|under|more than) \d+"
    r"|\d+ ?[-–=:(] ?[^\W\d]{2}.*",  # the worded end of a scale
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?")
_WRITTEN = {
    ".": "with a decimal point",
    ",": "with a decimal comma",
    "dmy": "day first",
    "mdy": "month first",
}
_SPELLED = {".": "point", ",": "comma", "dmy": "dmy", "mdy": "mdy"}


@dataclass
class Typed:
    kind: Kind
    values: Values | None = None  # None for categories, which are only built if the column is used
    proves: str | None = None  # the decimal mark or date order that its values leave no doubt about
    undecided: bool = False  # it could be read both ways
    unit: str = ""
    problem: Notice | None = None
    note: str = ""
    remedy: Remedy | None = None  # goes with the note


class Column:
    def __init__(self, table: Table, name: str, options: ReadOptions, kind: Kind | None = None) -> None:
        """`kind` overrules what the cells suggest."""
        self.table, self.name, self.options, self.wanted = table, name, options, kind
        self.cells: Cells = table.columns[name]
        self.typed = self._work_out_type()

    @cached_property
    def words(self) -> Words:
        return as_words(self.cells)

    def _work_out_type(self) -> Typed:
        cells, wanted, missing = self.cells, self.wanted, self.options.missing
        if wanted == "nominal" or (wanted is None and isinstance(cells, pd.Categorical)):
            return Typed("nominal")
        if wanted == "date":
            found = Column(self.table, self.name, self.options).typed
            if found.kind == "numeric" and not found.problem:
                counted_days = dates.from_numbers(np.asarray(found.values, float))
                if counted_days is not None:
                    return Typed("date", counted_days)
        if isinstance(cells, np.ndarray):
            kind: Kind = "date" if cells.dtype.kind == "M" else "numeric"
            if wanted in (None, kind):
                return Typed(kind, cells) if kind == "date" else self._checked(Typed(kind, cells))
        elif isinstance(cells, pa.Array):
            if wanted != "date" and (plain := numbers.plain_numbers(cells, self.options.decimal)):
                return self._checked(Typed("numeric", *plain))
            if wanted != "numeric" and not missing and _ISO.fullmatch("".join(head_of(cells, 1))):
                with suppress(pa.ArrowInvalid):
                    return Typed("date", cells.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False))
        if wanted != "date" and (hours := self._hours()):
            return hours
        kind = wanted or self._apparent_kind()
        return Typed(kind) if kind == "nominal" else self._parse(kind)

    @cached_property
    def values(self) -> Values:
        if self.typed.values is not None:
            return self.typed.values
        if isinstance(self.cells, pd.Categorical):
            gone = self._declared_missing(self.cells.categories)
            return self.cells.remove_categories(gone) if gone else self.cells
        texts = self.words.texts
        gaps = pa.array(["?", *SHEET_ERRORS, *self._declared_missing(texts), *self.table.missing])
        kept = texts.filter(pc.invert(pc.is_in(texts, gaps))).sort()
        places = as_codes(pc.index_in(texts, kept)).astype(np.min_scalar_type(-len(kept) - 1))
        codes = self.words.spread(places, -1)
        return pd.Categorical.from_codes(codes, pd.Index(pd.array(kept, dtype="str")), validate=False)

    def is_gap(self, text: str) -> bool:
        return text.casefold() in GAPS or numbers.is_among(text, self.options.missing)

    def _declared_missing(self, texts: Iterable[object]) -> list[str]:
        missing = self.options.missing
        return [text for text in map(str, texts) if numbers.is_among(text, missing)] if missing else []

    def holds(self, position: int) -> str:
        """The start of a message about one of its distinct texts."""
        text = self.words.texts[position].as_py()
        place = self.table.place(self.words.first_row(position), self.name)
        return f"Column {quoted(self.name)} holds {quoted(text)} in {place}"

    def _checked(self, typed: Typed) -> Typed:
        values = np.asarray(typed.values)
        if self.options.missing:
            gaps = [numbers.parse_number(text).with_point for text in self.options.missing]
            if (declared := np.isin(values, gaps)).any():
                codes = listed([f"{code:g}" for code in np.unique(values[declared])])
                typed.note = typed.note or f"{codes} read as missing ({counted(int(declared.sum()), 'cell')})"
                values = np.where(declared, np.nan, values)
        if values.dtype.kind == "f" and np.count_nonzero(endless := np.isinf(values)):
            place = self.table.place(int(endless.argmax()))
            typed.problem = Notice(
                f"Column {quoted(self.name)} is infinite in {place}. Give a number, or leave it empty."
            )
        may_be_days = len(values) > 5 and values.item(0) > _DAYS[0] and not typed.note
        if may_be_days and _DAYS[0] < values.min() <= values.max() < _DAYS[1]:
            typed.note = "these could be a spreadsheet's dates"
            typed.remedy = Remedy("if so, make it a date column", "dates")
        typed.values = compact(values)
        return typed

    def _hours(self) -> Typed | None:
        """Times of day, so that they can be compared."""
        hours = []
        for text in map(str, self.words.texts):
            hours.append(np.nan if self.is_gap(text) else dates.as_hours(text))
            if hours[-1] is None:
                return None
        found = np.array(hours, float)
        if np.isnan(found).all():
            return None
        return Typed("numeric", self.words.spread(found, np.nan), note="times read as hours (9:30 is 9.5)")

    def _apparent_kind(self) -> Kind:
        """What most of its cells look like."""
        texts = self.words.texts[:_SAMPLE].to_pylist()
        if not any(map(_DIGIT.search, texts)):
            return "nominal"
        sample = zip(texts, self.words.counts(), strict=False)
        filled = {text: count for text, count in sample if not self.is_gap(text)}
        if 2 * sum(count for text, count in filled.items() if dates.is_date(text)) > sum(filled.values()):
            return "date"
        parsed = map(numbers.parse_number, filled)
        suffixes = Counter(number.unit for number in parsed if number.is_suffixed)
        if (alike := max(suffixes.values(), default=0)) >= _SERIES and alike > 0.75 * len(filled):
            return "numeric"
        numeric = {text: numbers.parse_number(text).unit for text in filled if numbers.is_number(text)}
        others = [text for text in filled if text not in numeric]
        if 2 * sum(filled[text] for text in numeric) <= sum(filled.values()):
            return "nominal"
        are_codes = all(map(str.isdecimal, numeric)) and any(re.match(r"0\d\d", text) for text in numeric)
        are_bands = len(filled) <= _FEW and others and all(map(_BAND.fullmatch, others))
        worded = {unit for unit in numeric.values() if unit.isalpha()}
        are_phrases = len(worded) > 1 and (len(worded) > 3 or all(len(unit) > 2 for unit in worded))
        return "nominal" if are_codes or are_bands or are_phrases else "numeric"

    def _parse(self, kind: Kind) -> Typed:
        """Read it under each convention, and keep the one that fits."""
        texts = self.words.texts.to_pylist()
        gaps = np.array([self.is_gap(text) for text in texts], bool)
        units: list[str] = []
        if kind == "date":
            readings = {order: dates.parse_dates(texts, order) for order in dates.ORDERS}
            chosen, option, blank = self.options.date_order, "date_order", None
        else:
            parsed = list(map(numbers.parse_number, texts))
            readings = {
                mark: np.array([p[side] for p in parsed], float) for side, mark in enumerate(numbers.MARKS)
            }
            chosen, option, blank = self.options.decimal, "decimal", np.nan
            units = [number.unit for number in parsed]
            # Where most values lack it, a suffix is a slip, as in 1O.
            is_suffixed = np.array([number.is_suffixed for number in parsed], bool) & ~gaps
            for values in readings.values() if 2 * is_suffixed.sum() <= (~gaps).sum() else ():
                values[is_suffixed] = np.nan
        fails = {name: np.isnan(values) & ~gaps for name, values in readings.items()}
        best = chosen or min(fails, key=lambda name: fails[name].sum())
        (other,) = set(readings) - {best}
        values = np.where(gaps, np.array(blank, readings[best].dtype), readings[best])
        typed = Typed(kind, self.words.spread(values, blank))
        differing = (readings[other] != values) & ~gaps
        if fails[best].any():
            at = int(fails[best].argmax())
            why = "" if fails[other][at] else f" written {_WRITTEN[best]}"
            typed.problem = Notice(
                f"{self.holds(at)}, which is not a {'date' if kind == 'date' else 'number'}{why}.",
                Remedy("correct it"),
                *([Remedy(f"read it {_WRITTEN[other]}", option, _SPELLED[other])] if why and chosen else []),
                Remedy("declare it missing", "missing"),
                Remedy("make the column nominal", "nominal"),
                Remedy("set it aside", "ignore"),
            )
        elif fails[other].any():
            typed.proves = best
        elif differing.any() and not chosen:
            at = int(differing.argmax())
            ways = (
                Remedy(f"read it as {_shown(readings[way][at])}", option, _SPELLED[way]) for way in readings
            )
            typed.undecided = True
            typed.problem = Notice(f"{self.holds(at)}, which can be read two ways.", *ways)
        if gaps.any():
            spellings = listed([text for text, gap in zip(texts, gaps, strict=True) if gap])
            typed.note = f"{spellings} read as missing ({counted(self.words.counts()[gaps].sum(), 'cell')})"
        if kind == "date":
            return typed
        self._check_units(typed, {unit: at for at, unit in enumerate(units) if not gaps[at]})
        return self._checked(typed)

    def _check_units(self, typed: Typed, units: dict[str, int]) -> None:
        named = [unit for unit in units if unit]
        # A bare 0.5 beside 50% could mean either, whereas a bare 12 beside €15 means euros.
        if len(named) > 1 or ("%" in units and "" in units):
            typed.problem = typed.problem or Notice(
                f"{self.holds(units[named[-1]])}, but its other values have another unit.",
                Remedy("write them all in one unit"),
                Remedy("make the column nominal", "nominal"),
            )
        elif named:
            typed.unit = named[0]
            typed.note = "; ".join(
                filter(None, (f"numbers read without their {quoted(named[0])}", typed.note))
            )


def _shown(value: np.generic) -> str:
    return f"{value:.12g}" if isinstance(value, np.floating) else str(value)[:10]
