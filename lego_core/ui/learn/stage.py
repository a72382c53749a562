"""What a step of a lesson is made of, and type that grows with the window."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lego_core.charts.projection import enlarged
from lego_core.ui.shared import view
from lego_core.ui.shared.display import show_chart
from lego_core.ui.shared.window import watch_window, window_size

_STYLE, _SCRIPT = (Path(__file__).with_name(name) for name in ("stage.css", "stage.js"))
# On a window of 1280 × 720, in pixels. Everything grows from there.
_TYPE, _CHART_TYPE, _CHART_HEIGHT = 18, 1.3, 400
_SCREEN_SHARE = 0.7  # of the page's width; the controls have the rest

type Options = Sequence[Any] | Mapping[Any, str]  # values, or their titles by value


def fit_to_window() -> float:
    """Set the page's type for the window, and return how many times 1280 × 720 that is."""
    width, height = window_size()
    scale = max(20 * min(width / 1280, (height + 8) / 720) // 1 / 20, 0.8)
    st.html(f"<style>html {{ font-size: {_TYPE * scale:.1f}px !important; }}</style>")
    st.html(_STYLE)
    st.components.v2.component("clicker", js=_SCRIPT.read_text(encoding="utf-8"))(key="clicker")
    watch_window("stage")
    return scale


def _kept(key: str, widget: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    return view.kept(f"learn.{key}", widget, *arguments, **keywords)


def _by_title(options: Options) -> dict[Any, Any]:
    titles = options.values() if isinstance(options, Mapping) else map(str, options)
    return dict(zip(titles, options, strict=True))


@dataclass(frozen=True)
class Stage:
    """The controls go on the left and their effect on the right. Each control is kept in the URL."""

    controls: DeltaGenerator
    screen: DeltaGenerator
    scale: float

    def choose(
        self, label: str, options: Options, key: str, place: DeltaGenerator | None = None, **more: Any
    ) -> Any:
        """One of a few options: the first, unless `default` gives another's title."""
        values = _by_title(options)
        more = {"default": next(iter(values)), "required": True, **more}
        return values[_kept(key, (place or self.controls).segmented_control, label, list(values), **more)]

    def pick(self, label: str, options: Options, key: str, default: str | None = None, **more: Any) -> Any:
        """As `choose`, from a list that opens."""
        values = _by_title(options)
        index = list(values).index(default) if default else 0
        return values[_kept(key, self.controls.selectbox, label, list(values), index, **more)]

    def switch(self, label: str, key: str) -> bool:
        return _kept(key, self.controls.toggle, label)

    def slide(self, label: str, low: int, high: int, default: int, key: str, **more: Any) -> int:
        return _kept(key, self.controls.slider, label, low, high, default, **more)

    def count(self, label: str, low: int, high: int, default: int, key: str) -> int:
        """A number with − and + buttons, for going one at a time."""
        return _kept(key, self.controls.number_input, label, low, high, default)

    def drawing(
        self,
        draw: Callable[..., go.Figure],
        name: str,
        alt: str,
        height: int = _CHART_HEIGHT,
        share: float = 1,
    ) -> None:
        """A network that takes a `share` of the screen's width. `draw` is told its `size` and `type_size`."""
        width = share * _SCREEN_SHARE * (window_size()[0] - 6 * _TYPE * self.scale)
        figure = draw(size=(int(width), round(height * self.scale)), type_size=round(_TYPE * self.scale))
        show_chart(figure, f"lesson-{name}", alt=alt, config={"displayModeBar": False})

    def chart(self, figure: go.Figure, name: str, alt: str, height: int = _CHART_HEIGHT) -> None:
        large = enlarged(figure, _CHART_TYPE * self.scale, height * self.scale)
        show_chart(large, f"lesson-{name}", alt=alt, config={"displayModeBar": False})


@dataclass(frozen=True)
class Step:
    title: str
    lead: str
    question: str  # for the class; the controls give the answer
    show: Callable[[Stage], str]  # draws inside the stage's screen, and returns its finding in Markdown
