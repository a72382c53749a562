"""Where the data is among a sheet's rows: below titles and the header, above totals and notes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from lego_core.data.answers import OTHER, code_of
from lego_core.data.cells import GAPS, as_texts, head_of, tidy
from lego_core.data.columns import Column
from lego_core.data.dates import is_date
from lego_core.data.numbers import is_number, parse_number
from lego_core.data.options import ReadOptions
from lego_core.data.table import Table, counted, quoted, unique_names
from lego_core.errors import LegoError

HEAD_ROWS = 60
Row = tuple[int, Sequence[str]]  # a line number and its cells
_SUMMARY = re.compile(
    r"(grand |overall )?(totals?|totale?s?|totaal|sum|summe|suma|somme|gesamt\w*|insgesamt|all|mean|average|"
    r"mittelwert|count|n|%|percent|share|min|max|median|sd)( \(?\w+\)?)?:?",
    re.IGNORECASE,
)


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _is_datum(text: str) -> bool:
    number = parse_number(text)
    return (
        (is_number(text) and not number.unit.isalpha())
        or is_date(text)
        or (len(text) > 1 and code_of(text) != OTHER)
    )


def find_header(source: str, head: list[Row], stated: int | None) -> tuple[int, Sequence[str]]:
    """The header's line and its cells. Without a header, the line before the data and no cells."""
    rows = [(line, cells) for line, cells in head if _filled(cells)]
    if not rows:
        raise LegoError(f"{source} is empty: it has no rows. Export the table again.")
    if stated == 0:
        return 0, []
    if stated:
        if header := dict(rows).get(stated):
            return stated, header
        raise LegoError(
            f"Line {stated} of {source} is empty, so it cannot be the header. Give another (--header-row)."
        )
    rows = [row for row in rows if not re.match(r"#(\s+\S|#)", row[1][0]) or _filled(row[1]) > 2] or rows
    # A title fills few cells, and a header about as many as the fullest data rows.
    sizes = sorted(_filled(cells) for _, cells in rows)
    full = sizes[len(sizes) * 3 // 4]
    at = next(at for at, (_, cells) in enumerate(rows) if _filled(cells) >= min(full, max(2, 0.7 * full)))
    line, cells = rows[at]
    following = [row[1] for row in rows[at + 1 : at + 6]]
    if _is_data(cells):
        named_above = at > 0 and _filled(rows[at - 1][1]) > 1 and not _is_data(rows[at - 1][1])
        return rows[at - 1] if named_above else (0 if at == 0 else rows[at - 1][0], [])
    repeats = Counter(filter(None, cells)).most_common(1)[0][1] > 1
    if (
        following
        and (repeats or _filled(cells) < _filled(following[0]))
        and _is_all_names(following[0], following[1:])
    ):
        return rows[at + 1]  # the first row only groups the columns
    return line, cells


def _is_all_names(cells: Sequence[str], below: list[Sequence[str]]) -> bool:
    names = [cell.strip() for cell in cells if cell.strip()]
    data_below = sum(_is_datum(cell.strip()) for cell in below[0][:200]) if below else 0
    return data_below > 1 and len(set(names)) == len(names) and not any(map(_is_datum, names[:200]))


def _is_data(cells: Sequence[str]) -> bool:
    """Names can be numbers too, such as years, label codes or 0, 1, 2, but then they are whole and all differ."""
    texts = [cell.strip() for cell in cells if cell.strip()]
    data = [text for text in texts[:100] + texts[100:][-100:] if _is_datum(text)]
    if 2 * len(data) < min(len(texts), 200) or not data:
        return False
    numbering = len(data) > 2 and data == [str(number) for number in range(len(data))]
    distinct = len(set(data)) == len(data)
    return not numbering and not (
        distinct and all(text.isdecimal() or is_date(text) for text in data) and len(data) > 2
    )


def name_columns(header: Sequence[str], width: int, notices: list[str]) -> list[str]:
    names = [" ".join(tidy(name).split()) for name in header[:width]]
    if not header:
        notices.append("There is no header row, so the columns were numbered.")
    return unique_names(names + [""] * (width - len(names)), notices)


def is_note(cells: Sequence[str]) -> bool:
    """A lone piece of text where a row should be."""
    texts = [cell.strip() for cell in cells if cell.strip()]
    return len(texts) == 1 and bool(cells[0].strip()) and not _is_datum(texts[0])


def keep_rows(table: Table, kept: np.ndarray) -> Table:
    """`kept` holds positions."""
    columns = {name: cells.take(kept) for name, cells in table.columns.items()}
    return replace(table, columns=columns, lines=table.lines[kept])


def _without(table: Table, rows: Sequence[int] | np.ndarray, what: str = "") -> Table:
    if not len(rows):
        return table
    if what:
        where = f"{table.line_word or 'row'} {table.lines[rows[0]]} of {table.source}"
        table.notices.append(
            f"Left out: {counted(len(rows), what)}, {'at' if len(rows) == 1 else 'from'} {where}."
        )
    return keep_rows(table, np.delete(np.arange(len(table.lines)), rows))


def _rows_reading(table: Table, texts: Sequence[str]) -> np.ndarray:
    rows = np.arange(len(table.lines))
    for cells, text in zip(table.columns.values(), texts, strict=True):
        found = pc.utf8_trim_whitespace(as_texts(cells if len(rows) == len(cells) else cells.take(rows)))
        rows = rows[np.asarray(pc.equal(found.fill_null(""), text))]
        if not len(rows):
            break
    return rows


def _row(table: Table, row: int) -> list[str]:
    return [head_of(cells[row : row + 1], 1)[0] for cells in table.columns.values()]


def trim(table: Table, header: Sequence[str], options: ReadOptions) -> Table:
    """Drop what is not data: empty rows and nameless empty columns quietly, anything else with a notice."""
    padded = [*(name.strip() for name in header), *[""] * len(table.columns)][: len(table.columns)]
    table = _without(table, _rows_reading(table, [""] * len(padded)))
    if header:
        table = _without(table, _rows_reading(table, padded), "repeated header row")
    for (name, cells), title in zip(list(table.columns.items()), padded, strict=True):
        if not title and not "".join(head_of(cells, 5)) and not "".join(head_of(cells, len(cells))):
            del table.columns[name]
    end = len(table.lines)
    while len(table.columns) > 2 and end > max(1, len(table.lines) - 20) and _is_footnote(table, end - 1):
        end -= 1
    table = _without(table, range(end, len(table.lines)), "note")
    if header:
        table = _without(table, _explaining_rows(table), "explanatory row")
    return without_totals(table, options)


def _is_footnote(table: Table, row: int) -> bool:
    first, *others = table.columns.values()
    if any(head_of(cells[row : row + 1], 1)[0] for cells in others):
        return False
    text, above = head_of(first[row : row + 1], 1)[0], head_of(first, min(row, 20))
    return is_note([text]) and (_is_datum(above[0]) or len(text.split()) > max(len(a.split()) for a in above))


def _explaining_rows(table: Table) -> range:
    """Units or the questions' wording, below the header: text above every column of numbers."""
    columns = list(table.columns.values())
    heads = [head_of(cells, 8) for cells in columns[:15] + columns[15:][-15:]]
    for count in (2, 1):
        below = [[text for text in head[count:] if text] for head in heads]
        numeric = [
            head
            for head, texts in zip(heads, below, strict=True)
            if len(texts) > 1 and all(map(_is_datum, texts))
        ]
        for row in range(count):
            texts = [head[row] for head in numeric]
            words = [text for text in texts if text and (text == "-" or text.casefold() not in GAPS)]
            alone = len(words) == sum(1 for head in heads if head[row:] and head[row])
            if any(map(_is_datum, texts)) or not words or (len(words) < 2 and not alone) or len(numeric) < 2:
                break
        else:
            return range(count)
    return range(0)


def without_totals(table: Table, options: ReadOptions) -> Table:
    """A closing row counts as totals only if its numbers bear that out."""
    rows = end = len(table.lines)
    leading = [cells for cells in list(table.columns.values())[:3] if not isinstance(cells, np.ndarray)]

    def is_titled(row: int) -> bool:
        return any(
            _SUMMARY.fullmatch(text := head_of(cells[row : row + 1], 1)[0])
            and text not in head_of(cells, min(row, 500))
            for cells in leading
        )

    while end > max(2, rows - 6) and is_titled(end - 1):
        end -= 1
    titled = end < rows
    if not titled and (rows < 4 or not _ends_in_counts(table)):
        return table
    end -= not titled
    sums = means = filled = 0
    for name in table.columns:
        typed = Column(table, name, options).typed
        if isinstance(values := typed.values, np.ndarray) and typed.kind == "numeric":
            above, below = values[:end][~np.isnan(values[:end])].astype(float), values[end:]
            if len(above) > 1 and np.ptp(above) and not np.isnan(below).all():
                filled += 1
                sums += np.isclose(below, above.sum()).any() and above.sum() not in above
                means += np.isclose(below, above.mean(), atol=0.005).any() and not np.isin(below, above).all()
    if (
        titled and (sums or 2 * means > filled or (not filled and _filled(_row(table, end)) == 1))
    ) or sums >= 2:
        return _without(table, range(end, rows), "totals row")
    return table


def _ends_in_counts(table: Table) -> bool:
    """Whether columns of zeros and ones end in something larger."""
    columns = list(table.columns.values())
    for cells in columns[:10] + columns[10:][-10:]:
        last = head_of(cells[-1:], 1)[0]
        if last.isdecimal() and last not in ("0", "1") and set(head_of(cells[:-1], 30)) <= {"0", "1", ""}:
            return True
    return False


def announce_skipped(source: str, head: list[Row], line: int, notices: list[str]) -> None:
    skipped = [cells for number, cells in head if number < line and _filled(cells)]
    if skipped:
        first = next(cell for cell in skipped[0] if cell.strip())
        notices.append(
            f"Skipped {counted(len(skipped), 'line')} above the table in {source}, from {quoted(first)}."
        )
