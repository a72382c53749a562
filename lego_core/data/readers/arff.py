"""ARFF, dense and sparse, as Weka takes it."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from lego_core.data import limits
from lego_core.data.cells import as_codes, in_one_piece
from lego_core.data.notices import Notice
from lego_core.data.readers.arff_header import Attribute, Header, read_header, tokens, unquote
from lego_core.data.readers.delimited import BLOCK
from lego_core.data.readers.files import File
from lego_core.data.table import Table, Values, categories, compact, unique_names
from lego_core.errors import LegoError
from lego_core.text.phrases import counted, listed, quoted

_NEEDS_TOKENS = re.compile(r"""['"%]|[^ -~\t]""")
# When Java parses, the length of a field matters only for years and names.
_DATE_FIELDS = {
    **dict(zip("yYMdDHhmsSaEZXz", "YYmdjHIMSfpazzZ", strict=True)),
    **{"yy": "y", "YY": "y", "MMM": "b", "MMMM": "B", "EEEE": "A"},
}
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$|^NaN$"


class _BadValue(Exception):
    """Its arguments are the position among the values, and what was expected there."""


def read_arff(file: File) -> Table:
    header = read_header(file.name, file.text)
    body = file.text[header.end :]
    limits.check_shape(file.name, file.line_count - header.lines, len(header.attributes))
    notices: list[Notice] = []
    names = unique_names((attribute.name for attribute in header.attributes), notices)
    columns, lines = _plain_rows(header, body, file.line_count) or _any_rows(file.name, header, body, notices)
    size = header.label_count
    labels = names[:size] if size >= 0 else names[size:]
    if abs(size) >= len(names):
        labels = []
        notices.append(
            Notice(f"The relation's -C {size} was ignored, as there are only {len(names)} columns.")
        )
    table = Table(file.name, dict(zip(names, columns, strict=True)), lines, labels=tuple(labels))
    return replace(table, typed=True, strict=True, notices=notices, understood={"format": "ARFF"})


def _plain_rows(header: Header, body: str, last_line: int) -> tuple[list[Values], np.ndarray] | None:
    """Rows that are also plain CSV, at a CSV reader's speed. Any doubt is left to `_any_rows`."""
    rows = body.lstrip("\n")
    lines = np.arange(header.lines + 1 + len(body) - len(rows), last_line + 1)
    if "%" in rows or re.search("\n\n", rows):
        texts = rows.split("\n")
        kept = [at for at, text in enumerate(texts) if text[:1] not in ("", "%")]
        rows, lines = "\n".join(texts[at] for at in kept), lines[kept]
    if any(sign in rows for sign in '{%\\"') or any(a.kind == "string" for a in header.attributes):
        return None
    if ", " in rows[:10_000] and "'" not in rows:
        rows = rows.replace(", ", ",")
    types = {
        str(position): pa.float64() if attribute.kind == "numeric" else pa.string()
        for position, attribute in enumerate(header.attributes)
    }
    try:
        parsed = csv.read_csv(
            pa.BufferReader(rows.encode()),
            csv.ReadOptions(column_names=list(types), block_size=BLOCK, use_threads=len(rows) > BLOCK),
            csv.ParseOptions(quote_char="'", double_quote=False),
            csv.ConvertOptions(
                column_types=types,
                null_values=["?"],
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
            ),
        )
        if len(parsed) != len(lines):
            return None
        columns = [
            _finish(attribute, _convert(attribute, in_one_piece(column)))
            for attribute, column in zip(header.attributes, parsed.columns, strict=True)
        ]
    except pa.ArrowInvalid, _BadValue:
        return None
    return columns, lines


def _split_rows(name: str, header: Header, body: str) -> Iterator[tuple[int, list[str], bool]]:
    """Each row's line number, its words, and whether it had a weight other than 1."""
    for number, match in enumerate(re.finditer(r".*\n|.+", body), header.lines + 1):
        line = match[0].strip()
        if _NEEDS_TOKENS.search(line):
            words = tokens(line, f"{name}, line {number}")
        else:
            words = line.replace(",", " ").replace("{", " { ").replace("}", " } ").split()
        weighted = len(words) > 3 and words[-3] == "{" and words[-1] == "}"
        if words:
            yield number, words[:-3] if weighted else words, weighted and words[-2] not in ("1", "1.0")


def _positions(
    words: list[str], attributes: list[Attribute], where: str
) -> tuple[range | list[int], list[str]]:
    """The columns that a row gives values for, and those values."""
    width = len(attributes)
    if words[0] != "{":
        if len(words) < width:
            lacking = listed([attribute.name for attribute in attributes[len(words) :]])
            raise LegoError(
                f"{where} has {counted(len(words), 'value')} instead of {width}: {lacking} missing. "
                "The file may be cut short. Complete or delete the line; write ? for a missing value."
            )
        if len(words) > width:
            raise LegoError(
                f"{where} has {len(words)} values instead of {width}. "
                "Put values with spaces or commas in quotes."
            )
        return range(width), words
    try:
        positions = list(map(int, words[1:-1:2]))
    except ValueError:
        positions = None
    if positions is None or words[-1] != "}" or len(words) % 2:
        raise LegoError(
            f"{where} is not a whole sparse row, {{index value, …}}. Complete or delete the line."
        )
    if positions and (min(positions) < 0 or max(positions) >= width or len(set(positions)) < len(positions)):
        raise LegoError(
            f"{where}: each index must be from 0 to {width - 1}, and occur once. Correct the line."
        )
    return positions, words[2:-1:2]


def _any_rows(name: str, header: Header, body: str, notices: list[Notice]) -> tuple[list[Values], np.ndarray]:
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    positions, codes, sizes, lines, weights = array("i"), array("i"), array("i"), array("i"), 0
    for number, words, weighted in _split_rows(name, header, body):
        given, values = _positions(words, header.attributes, f"{name}, line {number}")
        positions.extend(given)
        codes.extend(map(vocabulary.__getitem__, values))
        sizes.append(len(values))
        lines.append(number)
        weights += weighted
    if weights:
        notices.append(
            Notice(f"Row weights ({counted(weights, 'row')}) are not used: every row counts once.")
        )
    texts = pa.array([None if word == "?" else unquote(word) for word in vocabulary], pa.string())
    order = np.argsort(positions, kind="stable")
    rows = np.repeat(np.arange(len(lines), dtype=np.int32), sizes)[order]
    sorted_codes = pa.array(np.asarray(codes)[order])
    starts = np.searchsorted(np.asarray(positions)[order], np.arange(len(header.attributes) + 1))
    columns = []
    for attribute, start, end in zip(header.attributes, starts, starts[1:], strict=False):
        cells = texts.take(sorted_codes[start:end])
        if attribute.kind == "string":
            attribute = Attribute(
                attribute.name, "string", tuple(sorted(cells.drop_null().unique().to_pylist()))
            )
        try:
            found = _convert(attribute, cells)
        except _BadValue as error:
            at, expected = error.args
            raise LegoError(
                f"{name}, line {lines[rows[start + at]]}: "
                f"{quoted(attribute.name)} is {quoted(cells[at].as_py())}, but must be {expected}. "
                "Correct it, or write ? for a missing value."
            ) from None
        # What a sparse row omits is zero, which for a nominal attribute is the first value declared.
        column = np.zeros(len(lines), found.dtype)
        if attribute.kind in ("string", "nominal") and (attribute.kind == "string" or not attribute.values):
            column[:] = -1
        column[rows[start:end]] = found
        columns.append(_finish(attribute, column))
    return columns, np.asarray(lines)


def _convert(attribute: Attribute, cells: pa.Array) -> np.ndarray:
    """Floats, datetimes, or positions among the attribute's values."""
    if attribute.kind == "numeric":
        if cells.type == pa.string():
            _require(pc.match_substring_regex(cells, _NUMBER).fill_null(True), "a number")
            cells = cells.cast(pa.float64())
        numbers = cells.to_numpy(zero_copy_only=False)
        _require(~np.isinf(numbers), "a finite number")
        return numbers
    if attribute.kind == "date":
        return _dates(cells, attribute.values[0] if attribute.values else "")
    codes = pc.call_function("index_in", [cells], _lookup(attribute.values))
    if codes.null_count > cells.null_count:
        _require(pc.or_(codes.is_valid(), cells.is_null()), f"one of {listed(attribute.values)}")
    return as_codes(codes)


@lru_cache(maxsize=256)
def _lookup(values: tuple[str, ...]) -> pc.SetLookupOptions:
    return pc.SetLookupOptions(pa.array(values, pa.string()))


def _dates(cells: pa.Array, pattern: str) -> np.ndarray:
    """`pattern` is in Java's notation; without one, dates are in ISO 8601."""

    def translate(part: re.Match[str]) -> str:
        field = _DATE_FIELDS.get(part[0][:4]) or _DATE_FIELDS.get(part[0][0])
        return f"%{field}" if field else part[0].strip("'").replace("%", "%%")

    form = re.sub(r"'[^']*'|(.)\1*", translate, pattern) or "ISO8601"
    try:
        dates = pd.to_datetime(cells.to_pandas(), format=form, errors="coerce", utc=True)
    except ValueError, re.error:
        dates = pd.to_datetime(pd.Series([None] * len(cells)), utc=True)
    _require(dates.notna() | np.asarray(cells.is_null()), f"a date like {pattern or '2024-12-31T23:59:00'}")
    return dates.dt.tz_localize(None).to_numpy("datetime64[us]")


def _require(valid: pa.Array | np.ndarray, expected: str) -> None:
    if np.count_nonzero(flags := np.asarray(valid)) < len(flags):
        raise _BadValue(int(flags.argmin()), expected)


def _finish(attribute: Attribute, values: np.ndarray) -> Values:
    if attribute.kind in ("nominal", "string"):
        return pd.Categorical.from_codes(values, dtype=categories(attribute.values), validate=False)
    return compact(values) if attribute.kind == "numeric" else values
