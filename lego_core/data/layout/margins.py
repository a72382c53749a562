"""Rows of a sheet that are not data: empty ones, repeated headers, totals and notes."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from lego_core.data.cells import as_texts, as_words, head_of
from lego_core.data.inference.binary import NO, YES, code_of
from lego_core.data.inference.columns import Column
from lego_core.data.inference.numbers import is_number, parse_number
from lego_core.data.layout.headers import count_explaining_rows, filled, sort_of
from lego_core.data.notices import Notice, warning
from lego_core.data.options import ReadOptions
from lego_core.data.table import Body, Cells, Table
from lego_core.errors import LegoError
from lego_core.text.phrases import counted, listed

_MOST_NOTES, _MOST_TOTALS = 20, 6
_SUMMARY = re.compile(
    r"(grand |overall )?(totals?|totale?s?|totaal|sum|summe|suma|somme|gesamt\w*|insgesamt|all|mean|average|"
    r"mittelwert|count|n|%|percent|share|min|max|median|sd)( \(?\w+\)?)?:?",
    re.IGNORECASE,
)


def _drop_rows(table: Table, rows: Sequence[int] | np.ndarray, what: str = "", keep: bool = False) -> Table:
    """The table less these rows, with a warning that calls them `what`. With `keep`, only the warning."""
    if len(rows) and what:
        where = f"{'at' if len(rows) == 1 else 'from'} {table.line_word or 'row'} {table.lines[rows[0]]}"
        verdict = "Kept, but perhaps no record" if keep else "Left out"
        table.notices.append(warning(f"{verdict}: {counted(len(rows), what)}, {where} of {table.source}."))
    return table if keep or not len(rows) else table.take(np.delete(np.arange(len(table.lines)), rows))


def _rows_reading(table: Table, texts: Sequence[str]) -> np.ndarray:
    rows = np.arange(len(table.lines))
    for cells, text in zip(table.columns.values(), texts, strict=True):
        found = pc.utf8_trim_whitespace(as_texts(cells if len(rows) == len(cells) else cells.take(rows)))
        rows = rows[np.asarray(pc.equal(found.fill_null(""), text))]
        if not len(rows):
            break
    return rows


def _cell(cells: Cells, row: int) -> str:
    return head_of(cells[row : row + 1], 1)[0]


def _outer_columns(table: Table) -> list[Cells]:
    """The first and last twelve columns, which are enough to judge a row by."""
    columns = list(table.columns.values())
    return columns[:12] + columns[12:][-12:]


def trim(table: Table, header: Sequence[str], body: Body, options: ReadOptions, keep: bool) -> Table:
    """Drop what is not data: empty rows and nameless empty columns quietly, anything else with a notice.

    With `keep`, whatever could be a record stays.
    """
    padded = [*(name.strip() for name in header), *[""] * len(table.columns)][: len(table.columns)]
    whole, blank = table, _rows_reading(table, [""] * len(padded))
    table = _drop_rows(table, blank)
    _check_short_rows(table, body)
    if header:
        table = _drop_rows(table, _rows_reading(table, padded), "repeated header row")
    for (name, cells), title in zip(list(table.columns.items()), padded, strict=True):
        if not title and not "".join(head_of(cells, 5)) and not "".join(head_of(cells, len(cells))):
            del table.columns[name]
    # Below a column of figures, a remark cannot be a record.
    has_words = any("word" in map(sort_of, head_of(cells[:-1], 3)) for cells in _outer_columns(table)[:1])
    table = _drop_rows(table, _footnotes(table), "note", keep and has_words)
    if header:
        first_rows = list(zip(*(head_of(cells, 10) for cells in _outer_columns(table)), strict=True))
        table = _drop_rows(table, range(count_explaining_rows(first_rows)), "explanatory row")
    table = without_totals(table, options, keep)
    if keep and len(inner := blank[whole.numbers[blank] < table.numbers.max(initial=0)]):
        _drop_rows(whole, inner, "blank row", keep)
        whole = replace(whole, columns={name: whole.columns[name] for name in table.columns})
        return whole.take(np.union1d(table.numbers - 1, inner))
    return table


def _check_short_rows(table: Table, body: Body) -> None:
    """Refuse rows with too few cells, unless what they lack could be blank ticks, tags or remarks."""
    short, names, lines = list(body.short), list(table.columns), table.lines
    for row in range(len(lines) - 1, 0, -1) if len(names) > 2 else ():  # closing notes are short too
        line, cells = short[-1] if short else (0, ())
        if line != lines[row] or len(cells) > 1 or not _reads_as_note(cells[0], line - lines[row - 1] > 1):
            break
        short.pop()
    if not short:
        return
    line, cells = min(short, key=lambda entry: len(entry[1]))
    lacking = names[len(cells) :]
    texts = [text for name in lacking for text in as_words(table.columns[name]).texts[:20].to_pylist()]
    if body.ends_blank or any(is_number(text) or code_of(text) == NO for text in texts):
        raise LegoError(
            f"{table.source}, line {line} has {counted(len(cells), 'cell')}, but the header has "
            f"{len(names)}: {listed(lacking)} missing. The file may be cut short. "
            "Complete or delete the line."
        )
    where = f"from line {short[0][0]} of {table.source}"
    table.notices.append(Notice(f"{counted(len(short), 'short row')} filled up with blanks, {where}."))


def _reads_as_note(text: str, set_apart: bool) -> bool:
    """Whether a row's only cell is a remark on the table, and not a row with nothing ticked."""
    is_prose = len(text.split()) > 3 or ": " in text or text.startswith(("*", "#", "```"))
    return sort_of(text) == "word" and (set_apart or is_prose)


def _footnotes(table: Table) -> range:
    rows = start = len(table.lines)
    if len(table.columns) > 2:
        first, *others = table.columns.values()
        is_prose_column = any(_reads_as_note(text, False) for text in head_of(first, min(5, rows // 2)))
        for row in range(rows - 1, max(0, rows - _MOST_NOTES), -1):
            if any(_cell(cells, row) for cells in others):
                break
            set_apart = table.lines[row] - table.lines[row - 1] > 1
            if _reads_as_note(_cell(first, row), set_apart) and (set_apart or not is_prose_column):
                start = row
    return range(start, rows)


def without_totals(table: Table, options: ReadOptions, keep: bool) -> Table:
    """Closing rows count as totals only if their numbers bear that out."""
    rows = end = len(table.lines)
    leading = [cells for cells in list(table.columns.values())[:3] if not isinstance(cells, np.ndarray)]

    def is_titled(row: int) -> bool:
        titles = ((_cell(cells, row), cells) for cells in leading)
        return any(
            _SUMMARY.fullmatch(text) and text not in head_of(cells, min(row, 500)) for text, cells in titles
        )

    while end > max(2, rows - _MOST_TOTALS) and is_titled(end - 1):
        end -= 1
    titled = end < rows
    if not titled and (rows < 4 or not any(map(_ends_in_a_count, _outer_columns(table)))):
        return table
    end -= not titled
    sums = means = compared = 0
    for name, cells in table.columns.items():
        below = np.array([parse_number(text)[:2] for text in head_of(cells[end:], rows)])
        if np.isnan(below).all():
            continue
        above = _addends(Column(replace(table, columns={name: cells[:end]}), name, options))
        if len(above) > 1 and np.ptp(above):
            compared += 1
            sums += np.isclose(below, above.sum()).any() and above.sum() not in above
            means += np.isclose(below, above.mean(), atol=0.005).any() and not np.isin(below, above).any()
    is_bare = filled([_cell(cells, end) for cells in _outer_columns(table)]) == 1 and len(table.columns) > 3
    if sums >= 2 or (titled and (sums or 2 * means > compared or is_bare)):
        return _drop_rows(table, range(end, rows), "totals row", keep)
    return table


def _addends(column: Column) -> np.ndarray:
    """What a totals row would add up: the column's numbers, or a one for each yes or tick."""
    if column.typed.kind == "numeric":
        values = np.asarray(column.values, float)
        return values[~np.isnan(values)]
    ticks = np.array([code_of(text) == YES for text in column.words.texts[:20].to_pylist()], float)
    return column.words.spread(ticks, 0) if len(ticks) == len(column.words.texts) else np.empty(0)


def _ends_in_a_count(cells: Cells) -> bool:
    last = _cell(cells, len(cells) - 1)
    is_count = last.isdecimal() and sort_of(last) == "figure"
    return is_count and all(sort_of(text) in ("answer", "gap") for text in head_of(cells[:-1], 30))
