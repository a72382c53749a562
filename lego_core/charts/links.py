"""The forest plot of a subgroup's links, inside it against outside it. Clicks are as in `panels`."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lego_core.charts.estimates import SIDES, Estimate, brief, link_note
from lego_core.charts.layout import text_width, wrap
from lego_core.charts.panels import FIXED_KEY, UNDIMMED, clickable
from lego_core.charts.style import BLUE, CHANGE, CHANGE_GLOW, GREY, SLATE, as_text, named_axis, new_figure
from lego_core.networks.network import Pair
from lego_core.text.names import shorten, without_stem
from lego_core.text.phrases import counted, two_digits

if TYPE_CHECKING:
    from lego_core.mining.subgroup import Subgroup

_ROW = 36  # pixels
_WIDEST_RATIO = 1000  # an interval that reaches further runs off the axis
_GLOW = {"fillcolor": CHANGE_GLOW, "opacity": 0.4, "line": {"width": 0}}
_OUTLINE = {"line": {"color": BLUE, "width": 2}}
_AT_ONE = {"type": "line", "x0": 1, "x1": 1, "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}


def _band(row: int) -> dict[str, Any]:
    across = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
    return across | {"y0": row - 0.46, "y1": row + 0.46}


def _pair_name(names: Sequence[str]) -> str:
    one, other = (as_text(shorten(name, 32)) for name in names)
    return f"{one} –<br>{other}" if text_width(" – ".join(names), 13) > 150 else f"{one} – {other}"


def forest_figure(
    subgroup: Subgroup,
    links: pd.DataFrame | None = None,
    most: int = 12,
    picked: Pair | None = None,
    sides: tuple[str, str] = ("other rows", "this subgroup"),
) -> go.Figure:
    """Each link's odds ratio and 95% interval on both sides. `links` are rows of `subgroup.links`."""
    labels = subgroup.learner.labels
    names = without_stem(labels)
    rows: list[Any] = list((subgroup.links if links is None else links).head(most).itertuples())
    pairs = [(link.label_a, link.label_b) for link in rows]
    both = {side: [Estimate.of(link, side) for link in rows] for side in SIDES}
    ends = [end for side in both.values() for one in side if one.known for end in (one.low, one.high)]
    reach = np.log10(np.clip([min([0.4, *ends]), max([2.5, *ends])], 1 / _WIDEST_RATIO, _WIDEST_RATIO))
    steps = (1, 2, 5) if np.ptp(reach) < 1.8 else (1, 3) if np.ptp(reach) < 3 else (1,)
    ticks = [step * 10.0**power for power in range(-3, 4) for step in steps]

    spaced: dict[str, Any] = {"automargin": True, "ticklabelstandoff": 6}
    shapes = [_band(row) | _GLOW for row, link in enumerate(rows) if link.changed]
    shapes += [_band(row) | _OUTLINE for row, pair in enumerate(pairs) if picked and set(pair) == set(picked)]
    shapes.append(_AT_ONE | {"line": {"color": GREY, "width": 1}})
    figure = new_figure(
        90 + _ROW * max(len(rows), 2),
        xaxis={
            "type": "log",
            "range": (reach + np.array([-0.08, 0.08])).tolist(),
            "tickvals": ticks,
            "ticktext": [f"{tick:,g}" for tick in ticks],
            "tickangle": 0,
            "title": "← avoid each other     Odds ratio     go together →",
            "showgrid": True,
            "fixedrange": True,
        },
        yaxis=named_axis([_pair_name([names[label] for label in pair]) for pair in pairs], **spaced),
        yaxis2=named_axis(list(map(_verdict, rows)), overlaying="y", side="right", **spaced),
        shapes=shapes,
        meta={"labels": list(labels)},
        hovermode="closest",
        hoverdistance=60,
        hoverlabel={"align": "left"},
        legend={"xref": "container", "x": 0.02, "yref": "container", "traceorder": "reversed", **FIXED_KEY},
    )
    clicks = clickable(labels, pairs, map(link_note, rows)) | UNDIMMED
    looks = ((sides[0], SLATE, "diamond-open", 0.18), (sides[1], CHANGE, "circle", -0.18))
    for estimates, (name, colour, symbol, shift) in zip(both.values(), looks, strict=True):
        ratio, low, high = np.array([one[:3] for one in estimates], float).reshape(-1, 3).T
        bars = {"array": high - ratio, "arrayminus": ratio - low, "color": colour, "thickness": 2, "width": 0}
        marker = {"color": colour, "symbol": symbol, "size": 9, "line": {"color": colour, "width": 1.5}}
        y = np.arange(len(rows)) + shift
        figure.add_scatter(x=ratio, y=y, mode="markers", name=name, marker=marker, error_x=bars, **clicks)
    # A side without a ratio has its count where its mark would be.
    for (side, estimates), (*_, shift) in zip(both.items(), looks, strict=True):
        figure.add_scatter(
            x=[None if one.known else 10 ** reach[0] for one in estimates],
            y=np.arange(len(rows)) + shift,
            text=[f"{SIDES[side]}: both in {counted(one.both, 'row')}" for one in estimates],
            mode="text",
            textposition="middle right",
            textfont={"size": 11, "style": "italic"},
            yaxis="y2",
            showlegend=False,
            **clicks,
        )
    return figure


def _verdict(link: Any) -> str:
    lines = wrap(brief(link.reading), 16 if link.changed else 13)
    if not link.changed:
        return f'<span style="color:{SLATE}">{"<br>".join(lines)}</span>'
    ratio = [f"ratio {two_digits(link.ratio)}"] if len(lines) == 1 and not math.isnan(link.ratio) else []
    return "<br>".join([*(f"<b>{line}</b>" for line in lines), *ratio])
