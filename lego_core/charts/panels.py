"""What the drawings and the matrices share: panels that are laid out in pixels, and answer clicks.

A clickable point carries `customdata`: [i, i] for the i-th label, and [i, j] for a link. The figure's
`layout.meta` lists the labels.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

from lego_core.charts.style import FACE, as_text
from lego_core.networks.network import Pair

UNSEEN = "rgba(0, 0, 0, 0)"
FIXED_KEY = {"yanchor": "top", "itemclick": False, "itemdoubleclick": False}
UNDIMMED = {"unselected": {"marker": {"opacity": 1}}}  # or a click would fade all other marks


def axis_suffix(panel: int) -> str:
    """Plotly's axes are x, x2, x3, …"""
    return str(panel + 1) if panel else ""


def scatter(panel: int, x: Any, y: Any, **trace: Any) -> dict[str, Any]:
    axes = {"xaxis": f"x{axis_suffix(panel)}", "yaxis": f"y{axis_suffix(panel)}"}
    return {"type": "scatter", "x": x, "y": y, "showlegend": False, "hoverinfo": "skip", **axes, **trace}


def key_entry(name: str, **look: Any) -> dict[str, Any]:
    return {"type": "scatter", "x": [None], "y": [None], "name": name, **look}


def clickable(labels: Sequence[str], pairs: Sequence[Pair], notes: Iterable[str]) -> dict[str, Any]:
    """For a trace with a point for each link, or for a label twice. The notes follow its name on hovering."""
    places = {label: i for i, label in enumerate(labels)}
    names = (f"<b>{as_text(' – '.join(dict.fromkeys(pair)))}</b>" for pair in pairs)
    return {
        "customdata": [[places[one], places[other]] for one, other in pairs],
        "hovertext": [f"{name}<br>{note}" if note else name for name, note in zip(names, notes, strict=True)],
        "hoverinfo": "text",
    }


def pixel_figure(
    traces: list[dict[str, Any]], labels: Sequence[str], top: int, key: tuple[int, int], **layout: Any
) -> go.Figure:
    """With no margin but `top` and, below, the key: its height and its type size."""
    legend = {"orientation": "h", "x": 0, "y": 0, "font": {"size": key[1]}, "bgcolor": UNSEEN}
    shared = {
        "template": {},
        "meta": {"labels": list(labels)},
        "font": {"family": FACE},
        "margin": {"l": 0, "r": 0, "t": top, "b": key[0], "pad": 0, "autoexpand": False},
        "showlegend": bool(key[0]),
        "legend": legend | FIXED_KEY,
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
        "dragmode": "pan",
    }
    data = [trace | UNDIMMED if "marker" in trace else trace for trace in traces]
    return go.Figure({"data": data, "layout": shared | layout})
