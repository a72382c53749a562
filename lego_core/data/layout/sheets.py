"""From what a reader gives to one table of records."""

from collections.abc import Sequence

from lego_core.data.inference.columns import Column
from lego_core.data.inference.proposal import propose_labels
from lego_core.data.layout import headers, margins
from lego_core.data.notices import Notice, ReadError, Remedy
from lego_core.data.options import ReadOptions
from lego_core.data.table import Grid, Table, loosely
from lego_core.errors import LegoError
from lego_core.text.phrases import listed, quoted


def find_table(
    content: Table | list[Grid], options: ReadOptions, needs: Sequence[str] | None = None
) -> Table:
    """`needs` names a model's columns in a file to predict on, of which every record is kept."""
    keep = needs is not None
    if isinstance(content, Table):
        table = content if content.strict else margins.without_totals(content, options, keep)
    else:
        labels_sheet = None if options.labels_file else options.labels_sheet
        grids = [
            grid
            for grid in content
            if loosely(grid.understood.get("sheet", "?")) != loosely(labels_sheet or "")
        ]
        table = _choose_sheet([_as_table(grid, options, keep) for grid in grids or content], options, needs)
    if not len(table.lines) or not (table.columns or table.sparse):
        raise LegoError(
            f"There are no rows of data in {table.source}. Export the table again, with its rows."
        )
    return table


def _as_table(grid: Grid, options: ReadOptions, keep: bool) -> Table:
    line, header = headers.find_header(grid.source, grid.head, options.header_row, grid.notices)
    below = [cells for number, cells in grid.head if number > line and headers.filled(cells)]
    is_one_longer = {len(cells) for cells in below} == {len(header) + 1}
    if grid.may_have_row_names and is_one_longer and any(cells[-1].strip() for cells in below):
        header = ["", *header]
    names = headers.name_columns(header, len(header) or max(map(len, below), default=0), grid.notices)
    # Below the header even a blank row has a number; above a table without one, it has none.
    starts = (number for number, cells in grid.head if number > line and (header or headers.filled(cells)))
    body = grid.body(next(starts, 2**31), len(names))
    table = Table(
        grid.source,
        dict(zip(names, body.columns, strict=True)),
        body.lines,
        grid.line_word,
        missing=grid.missing,
        notices=grid.notices,
        understood=grid.understood | {"header_row": line if header else 0},
    )
    return margins.trim(table, header, body, options, keep)


def _choose_sheet(tables: list[Table], options: ReadOptions, needs: Sequence[str] | None) -> Table:
    if len(tables) == 1:
        return tables[0]

    def fits(table: Table) -> bool:
        if wanted := needs or [end for name in options.labels for end in name.split("..")]:
            return bool(set(map(loosely, wanted)) & set(map(loosely, table.columns)))
        return bool(propose_labels([Column(table, name, options) for name in table.columns], "").labels)

    names = [table.understood["sheet"] for table in tables]
    tables = [table for table in tables if len(table.lines) and len(table.columns) > 1] or tables
    table, *others = [table for table in tables if len(tables) > 1 and fits(table)] or tables
    if others:
        found = listed([each.understood["sheet"] for each in (table, *others)], 20)
        raise ReadError(
            f"{table.source} has a table on several sheets: {found}.",
            Remedy("choose one", "sheet"),
            *(
                []
                if needs or options.labels_sheet
                else [Remedy("say which holds the labels", "labels_sheet")]
            ),
        )
    table.notices.append(
        Notice(f"Of the sheets {listed(names)}, {quoted(table.understood['sheet'])} was read.")
    )
    return table
