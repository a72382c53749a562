"""Charts and tables on pages, with their downloads."""

import re
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lego_core.text import exports

_CHART_DOWNLOADS = Path(__file__).with_name("chart_downloads.html").read_text(encoding="utf-8")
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
        st.html(_CHART_DOWNLOADS.replace("FILE_STEM", file_stem(name)), unsafe_allow_javascript=True)
    return selection


def show_table(
    table: pd.DataFrame, name: str, *, alt: str, most_rows: int | None = None, **options: Any
) -> Any:
    """`name` is the table's key and the downloads' file name; `options` go to `st.dataframe`.

    The page shows `most_rows` at most; the downloads always hold every row.
    """
    # The byte order mark lets Excel read ≤ and accents.
    downloads = (
        ("CSV", "csv", "text/csv", lambda: exports.to_csv(table).encode("utf-8-sig")),
        ("LaTeX", "tex", "application/x-tex", lambda: exports.to_latex(table).encode("utf-8")),
    )
    shown = table.iloc[:most_rows]
    days = {
        str(title): st.column_config.DateColumn()
        for title, column in shown.select_dtypes("datetime").items()
        if column.dt.normalize().equals(column)
    }
    options["column_config"] = days | options.get("column_config", {})
    with st.container(gap=None):
        selection = st.dataframe(shown, key=name, alt=alt, hide_index=True, **options)
        with st.container(horizontal=True, horizontal_alignment="right"):
            for label, suffix, mime, write in downloads:
                st.download_button(
                    f":gray[{label}]",
                    write,
                    f"{file_stem(name)}.{suffix}",
                    mime,
                    key=f"{name}-{suffix}",
                    on_click="ignore",
                    type="tertiary",
                    icon=":material/download:",
                    size="small",
                )
    return selection


def file_stem(name: str) -> str:
    """Letters, digits and hyphens only, so that it is safe in HTML and on every file system."""
    return re.sub(r"\W+", "-", name).strip("-")[:80] or "download"
