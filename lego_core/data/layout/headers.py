"""Which of a sheet's first rows names the columns, and which merely explain them."""

import operator
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

from lego_core.data.cells import GAPS, tidy
from lego_core.data.inference.binary import OTHER, code_of
from lego_core.data.inference.dates import is_date
from lego_core.data.inference.numbers import is_number, parse_number
from lego_core.data.notices import Notice, ReadError, Remedy
from lego_core.data.table import Row, unique_names
from lego_core.errors import LegoError
from lego_core.text.phrases import counted, quoted

_NO_NAMES = ("", "Response", "Open-Ended Response")  # what SurveyMonkey writes below a question
_PLAIN_FIGURE = re.compile(r"-?(\d+\.\d*[1-9]\d*|[2-9]|[1-9]\d{1,14})")


def filled(cells: Sequence[str]) -> int:
    return len(cells) - list(map(str.strip, cells)).count("")


@lru_cache(maxsize=1024)
def sort_of(text: str) -> str:
    """What a cell holds: a gap, an answer (yes, 1), a figure (a number or a date) or a word."""
    if not text or text.casefold() in GAPS:
        return "gap"
    if _PLAIN_FIGURE.fullmatch(text):
        return "figure"
    if code_of(text) != OTHER:
        return "answer"
    return (
        "figure" if (is_number(text) and not parse_number(text).unit.isalpha()) or is_date(text) else "word"
    )


def _unlike_and_alike(cells: Sequence[str], below: Sequence[Sequence[str]]) -> tuple[int, int]:
    """In columns of figures or answers: how many of a row's cells are unlike those below, and alike."""
    unlike = alike = 0
    for at in sorted({*range(len(cells))[:12], *range(len(cells))[-12:]}):
        own = sort_of(text := cells[at].strip())
        sorts = [sort for row in below[:8] if at < len(row) and (sort := sort_of(row[at].strip())) != "gap"]
        if own == "gap" or 2 * sorts.count("word") >= len(sorts):
            continue
        is_odd = own == "word" or (own == "figure" and set(sorts) == {"answer"})
        is_odd |= own == "answer" and text.isalpha() and "answer" not in sorts
        unlike, alike = unlike + is_odd, alike + (not is_odd)
    return unlike, alike


def _is_data(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a row is data, not a header. Numbers such as years are names above yes/no cells."""
    unlike, alike = _unlike_and_alike(cells, below)
    if unlike or not alike:
        return False
    is_numbering = len(cells) > 2 and list(cells) == list(map(str, range(len(cells))))
    names_follow = len(below) > 1 and _unlike_and_alike(below[0], below[1:])[0] > 1
    return not (is_numbering or names_follow)


def find_header(source: str, head: Sequence[Row], stated: int | None, notices: list[Notice]) -> Row:
    """The header's last line and its names. Without a header, the line before the data and no names."""
    rows = [(line, cells) for line, cells in head if any(map(str.strip, cells))]
    if not rows:
        raise LegoError(f"{source} is empty: it has no rows. Export the table again.")
    if stated and stated not in dict(rows):
        raise ReadError(
            f"Line {stated} of {source} is empty, so it cannot be the header.",
            Remedy("give another", "header_row"),
        )
    line, header = _guess_header(rows)
    # Stating the line that was guessed, as stored settings do, must give the same names.
    if stated is not None and not (stated == line and header):
        line, header = stated, dict(rows).get(stated, [])
    skipped = [cells for number, cells in rows if number < line + (not header)]
    if header and list(header) != list(dict(rows)[line]):
        notices.append(Notice(f"The column names of {source} were put together from two rows."))
        skipped = skipped[:-1]
    if skipped:
        first = next(cell for cell in skipped[0] if cell.strip())
        notices.append(
            Notice(f"Skipped {counted(len(skipped), 'title line')} of {source}, from {quoted(first)}.")
        )
    return line, header


def _guess_header(rows: list[Row]) -> Row:
    rows = [row for row in rows if not re.match(r"#(\s+\S|#)", row[1][0]) or filled(row[1]) > 2] or rows
    table = [cells for _, cells in rows]
    # A title fills few cells, and a header about as many as the fuller data rows.
    full = sorted(map(filled, table))[len(table) * 3 // 4]
    at = next(at for at, cells in enumerate(table) if filled(cells) >= min(full, max(2, 0.7 * full)))
    if _is_data(table[at], table[at + 1 :]):
        if not (at and filled(table[at - 1]) > 1 and not _unlike_and_alike(table[at - 1], table[at:])[1]):
            return rows[at - 1][0] if at else 0, []
        at -= 1
    elif at and _asks_questions(table[at - 1], table[at]):
        at -= 1
    header = table[at]
    while at + 2 < len(table) and _completes(header, table[at + 1], table[at + 2 :]):
        at += 1
        header = [
            upper if lower.strip() in _NO_NAMES else lower.strip()
            for upper, lower in zip_longest(header, table[at], fillvalue="")
        ]
    return rows[at][0], header


def _asks_questions(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether a sparse row is no title, because it has the names that the row below leaves open."""
    left_open = [
        b.strip() for a, b in zip(upper, lower, strict=False) if a.strip() and b.strip() in _NO_NAMES
    ]
    return filled(upper) > 1 and (any(left_open) or len(left_open) > 1)


def _completes(upper: Sequence[str], lower: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether the upper row only groups the columns, and the lower one names them."""
    names = [name for name in upper if name.strip()]
    fills_gaps = any(b.strip() and not a.strip() for a, b in zip_longest(upper, lower, fillvalue=""))
    has_data_below = any(sort_of(cell.strip()) in ("figure", "answer") for cell in below[0][:50])
    is_words = all(sort_of(cell.strip()) in ("word", "gap") or cell.strip().isalpha() for cell in lower[:50])
    has_data_below |= any(cell.strip() in _NO_NAMES[1:] for cell in lower)
    are_groups = fills_gaps or (len(set(names)) < len(names) and filled(lower) == len(names))
    return are_groups and has_data_below and is_words and operator.ge(*_unlike_and_alike(lower, below))


def count_explaining_rows(rows: Sequence[Sequence[str]]) -> int:
    """Units or the questions' wording, between the header and the data."""

    def explains(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
        if any(cell and cell in column for cell, *column in zip(cells, *below, strict=True)):
            return False
        unlike, alike = _unlike_and_alike(cells, below)
        only_units = unlike + cells.count("-") == filled(cells) and (unlike > 0 or filled(cells) > 2)
        return not alike and (unlike > 1 or only_units)

    return next(
        (n for n in (2, 1) if len(rows) > n + 1 and all(explains(row, rows[n:]) for row in rows[:n])), 0
    )


def name_columns(header: Sequence[str], width: int, notices: list[Notice]) -> list[str]:
    names = [" ".join(tidy(name).split()) for name in header[:width]]
    if not header:
        notices.append(Notice("There is no header row, so the columns were numbered."))
    return unique_names(names + [""] * (width - len(names)), notices)
