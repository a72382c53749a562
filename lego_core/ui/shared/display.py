"""Charts and tables on pages, with their downloads."""

import re
from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lego_core.text import exports
from lego_core.text.latex import tabular
from lego_core.ui.shared import chart_downloads, view

COMPACT: dict[str, Any] = {"label_visibility": "collapsed", "size": "small"}  # a row of buttons above a chart
_TOOLBAR = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["toImage", "sendChartToCloud", "zoomIn2d", "zoomOut2d", "autoScale2d"],
}


def show_chart(figure: go.Figure, name: str, *, alt: str, **options: Any) -> Any:
    """`name` is the chart's key and the downloads' file name; `options` go to `st.plotly_chart`."""
    config = _TOOLBAR | options.pop("config", {})
    with st.container(gap=None, width=options.get("width", "stretch")):
        selection = st.plotly_chart(figure, key=name, alt=alt, config=config, **options)
        chart_downloads.show_chart_downloads(figure, file_stem(name), name, alt)
    return selection


def sort_by(name: str, column: str) -> None:
    """What a click on a header does: ascending, then descending, then back to the table's own order."""
    turns = [None, [column, "up"], [column, "down"], None]
    now = view.get(name)
    view.put(name, turns[turns.index(now) + 1 if now in turns else 1])


def as_sorted(table: pd.DataFrame, name: str) -> tuple[pd.DataFrame, dict[str, str]]:
    """The table as the user sorted it under this name, and an arrow for the column that it is sorted by."""
    kept = view.get(name)
    for column in table:
        for direction, arrow in (("up", "↑"), ("down", "↓")):
            if kept == [str(column), direction]:
                ordered = table.sort_values(column, ascending=direction == "up", kind="stable", key=_sort_key)
                return ordered, {str(column): arrow}
    return table, {}


def _sort_key(column: pd.Series) -> pd.Series:
    is_text = column.dtype == object or isinstance(column.dtype, pd.StringDtype)
    return column.astype("str").str.casefold() if is_text else column


def show_table(
    table: pd.DataFrame,
    name: str,
    *,
    alt: str,
    most_rows: int | None = None,
    selectable: bool = False,
    download: pd.DataFrame | None = None,
    latex: Callable[[pd.DataFrame], str] = tabular,
    **options: Any,
) -> int:
    """Show a table that sorts by a click on a header. `options` go to `st.dataframe`.

    `name` is the table's key and the downloads' file name. The page shows `most_rows` at most. The downloads
    hold every row, in the order and under the titles shown, unless `download` gives another table.
    If rows are `selectable`, the place in `table` of the selected one is returned; at first, 0.
    """
    order, chosen = f"sort.{name}", f"row.{name}"
    table, arrows = as_sorted(table.reset_index(drop=True), order)
    shown = table.iloc[:most_rows]
    columns: dict[str, Any] = {str(title): st.column_config.Column(str(title)) for title in table}
    for title, column in shown.select_dtypes("datetime").items():
        if column.dt.normalize().equals(column):
            columns[str(title)] = st.column_config.DateColumn(str(title))
    for title, given in options.pop("column_config", {}).items():
        columns[title] = {**given, "label": given.get("label") or title}
    titled = table.rename(columns=lambda title: columns[str(title)]["label"].strip() or title)
    for title, arrow in arrows.items():
        columns[title]["label"] = f"{arrow} {columns[title]['label']}"

    # The browser's own sorting never reaches the server, so a click on a header selects the column, and the
    # sorting is done here. An ascending column stays selected: the second click is the one that releases it.
    row = view.get(chosen, 0)
    row = row if type(row) is int and 0 <= row < len(table) else 0
    places = [shown.index.get_loc(row)] if selectable and row in shown.index else []
    ascending = [title for title, arrow in arrows.items() if arrow == "↑"]
    wanted = {"rows": places, "columns": ascending, "cells": []}
    if (st.session_state.get(name) or {}).get("selection") != wanted:
        st.session_state[name] = {"selection": wanted}

    def selected() -> None:
        selection = st.session_state[name].selection
        if selection.rows not in ([], places):
            view.put(chosen, int(shown.index[selection.rows[0]]), 0)
        elif selection.columns != ascending:
            sort_by(order, (selection.columns or ascending)[0])

    with st.container(gap=None):
        st.dataframe(
            shown.reset_index(drop=True),
            key=name,
            alt=alt,
            hide_index=True,
            column_config=columns,
            on_select=selected,
            selection_mode=("single-column", "single-row") if selectable else "single-column",
            **options,
        )
        with st.container(horizontal=True, horizontal_alignment="right"):
            show_downloads(lambda: titled if download is None else download, name, latex)
    return row


def show_downloads(
    table: Callable[[], pd.DataFrame], name: str, latex: Callable[[pd.DataFrame], str] = tabular
) -> None:
    """Buttons for a table as CSV and as LaTeX. It is made only when one is pressed."""
    for label, suffix, mime, write in (
        ("CSV", "csv", "text/csv", lambda: exports.to_csv(table())),
        ("LaTeX", "tex", "application/x-tex", lambda: latex(table()).encode("utf-8")),
    ):
        file = f"{file_stem(name)}.{suffix}"
        offer_file(
            f":gray[{label}]", write, file, mime, key=f"{name}-{suffix}", type="tertiary", size="small"
        )


def offer_file(label: str, content: Any, name: str, mime: str | None = None, **options: Any) -> None:
    """A download that does not run the page again. A function as `content` is called on the click."""
    st.download_button(label, content, name, mime, on_click="ignore", icon=":material/download:", **options)


def file_stem(name: str) -> str:
    """Letters, digits and hyphens only, so that it is safe in HTML and on every file system."""
    return re.sub(r"\W+", "-", name).strip("-")[:80] or "download"
