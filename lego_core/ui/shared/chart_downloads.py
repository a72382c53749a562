"""The downloads under a chart: as it is on the screen, or at a chosen size for print."""

from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

from lego_core.charts import saving

_BUTTONS = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")


def _show_buttons(stem: str, centimetres: float = 0) -> None:
    """The browser makes the files, from the chart above the buttons."""
    buttons = _BUTTONS.replace("FILE_STEM", stem).replace("CENTIMETRES", f"{centimetres:g}")
    st.html(buttons, unsafe_allow_javascript=True, width="content")


@st.dialog("Save for print", width="large")
def _show_for_print(figure: go.Figure, stem: str, alt: str) -> None:
    with st.container(horizontal=True):
        width = st.number_input("Width (cm)", *saving.LENGTHS, saving.WIDTH, 0.5, "%.1f")
        height = st.number_input("Height (cm)", *saving.LENGTHS, None, 0.5, "%.1f", placeholder="As needed")
        type_size = st.number_input("Type size (pt)", *saving.TYPE_SIZES, saving.TYPE_SIZE, 0.5, "%.1f")
    figure = saving.on_paper(figure, width, height, type_size)
    with st.container(gap="xsmall", horizontal_alignment="center"):
        st.plotly_chart(figure, width="content", theme=None, config={"staticPlot": True}, alt=alt)
        with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
            high = figure.layout.height / saving.pixels_per_centimetre(type_size)
            st.caption(f"{width:g} × {high:.1f} cm with type of {type_size:g} pt. SVG is a vector file.")
            _show_buttons(stem, width)


def show_chart_downloads(figure: go.Figure, stem: str, key: str, alt: str) -> None:
    """Call it right after the chart, in the same container. `stem` must be safe in HTML."""
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        _show_buttons(stem)
        if st.button(":gray[For print…]", key=f"print-{key}", type="tertiary", size="small"):
            _show_for_print(figure, stem, alt)
