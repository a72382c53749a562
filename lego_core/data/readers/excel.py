"""Excel workbooks."""

import io
import re
import warnings
from datetime import date, time
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from lego_core.data import limits
from lego_core.data.cells import number_as_text
from lego_core.data.notices import Notice, ReadError, Remedy, warning
from lego_core.data.options import ReadOptions
from lego_core.data.readers.files import File, open_zip
from lego_core.data.table import HEAD_ROWS, Body, Cells, Grid, Row, compact
from lego_core.errors import LegoError
from lego_core.storage.archives import UNPACKING_ERRORS
from lego_core.text.phrases import listed, quoted

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>""")
_STYLES = "xl/styles.xml"
_PERCENT = re.compile(rb"""numFmtId=["'](9|10)["']|%""")


def is_workbook(file: File) -> bool:
    """Any zip that is left after unpacking, or the older binary format."""
    return file.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def _check_extent(file: File) -> None:
    """The reader allocates the whole rectangle up to the farthest cell, however few cells are filled."""
    archive = open_zip(file)
    if "xl/workbook.xml" not in archive.sizes:
        raise LegoError(f"{file.name} is not an .xlsx or .xls workbook. Save it as .xlsx or as CSV.")
    for entry in archive.sizes:
        rows, columns, widths = 0, 0, dict[bytes, int]()
        for cell in _FILLED_CELL.finditer(archive.read(entry)):
            if cell[1] not in widths:
                widths[cell[1]] = sum((c - 64) * 26**power for power, c in enumerate(cell[1].upper()[::-1]))
            if int(cell[2]) > rows or widths[cell[1]] > columns:
                rows, columns = max(rows, int(cell[2])), max(columns, widths[cell[1]])
                limits.check_shape(file.name, rows, columns, sheet=True)


def _sheets(file: File, wanted: str | None) -> tuple[list[str], dict[str, list[list[Any]]]]:
    """All sheets' names, and the rows of the wanted sheet, or else of each visible one."""
    try:
        if file.content.startswith(b"PK"):
            _check_extent(file)
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        names = [sheet.name for sheet in sheets]
        chosen = (
            visible
            if wanted is None
            else [name for name in names if name.casefold() == str(wanted).casefold()]
        )
        return names, {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in chosen
        }
    except LegoError:
        raise
    except (CalamineError, *UNPACKING_ERRORS) as error:
        raise LegoError(
            f"{file.name} cannot be opened as a workbook: it is damaged or has a password. "
            "Save it again as .xlsx."
        ) from error


def sheet_names(file: File) -> list[str]:
    return _sheets(file, "")[0]


def read_workbook(file: File, options: ReadOptions) -> list[Grid]:
    """The sheet that was asked for, or else each visible one that is not empty."""
    names, sheets = _sheets(file, options.sheet)
    if options.sheet is not None and not sheets:
        choose = Remedy(f"choose among {listed(names, 20)}", "sheet")
        raise ReadError(f"{file.name} has no sheet {quoted(options.sheet)}.", choose)
    filled = {name: rows for name, rows in sheets.items() if any(cell != "" for row in rows for cell in row)}
    if not filled:
        raise LegoError(f"{file.name} is empty: it has no rows. Export the table again.")
    return [_grid(file, name, rows, options) for name, rows in filled.items()]


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return number_as_text(value)
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _is_number(value: Any) -> bool:
    return type(value) in (float, int)


def _cells(values: tuple[Any, ...], are_percentages: bool) -> Cells:
    if are_percentages:  # as the sheet shows them, and as its CSV would hold them
        values = tuple(f"{_text(float(f'{100 * v:.14g}'))}%" if _is_number(v) else v for v in values)
    if all(type(value) in (float, int) or value == "" for value in values):
        return compact(np.array([np.nan if value == "" else value for value in values], float))
    return pa.array([_text(value) or None for value in values], pa.string())


def _grid(file: File, sheet: str, rows: list[list[Any]], options: ReadOptions) -> Grid:
    top = next(at for at, row in enumerate(rows) if any(cell != "" for cell in row))
    end = max(top, options.header_row or 0) + HEAD_ROWS
    head: list[Row] = [(line, list(map(_text, row))) for line, row in enumerate(rows[top:end], top + 1)]
    notices: list[Notice] = []

    def body(start: int, width: int) -> Body:
        columns = list(zip(*rows[start - 1 :], strict=True)) or [()] * width
        numbers = (enumerate(column, start - 1) for column in columns)
        firsts = [
            next((row for row, value in cells if _is_number(value) and value), None) for cells in numbers
        ]
        formats = _formats(
            file, sheet, {at: row for at, row in enumerate(firsts) if row is not None}, notices
        )
        cells = [_cells(column, _is_percentage(formats.get(at, ""))) for at, column in enumerate(columns)]
        return Body(cells, np.arange(start, len(rows) + 1))

    return Grid(file.name, head, body, {"format": "Excel", "sheet": sheet}, "sheet row", notices=notices)


def _is_percentage(number_format: str) -> bool:
    """A % in quotes or after a backslash is only a suffix, and does not scale the number."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[.*?\]', "", number_format)


def _formats(file: File, sheet: str, rows: dict[int, int], notices: list[Notice]) -> dict[int, str]:
    """The number format of one cell in each column, given by its row. Calamine reads no formats."""
    try:
        if not file.content.startswith(b"PK"):
            import xlrd

            old = xlrd.open_workbook(
                file_contents=file.content, formatting_info=True, on_demand=True, logfile=io.StringIO()
            )
            styles = {at: old.sheet_by_name(sheet).cell_xf_index(row, at) for at, row in rows.items()}
            return {at: old.format_map[old.xf_list[xf].format_key].format_str for at, xf in styles.items()}
        archive = open_zip(file)
        if not (rows and _STYLES in archive.sizes and _PERCENT.search(archive.read(_STYLES))):
            return {}
        import openpyxl  # slow, so only for a workbook that has a percentage somewhere

        with warnings.catch_warnings(action="ignore"):  # about parts that it does not support
            book = openpyxl.load_workbook(io.BytesIO(file.content), read_only=True, keep_links=False)
            lines = enumerate(book[sheet].iter_rows(1, max(rows.values()) + 1, 1, max(rows) + 1))
            return {
                at: cell.number_format or ""
                for row, cells in lines
                for at, cell in enumerate(cells)
                if rows.get(at) == row
            }
    except Exception:  # each library fails in its own ways, also on files whose values calamine reads
        notices.append(warning(f"The number formats of {file.name} cannot be read, so 90% is read as 0.9."))
        return {}
