"""Excel workbooks."""

import io
import re
import zipfile
from datetime import date, time
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from lego_core.data import limits
from lego_core.data.cells import number_as_text
from lego_core.data.inference.columns import Column
from lego_core.data.inference.roles import propose_labels
from lego_core.data.layout import headers, margins
from lego_core.data.options import ReadOptions
from lego_core.data.readers.files import DAMAGED, File
from lego_core.data.table import Cells, Table, compact
from lego_core.errors import LegoError
from lego_core.text.phrases import listed, quoted

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>""")


def is_workbook(file: File) -> bool:
    """Any zip that is left after unpacking, or the older binary format."""
    return file.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def _check_extent(file: File) -> None:
    """The reader allocates the whole rectangle up to the farthest cell, however few cells are filled."""
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise LegoError(f"{file.name} is not an .xlsx or .xls workbook. Save it as .xlsx or as CSV.")
        for entry in archive.infolist():
            rows, columns, widths = 0, 0, dict[bytes, int]()
            for cell in _FILLED_CELL.finditer(archive.open(entry).read(entry.file_size)):
                if cell[1] not in widths:
                    widths[cell[1]] = sum(
                        (c - 64) * 26**power for power, c in enumerate(cell[1].upper()[::-1])
                    )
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
    except (CalamineError, *DAMAGED) as error:
        raise LegoError(
            f"{file.name} cannot be opened as a workbook: it is damaged or has a password. "
            "Save it again as .xlsx."
        ) from error


def sheet_names(file: File) -> list[str]:
    return _sheets(file, "")[0]


def read_workbook(file: File, options: ReadOptions) -> Table:
    names, sheets = _sheets(file, options.sheet)
    if options.sheet is not None and not sheets:
        raise LegoError(
            f"{file.name} has no sheet {quoted(options.sheet)}. Choose among {listed(names, 20)} (--sheet)."
        )
    filled = {name: rows for name, rows in sheets.items() if any(cell != "" for row in rows for cell in row)}
    tables = [_table(file.name, name, rows, options) for name, rows in filled.items()]
    if not tables:
        raise LegoError(f"{file.name} is empty: it has no rows. Export the table again.")
    if len(tables) > 1:
        tables = [table for table in tables if len(table.lines) and len(table.columns) > 1] or tables
        tables = [table for table in tables if len(tables) > 1 and _has_labels(table, options)] or tables
        if len(tables) > 1:
            found = listed([table.understood["sheet"] for table in tables], 20)
            raise LegoError(f"{file.name} has a table on several sheets: {found}. Choose one (--sheet).")
        tables[0].notices.append(
            f"Of the sheets {listed(names)}, {quoted(tables[0].understood['sheet'])} was read."
        )
    return tables[0]


def _has_labels(table: Table, options: ReadOptions) -> bool:
    return bool(propose_labels([Column(table, name, options) for name in table.columns], "").labels)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return number_as_text(value)
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _cells(values: tuple[Any, ...]) -> Cells:
    if all(type(value) in (float, int) or value == "" for value in values):
        return compact(np.array([np.nan if value == "" else value for value in values], float))
    return pa.array([_text(value) or None for value in values], pa.string())


def _table(source: str, sheet: str, rows: list[list[Any]], options: ReadOptions) -> Table:
    notices: list[str] = []
    top = next(at for at, row in enumerate(rows) if any(cell != "" for cell in row))
    end = max(top, options.header_row or 0) + headers.HEAD_ROWS
    head: list[headers.Row] = [
        (line, list(map(_text, row))) for line, row in enumerate(rows[top:end], top + 1)
    ]
    line, header = headers.find_header(source, head, options.header_row, notices)
    names = headers.name_columns(header, len(rows[0]), notices)
    columns = list(zip(*rows[line:], strict=True)) or [()] * len(names)
    table = Table(
        source,
        dict(zip(names, map(_cells, columns), strict=True)),
        np.arange(line, len(rows)) + 1,
        line_word="sheet row",
        notices=notices,
        understood={"format": "Excel", "sheet": sheet, "header_row": line if header else 0},
    )
    return margins.trim(table, header, options)
