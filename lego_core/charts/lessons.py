"""The lessons' own charts: few marks, each with its number written beside it."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lego_core.arrays.statistics import ALPHA
from lego_core.charts.style import BARE, FAINT, GREY, ORANGE, TEAL, as_text, named_axis, new_figure
from lego_core.mining.noise import Draws, noise_level

_PALE_TEAL = "rgba(20, 149, 143, 0.35)"
_DASHED = {"color": ORANGE, "dash": "dash", "width": 2}


def _titled(text: str, **axis: Any) -> dict[str, Any]:
    return {"title": {"text": as_text(text), "standoff": 16}, "fixedrange": True, **axis}


def grouped_bars(shares: pd.DataFrame, title: str, decimals: int = 0) -> go.Figure:
    """A group for each row, and a bar for each column. The first is solid and the second striped."""
    axis = _titled(title, showticklabels=False, showgrid=False, range=[0, 1.05])
    figure = new_figure(yaxis=axis, xaxis={"tickangle": 0, "fixedrange": True}, bargap=0.25)
    for (name, values), colour, stripes in zip(shares.items(), (TEAL, ORANGE), ("", "/"), strict=True):
        figure.add_bar(
            x=[as_text(group).replace("\n", "<br>") for group in shares.index],
            y=values.tolist(),
            name=as_text(name),
            marker={"color": colour, "pattern": {"shape": stripes, "solidity": 0.7}},
            text=[f"{value:.{decimals}%}" for value in values],
            textposition="outside",
            constraintext="none",
            cliponaxis=False,
            hoverinfo="skip",
        )
    return figure


def standings_figure(
    values: pd.Series, chosen: Sequence[bool], texts: Sequence[str], title: str, top: int, bar: float | None
) -> go.Figure:
    """Shares (`top` is 1) or counts, the chosen ones in colour, and a dashed line at the `bar` to clear."""
    share = {"tickformat": ".0%", "tickvals": [0, 0.5, 1]} if top == 1 else {"tickvals": [*range(top + 1)]}
    names = ["<br>".join(map(as_text, textwrap.wrap(name, 45))) for name in values.index]
    figure = new_figure(
        xaxis=_titled(title, range=[0, 1.25 * top], **share),
        yaxis={"autorange": "reversed", "fixedrange": True, "ticklabelstandoff": 8},
        margin={"t": 5},
        showlegend=False,
    ).add_bar(
        x=values.tolist(),
        y=names,
        orientation="h",
        marker_color=[TEAL if one else FAINT for one in chosen],
        hoverinfo="skip",
    )
    # In a column of their own, clear of the dashed line.
    written = [f"<b>{text}</b>" if one else text for text, one in zip(texts, chosen, strict=True)]
    figure.add_scatter(
        x=[1.02 * top] * len(names),
        y=names,
        text=written,
        mode="text",
        textposition="middle right",
        hoverinfo="skip",
    )
    return figure if bar is None else figure.add_vline(bar, line=_DASHED, layer="below", opacity=1)


def level_figure(candidates: pd.DataFrame, named: int, top: float, last: bool) -> go.Figure:
    """The best candidates as bars that carry their descriptions, and the rest as a row of dots."""
    best, rest = candidates.iloc[:named], candidates.iloc[named:]
    fates = ["<b>kept</b>" if kept else "dropped" for kept in best["kept"]]
    others = f"{len(rest):,} more"
    names = [f"{rank + 1}" if last else fate for rank, fate in enumerate(fates)]
    figure = new_figure(
        xaxis=_titled(
            "Quality", range=[min(candidates["quality"].min(), 0) - 0.01 * top, 1.03 * top], showgrid=False
        ),
        yaxis=named_axis([*names, others], range=[len(best) + 0.6, -0.6]),
        margin={"t": 5},
        showlegend=False,
        bargap=0.12,
    )
    places = list(range(len(best)))
    colours = [_PALE_TEAL if kept else "rgba(138, 148, 158, 0.18)" for kept in best["kept"]]
    figure.add_bar(x=best["quality"], y=places, orientation="h", marker_color=colours, hoverinfo="x")
    figure.add_scatter(
        x=[0] * len(best),
        y=places,
        text=[f" {as_text(text)}" for text in best["description"]],
        mode="text",
        textposition="middle right",
        textfont={"size": 13},
        hoverinfo="skip",
    )
    return figure.add_scatter(
        x=rest["quality"],
        y=[len(best)] * len(rest),
        mode="markers",
        marker={"color": GREY, "size": 7, "opacity": 0.5},
        hovertext=list(map(as_text, rest["description"])),
        hoverinfo="text+x",
    )


def curve_figure(x: pd.Series, y: pd.Series, at: Any, titles: tuple[str, str], **yaxis: Any) -> go.Figure:
    """A line through the points, with the one whose index is `at` picked out."""
    figure = new_figure(xaxis=_titled(titles[0]), yaxis=_titled(titles[1], **yaxis), showlegend=False)
    line = {"mode": "lines+markers", "line": {"color": TEAL, "width": 2}, "marker": {"size": 7}}
    figure.add_scatter(x=x, y=y, hovertemplate="%{x:.3~f}: %{y:.3f}<extra></extra>", **line)
    marker = {"color": ORANGE, "size": 16, "symbol": "diamond"}
    return figure.add_scatter(x=[x[at]], y=[y[at]], mode="markers", marker=marker, hoverinfo="skip")


def with_point(figure: go.Figure, x: float, y: float, name: str) -> go.Figure:
    marker = {"color": GREY, "size": 13, "symbol": "square"}
    return figure.add_scatter(
        x=[x], y=[y], text=[as_text(name)], mode="markers+text", textposition="top center", marker=marker
    )


def noise_figure(models: Mapping[str, Draws]) -> go.Figure:
    """For each model: the best of each search on noise, the level to pass, and the real search's best."""
    ticks = [0, 2, 5, 10, 20, 50, 100, 200, 500, 1000]

    def place(evidence: Any) -> np.ndarray:
        """Like a logarithm, but defined at 0."""
        return np.arcsinh(np.divide(evidence, 4))

    figure = new_figure(
        xaxis=_titled("Evidence that a link changes", tickvals=place(ticks), ticktext=ticks, zeroline=False),
        yaxis=named_axis(list(models)),
    )
    for row, draws in enumerate(models.values()):
        shown = {"hoverinfo": "skip", "showlegend": not row, "mode": "markers"}
        spread = row + np.linspace(-0.3, 0.3, len(draws.bests))
        noise = {"color": GREY, "size": 7, "opacity": 0.7}
        figure.add_scatter(x=place(draws.bests), y=spread, name="searches on noise", marker=noise, **shown)
        level = {"x": place([noise_level(draws.bests)] * 2), "y": [row - 0.42, row + 0.42], "line": _DASHED}
        figure.add_scatter(name=f"p = {ALPHA}", **level, **shown | {"mode": "lines"})
        real = {"color": TEAL, "size": 20, "symbol": "diamond"}
        figure.add_scatter(x=place(draws.observed[:1]), y=[row], name="the real search", marker=real, **shown)
    return figure


def _outline(figure: go.Figure, x: Sequence[float], y: Sequence[float]) -> go.Figure:
    return figure.add_shape(type="rect", x0=x[0], x1=x[1], y0=y[0], y1=y[1], line=_DASHED, opacity=1)


def found_figure(X: pd.DataFrame, found: np.ndarray, planted: np.ndarray) -> go.Figure:
    """The rows on their first two attributes: those found in colour, and a box around those planted."""
    x, y = X.columns[:2]
    axis = BARE | {"showticklabels": False}
    figure = new_figure(xaxis=_titled(x, **axis), yaxis=_titled(y, **axis), showlegend=False, margin={"t": 0})
    for rows, colour, size in ((X[~found], FAINT, 3), (X[found], TEAL, 5)):
        marker = {"color": colour, "size": size}
        figure.add_scatter(x=rows[x], y=rows[y], mode="markers", marker=marker, hoverinfo="skip")
    return _outline(figure, *(X[planted][name].agg(["min", "max"]).tolist() for name in (x, y)))


def decision_figure(predicted: pd.DataFrame, truth: Mapping[str, float]) -> go.Figure:
    """Where a model says yes, and a box from the `truth`'s two thresholds (across, then up) to the corner."""
    across, up = truth
    figure = new_figure(xaxis=_titled(across), yaxis=_titled(up), margin={"t": 0}).add_heatmap(
        z=predicted.to_numpy(),
        x=predicted.columns,
        y=predicted.index,
        zmin=0,
        zmax=1,
        colorscale=((0, "rgba(138, 148, 158, 0.12)"), (1, TEAL)),
        showscale=False,
        hoverinfo="skip",
    )
    return _outline(figure, (truth[across], predicted.columns[-1]), (truth[up], predicted.index[-1]))


def with_band(figure: go.Figure, limits: tuple[float, float], name: str) -> go.Figure:
    band = {"fillcolor": FAINT, "line_width": 0, "opacity": 1, "layer": "below"}
    return figure.add_hrect(*limits, name=as_text(name), showlegend=True, **band)
