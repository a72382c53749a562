"""Charts and tables on pages, with their downloads."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st


def show_chart(figure: go.Figure, name: str, *, alt: str, **options: Any) -> Any:
    """`name` is the chart's key and the downloads' file name; `options` go to `st.plotly_chart`."""
    return st.plotly_chart(figure, key=name, alt=alt, config={"displaylogo": False}, **options)


def show_table(table: pd.DataFrame, name: str, *, alt: str, **options: Any) -> Any:
    """`name` is the table's key and the downloads' file name; `options` go to `st.dataframe`."""
    return st.dataframe(table, key=name, alt=alt, hide_index=True, **options)
