"""What a step of a lesson is made of, and type that grows with the window."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lego_core.charts.projection import enlarged
from lego_core.ui.display import show_chart

_STYLE, _MEASURE_WINDOW = (Path(__file__).with_name(name) for name in ("stage.css", "stage.js"))
# On a window of 1280 × 720, in pixels. Everything grows from there.
_TYPE, _CHART_TYPE, CHART_HEIGHT = 18, 1.25, 350


def fit_to_window() -> float:
    """Set the page's type for the window, and return how many times 1280 × 720 that is."""
    reported = st.session_state.get("window", {}).get("scale")
    scale = min(max(reported, 0.8), 3.0) if isinstance(reported, int | float) else 1.0
    st.html(f"<style>html {{ font-size: {_TYPE * scale:.1f}px !important; }}</style>")
    st.html(_STYLE)
    window = st.components.v2.component("window", js=_MEASURE_WINDOW.read_text(encoding="utf-8"))
    window(key="window", data=reported or scale, on_scale_change=lambda: None)
    return scale


@dataclass(frozen=True)
class Stage:
    """The controls go on the left and their effect on the right. Each control is kept in the URL."""

    controls: DeltaGenerator
    screen: DeltaGenerator
    scale: float

    def choose(self, label: str, options: Sequence[Any], key: str, default: Any = None, **more: Any) -> Any:
        """One of a few options: the first, unless `default` names another."""
        place = more.pop("place", self.controls)
        first = options[0] if default is None else default
        return place.segmented_control(
            label, options, default=first, required=True, key=key, bind="query-params", **more
        )

    def pick(self, label: str, options: Sequence[Any], key: str, default: Any = None, **more: Any) -> Any:
        """As `choose`, from a list that opens."""
        index = 0 if default is None else options.index(default)
        return self.controls.selectbox(label, options, index, key=key, bind="query-params", **more)

    def slide(self, label: str, low: int, high: int, default: int, key: str, **more: Any) -> int:
        return self.controls.slider(label, low, high, default, key=key, bind="query-params", **more)

    def count(self, label: str, low: int, high: int, default: int, key: str) -> int:
        """A number with − and + buttons, for going one at a time."""
        return self.controls.number_input(label, low, high, default, key=key, bind="query-params")

    def chart(self, figure: go.Figure, name: str, alt: str, height: int = CHART_HEIGHT) -> None:
        large = enlarged(figure, _CHART_TYPE * self.scale, height * self.scale)
        show_chart(large, name, alt=alt, config={"displayModeBar": False})


@dataclass(frozen=True)
class Step:
    title: str
    lead: str
    question: str  # for the class; the controls give the answer
    show: Callable[[Stage], str]  # draws inside the stage's screen, and returns its finding in Markdown
