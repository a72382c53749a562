"""One look for every chart. Each colour reads on a light and on a dark page."""

import html
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

TEAL = "#14958f"
ORANGE = "#e07b22"
VIOLET = "#8a6fd6"
BLUE = "#3b86d9"
ROSE = "#d9548a"
OLIVE = "#8f9a27"
GREY = "#8a949e"
SLATE = "#6b7f8c"
FAINT = "rgba(138, 148, 158, 0.3)"
CHANGE, CHANGE_GLOW = "#7c55dd", "rgba(156, 120, 250, 0.38)"  # of a link that was tested to change
SERIES = (TEAL, ORANGE, VIOLET, BLUE, ROSE, OLIVE, GREY)
HEAT = ((0, "rgba(20, 149, 143, 0.04)"), (1, TEAL))
FACE = "Source Sans, Arial, Helvetica, sans-serif"  # the app's own, or one whose widths are known
BARE: dict[str, Any] = {"showgrid": False, "zeroline": False}  # of an axis


def named_axis(names: Sequence[str], down: bool = True, **axis: Any) -> dict[str, Any]:
    """Positions with names, because categories would merge names that shorten alike and sort numeric ones."""
    ends = [len(names) - 0.5, -0.5]
    ticks = {"tickmode": "array", "tickvals": list(range(len(names))), "ticktext": list(names)}
    return ticks | BARE | {"range": ends if down else ends[::-1], "fixedrange": True} | axis


def as_text(text: object) -> str:
    """Users' text, safe from the HTML tags, `%{…}` fields and `$…$` formulas that Plotly interprets."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def new_figure(height: int = 360, **layout: Any) -> go.Figure:
    """An empty figure that leaves text and background colours to the page."""
    return go.Figure(
        layout={
            "template": "none",
            "height": height,
            "colorway": SERIES,
            "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "xaxis": {"automargin": True},
            "yaxis": {"automargin": True},
        }
    ).update_layout(**layout)
