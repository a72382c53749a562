"""What passes between the stages: grids from the readers, and tables of named columns."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.internals import create_dataframe_from_blocks

from lego_core.data.notices import Notice
from lego_core.errors import LegoError
from lego_core.text.phrases import listed, quoted

# Floats, int8 zeros and ones, datetimes, or categories of text.
type Values = np.ndarray | pd.Categorical
# Text whose kind is still to be worked out, or values whose kind the format states.
type Cells = pa.Array | Values
type Row = tuple[int, Sequence[str]]  # a line number and its cells
HEAD_ROWS = 60


class Body(NamedTuple):
    """A grid's rows below its header, blank ones included."""

    columns: Sequence[Cells]
    lines: np.ndarray
    short: Sequence[Row] = ()  # rows with too few cells, which were filled up with blanks
    ends_blank: bool = False  # other rows do write their last blank


@dataclass
class Grid:
    """A CSV file or a sheet, whose header is still to be found."""

    source: str
    head: list[Row]
    body: Callable[[int, int], Body]  # from this line on, with so many columns
    understood: dict[str, Any]
    line_word: str = "line"
    missing: tuple[str, ...] = ()
    may_have_row_names: bool = False  # in a first column without a heading, as R writes them
    notices: list[Notice] = field(default_factory=list)


@dataclass
class Table:
    source: str  # the file's name
    columns: dict[str, Cells]
    lines: np.ndarray  # where each row is in the file, counted from 1
    line_word: str = "line"  # "sheet row" in a workbook; empty where rows have no other number
    labels: tuple[str, ...] = ()  # those that the file itself names
    sparse: bool = False  # a column that the file never mentions is all zeros
    typed: bool = False  # the format states each column's type
    strict: bool = False  # the format has no room for totals or blanks: a missing value is marked as such
    missing: tuple[str, ...] = ()  # texts that the file's dialect shows to be missing, even among categories
    key: str = ""  # the column by which its labels were matched
    test_rows: np.ndarray | None = None
    test_part: Table | None = None  # where the test rows came from
    label_part: Table | None = None  # where the labels came from, if from another file
    notices: list[Notice] = field(default_factory=list)
    understood: dict[str, Any] = field(default_factory=dict)  # the format, and options that were worked out
    numbers: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # from 1, below the file's header

    def __post_init__(self) -> None:
        if not len(self.numbers):
            self.numbers = np.arange(len(self.lines)) + 1

    def find(self, wanted: Sequence[str]) -> list[str]:
        """Columns by their names as typed, in any letter case and spacing, or as a range FIRST..LAST."""
        names = list(self.columns)
        loose = {loosely(name): name for name in reversed(names)} if wanted else {}

        def one(name: str) -> str:
            if found := name if name in self.columns else loose.get(loosely(name)):
                return found
            close = difflib.get_close_matches(name, names[:2000], 1)
            hint = f"Did you mean {quoted(close[0])}?" if close else f"Choose among {listed(names, 20)}."
            raise LegoError(f"{self.source} has no column {quoted(name)}. {hint}")

        found: list[str] = []
        for name in wanted:
            if ".." in name and loosely(name) not in loose:
                first, last = sorted(names.index(one(end)) for end in name.split("..", 1))
                found += names[first : last + 1]
            else:
                found.append(one(name))
        return list(dict.fromkeys(found))

    def take(self, rows: np.ndarray) -> Table:
        """The rows at these positions."""
        columns = {name: cells.take(rows) for name, cells in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[rows], numbers=self.numbers[rows])

    def place(self, row: int, column: str = "") -> str:
        """Where a cell is, in words that lead the user to it."""
        if self.test_part and self.test_rows is not None and self.test_rows[row]:
            return self.test_part.place(int(self.test_rows[:row].sum()), column)
        if (part := self.label_part) and column in part.columns:
            return f"{part.line_word or 'row'} {part.lines[row]} of {part.source}"
        line = f" ({self.line_word} {self.lines[row]})" if self.line_word else ""
        return f"row {self.numbers[row]}{line} of {self.source}"


@lru_cache(maxsize=256)
def categories(values: tuple[str, ...]) -> pd.CategoricalDtype:
    """Shared between columns, because sparse files declare {0,1} thousands of times."""
    return pd.CategoricalDtype(pd.Index(values, dtype="str"))


def compact(numbers: np.ndarray) -> np.ndarray:
    """Zeros and ones as int8, anything else as float64, so that every format gives the same column."""
    if {0, 1}.issuperset(numbers[:8].tolist()) and ((numbers == 0) | (numbers == 1)).all():
        return numbers.astype(np.int8, copy=False)
    return numbers.astype(np.float64, copy=False)


def has_more_values(numbers: np.ndarray, than: int) -> bool:
    """Whether the first rows already show it, which spares most columns a full pass. NaN is no value."""
    return len({value for value in numbers[:8].tolist() if value == value}) > than


def as_frame(columns: dict[str, Values]) -> pd.DataFrame:
    """Built from one block for each type, which for wide tables is many times faster than from a dict."""
    values = list(columns.values())
    blocks: list[tuple[Any, np.ndarray]] = []
    alike = defaultdict[np.dtype, list[int]](list)
    for at, column in enumerate(values):
        if isinstance(column, np.ndarray):
            alike[column.dtype].append(at)
        else:
            blocks.append((column.copy(), np.array([at])))
    blocks += [(np.array([values[at] for at in places]), np.array(places)) for places in alike.values()]
    return create_dataframe_from_blocks(blocks, pd.RangeIndex(len(values[0])), pd.Index(list(columns)))


def loosely(name: str) -> str:
    """A name without the differences of letter case and spacing that people overlook."""
    return " ".join(name.casefold().split())


def unique_names(names: Iterable[str], notices: list[Notice]) -> list[str]:
    """Name the nameless, and number the repeats."""
    wanted = [name or f"column {position}" for position, name in enumerate(names, 1)]
    taken, seen, unique, repeats = set(wanted), dict[str, int](), [], []
    for name in wanted:
        if name in seen:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            taken.add(name := f"{name} ({seen[name]})")
            repeats.append(name)
        seen[name] = 2
        unique.append(name)
    if repeats:
        notices.append(Notice(f"Duplicate column names were numbered: {listed(repeats)}."))
    return unique
