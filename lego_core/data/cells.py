"""Any column's cells as text, whatever format they came from."""

import unicodedata
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lego_core.data.table import Cells

SHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV", "#WERT!")
# Missing among numbers, dates and yes/no answers. Among categories, NA or None can be a real value.
_GAPS = (
    "?",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "nat",
    "<na>",
    "null",
    "none",
    "missing",
    "\\n",
    "-",
    "--",
    "–",
    "—",
    ".",
)
GAPS = frozenset(word.casefold() for word in (*_GAPS, *SHEET_ERRORS))
_ROWS_FOR_THREADS = 10_000


class Words(NamedTuple):
    """A column as its distinct texts, and each row's position among them: -1 for a blank."""

    texts: pa.Array
    codes: np.ndarray

    def counts(self) -> np.ndarray:
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def spread(self, values: np.ndarray, blank: Any) -> np.ndarray:
        """One value for each distinct text, as one for each row."""
        return np.append(values, np.array([blank], values.dtype)).take(self.codes)

    def first_row(self, position: int) -> int:
        return int((self.codes == position).argmax())


def tidy(text: str) -> str:
    """Without the differences that cannot be seen: outer spaces, and accents stored apart from letters."""
    return unicodedata.normalize("NFC", text.strip().strip("\ufeff\u200b"))


def number_as_text(number: float) -> str:
    if number.is_integer() and abs(number) < 1e18:
        return str(int(number))
    text = repr(number)
    # One more zero, or 1.234 would look like a thousand and more.
    return text + "0" if text[-4:-3] == "." and "e" not in text and abs(number) >= 1 else text


def as_texts(cells: Cells) -> pa.Array:
    if isinstance(cells, pa.Array):
        return cells
    codes, distinct = pd.factorize(cells)
    if distinct.dtype.kind == "f":
        texts = list(map(number_as_text, distinct.tolist()))
    else:
        texts = [str(value) for value in pd.Index(distinct)]
    return pa.array(texts, pa.string()).take(pa.array(codes, mask=codes < 0))


def head_of(cells: Cells, rows: int) -> list[str]:
    return [(text or "").strip() for text in as_texts(cells[:rows]).to_pylist()]


def as_codes(positions: pa.Array) -> np.ndarray:
    return (positions.fill_null(-1) if positions.null_count else positions).to_numpy()


def in_one_piece(column: pa.ChunkedArray) -> pa.Array:
    """Arrow's own method copies even a single chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def map_columns[Made](work: Callable[[Any], Made], columns: Iterable[Any], rows: int) -> list[Made]:
    """On all cores if the columns are long enough for Arrow's share of the work to outweigh Python's."""
    if rows < _ROWS_FOR_THREADS:
        return list(map(work, columns))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, columns))


def as_words(cells: Cells) -> Words:
    encoded = as_texts(cells).dictionary_encode()
    words = Words(encoded.dictionary, as_codes(encoded.indices))
    untidy = pc.match_substring_regex(words.texts, r"^$|^\s|\s$|[^[:ascii:]]")
    if isinstance(cells, pd.Categorical) or not pc.any(untidy).as_py():
        return words
    tidied = pa.array(
        [tidy(text) or None for text in words.texts.to_pylist()], pa.string()
    ).dictionary_encode()
    return Words(tidied.dictionary, words.spread(as_codes(tidied.indices), -1))
