"""Any chart, enlarged to be read from the back of a room."""

from typing import Any

import plotly.graph_objects as go

_TEXT = 14  # pixels, where a chart leaves the size of its text to the page
_PIXELS = {"size", "width", "standoff", "xshift", "yshift", "ax", "ay", "l", "r", "t", "b"}


def enlarged(figure: go.Figure, factor: float, height: float) -> go.Figure:
    """A copy of this height, whose text, marks, lines and margins are `factor` times as large."""
    spec = figure.to_dict()
    layout = spec["layout"]
    fonts = [layout.setdefault("font", {}), layout.setdefault("legend", {}).setdefault("font", {})]
    fonts.append(layout.setdefault("hoverlabel", {}).setdefault("font", {}))
    for name, axis in layout.items():
        if name.startswith(("xaxis", "yaxis")):
            fonts += [axis.setdefault("tickfont", {}), axis.setdefault("title", {}).setdefault("font", {})]
    for font in fonts:
        font.setdefault("size", _TEXT)
    spec = _scaled(spec, factor)
    spec["layout"]["height"] = round(height)
    for trace in spec["data"]:
        if trace["type"] == "scatter":
            trace["cliponaxis"] = False  # a larger mark at the edge needs the margin
    return go.Figure(spec)


def _scaled(value: Any, factor: float, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _scaled(part, factor, name) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [_scaled(part, factor, key) for part in value]
    return value * factor if key in _PIXELS and isinstance(value, int | float) else value
