"""CSV and TSV, as spreadsheets save them in any locale."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from lego_core.data import limits
from lego_core.data.cells import in_one_piece, map_columns
from lego_core.data.notices import Notice, Remedy
from lego_core.data.options import ReadOptions
from lego_core.data.readers.files import File
from lego_core.data.table import HEAD_ROWS, Body, Grid, Row
from lego_core.errors import LegoError
from lego_core.text.phrases import counted

_ALL_QUOTED = re.compile(r'(?:"[^"\n]*+"[,;\t ]?)++\n(?:(")|.*")')  # the header, and text in the first row
_LINE = re.compile(r".*\n|.+")
BLOCK = 1 << 22  # bytes that one of Arrow's threads parses
_CHUNK_CELLS = 200_000
csv.field_size_limit(limits.MAX_UNPACKED_BYTES)


def _records(text: str, separator: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each record with its first line. With `strict`, an unclosed quote raises csv.Error(line)."""
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from (match[0] for match in _LINE.finditer(text))
        ended = True

    reader, line = csv.reader(lines(), delimiter=separator, skipinitialspace=True), 1
    for cells in reader:
        # A quote left open swallows the lines up to the next quote, or to the end.
        swallowed = reader.line_num > line and any(
            "\n" in cell and _holds_rows(cell, separator, len(cells)) for cell in cells
        )
        if strict and (ended or swallowed):
            raise csv.Error(line)
        yield line, cells
        line = reader.line_num + 1


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Whether a cell of several lines has as many separators as rows would, not counting those of prose."""
    bare = cell.count(separator) - cell.count(separator + " ")
    return bare >= max(2, width - 1) * cell.count("\n")


def _guess_separator(text: str) -> str:
    """The one that splits the longest run of lines alike, header included; then the one with most columns."""
    if stated := re.match(r'"?sep=([\t -!#-~])"?\n', text):
        return stated[1]
    sample = "".join(match[0][:100_000] for match in islice(_LINE.finditer(text), HEAD_ROWS))
    found: dict[str, tuple[int, int, int]] = {}
    present = [separator for separator in "\t;|, " if separator in sample]
    if (
        len(present) == 1
        and present != [" "]
        and '"' not in sample
        and present[0] in sample.partition("\n")[0]
    ):
        return present[0]
    for separator in present:
        sizes = [len(cells) for _, cells in _records(sample, separator) if "".join(cells).strip()]
        split = [size for size in sizes if size > 1]
        if split and (separator != " " or (not found and len(split) == len(sizes))):
            usual = Counter(split).most_common(1)[0][0]
            run = max(len(list(group)) for size, group in groupby(sizes) if size == usual)
            if run > 1 or 2 * len(split) > len(sizes):  # in a single column of text, only the odd line splits
                found[separator] = (len(split), run, usual)
    most = max((lines for lines, _, _ in found.values()), default=0)
    steady = [separator for separator, (lines, _, _) in found.items() if lines >= 0.7 * most]
    return max(steady, key=lambda separator: found[separator][1:], default=",")


def read_delimited(file: File, options: ReadOptions) -> Grid:
    text, notices = file.text, list[Notice]()
    if not file.encoding.startswith("utf"):
        advice = Remedy("if letters look wrong, save it as CSV UTF-8")
        notices.append(Notice(f"{file.name} was read as {file.encoding}.", advice))
    for match in islice(_LINE.finditer(text), HEAD_ROWS):
        if len(match[0]) >= limits.MAX_COLUMNS:
            unquoted = re.sub(r'"[^"]*"', "", match[0])
            limits.check_shape(file.name, 1, 1 + max(map(unquoted.count, options.separator or ",;\t|")))
    separator = options.separator or _guess_separator(text)
    head = list(islice(_records(text, separator), HEAD_ROWS + (options.header_row or 0)))
    head = [(line, cells) for line, cells in head if line > 1 or not text.startswith(("sep=", '"sep='))]

    def body(start: int, width: int) -> Body:
        limits.check_shape(file.name, file.line_count, width)
        lines = range(start, file.line_count + 1)
        return _even_rows(file, separator, lines, width) or _any_rows(file, separator, start, width, notices)

    # R quotes all text, so a bare NA is missing.
    quotes_text = _ALL_QUOTED.match(text)
    return Grid(
        file.name,
        list(head),
        body,
        {"format": "CSV", "separator": separator},
        missing=("NA",) if quotes_text and '"NA"' not in text else (),
        may_have_row_names=bool(quotes_text and quotes_text[1]),
        notices=notices,
    )


def _even_rows(file: File, separator: str, lines: range, width: int) -> Body | None:
    """Rows of one line and one length each, at Arrow's speed. Anything else is left to `_any_rows`."""
    text, content = file.text, file.as_utf_8
    if not lines or separator == " " or ('"' in text and separator + ' "' in text):
        return None
    skipped = max(
        (end.end() for end in islice(re.finditer(rb"\r\n?|\n", content), lines.start - 1)), default=0
    )
    names = list(map(str, range(width)))
    try:
        parsed = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(content)[skipped:]),
            pyarrow.csv.ReadOptions(column_names=names, block_size=BLOCK, use_threads=len(content) > BLOCK),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    last_line = text[text.rfind("\n", 0, -1) + 1 :]
    if len(parsed) != len(lines) or last_line.count('"') % 2:
        return None
    return Body(map_columns(in_one_piece, parsed.columns, len(lines)), np.arange(lines.start, lines.stop))


def _any_rows(file: File, separator: str, start: int, width: int, notices: list[Notice]) -> Body:
    chunks, cells, lines, short = [], list[str](), [], list[Row]()
    comments, ends_blank = 0, False
    try:
        for line, row in _records(file.text, separator, strict=True):
            if line < start:
                continue
            is_blank = not "".join(row).strip()
            if (
                not is_blank
                and len(row) != width
                and row[0].startswith(("#", "```"))
                and not "".join(row[2:])
            ):
                comments += 1
                continue
            if "".join(row[width:]).strip():
                raise LegoError(
                    f"{file.name}, line {line} has {len(row)} cells, but the header has {width}. "
                    f"Put a value that contains {separator!r} in double quotes, "
                    "or check the separator and the header row."
                )
            if len(row) < width and not is_blank:
                short.append((line, row))
            ends_blank |= not is_blank and len(row) >= width and not row[width - 1]
            cells += row[:width] + [""] * (width - len(row))
            lines.append(line)
            if len(cells) > _CHUNK_CELLS:
                chunks.append(pa.array(cells, pa.string()))
                cells = []
    except csv.Error as error:
        raise LegoError(
            f"{file.name}, line {error}: a double quote is never closed. Close it, "
            "or double it inside a value."
        ) from None
    flat = pa.concat_arrays([*chunks, pa.array(cells, pa.string())])
    columns = [flat.take(np.arange(position, len(flat), width)) for position in range(width)]
    if comments:
        notices.append(Notice(f"Skipped {counted(comments, 'comment line')} in {file.name}."))
    return Body(columns, np.array(lines, int), short, ends_blank)
