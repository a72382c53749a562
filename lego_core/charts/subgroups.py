"""Charts of a search's descriptions, and of the rows of one."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lego_core.charts.style import CHANGE, FAINT, GREY, HEAT, ORANGE, TEAL, as_text, new_figure
from lego_core.data.frames import as_numbers, kind_of, nominal_codes
from lego_core.mining.description import Condition
from lego_core.mining.noise import Verdict
from lego_core.mining.result import MiningResult
from lego_core.text.names import shorten, without_stem

# A colour, and the ending of a marker's symbol.
VERDICT_LOOKS = {
    Verdict.STANDS_OUT: (CHANGE, ""),
    Verdict.CRUDE: (CHANGE, "-open"),
    Verdict.CHANCE: (GREY, ""),
    Verdict.UNTESTED: (TEAL, ""),
}
MOST_POINTS = 600
_CATEGORIES = 20
_BARS = 40


def _thinned(table: pd.DataFrame, against: str) -> pd.DataFrame:
    """The best row in each cell of the finest grid that leaves few enough. Thousands draw slowly."""
    places = table[["coverage", against]]
    places = (places - places.min()) / (places.max() - places.min())
    shown, cells = table, 128.0
    while len(shown) > MOST_POINTS:
        shown, cells = table[~(places * cells).round().duplicated()], cells * 0.8
    return shown


def coverage_figure(result: MiningResult, table: pd.DataFrame, against: str = "quality") -> go.Figure:
    """Rows of `result.to_frame()`, coverage against `quality` or `distance`. Points carry their rank."""
    table = _thinned(table, against)
    figure = new_figure(
        400,
        xaxis={"title": "Coverage (share of the rows)", "tickformat": ".0%"},
        yaxis={"title": "Edit distance to the global network" if against == "distance" else "Quality"},
        showlegend=result.noise is not None,
        hovermode="closest",
    )
    verdicts = np.array(result.verdicts)[table["rank"].to_numpy() - 1]
    for verdict, (colour, ending) in reversed(VERDICT_LOOKS.items()):
        if len(part := table[verdicts == verdict]):
            figure.add_scatter(
                x=part["coverage"],
                y=part[against],
                customdata=part["rank"].tolist(),
                hovertext=np.array([as_text(text) for text in part["description"].tolist()], dtype=object),
                hovertemplate="<b>%{customdata}</b> %{hovertext}<extra></extra>",
                mode="markers",
                marker={
                    "color": colour,
                    "symbol": f"circle{ending}",
                    "size": (6 if len(table) > 200 else 9) - 2 * (colour == GREY),
                },
                name=verdict.lower(),
            )
    return figure.update_layout(legend={"traceorder": "reversed"})


def overlap_figure(overlaps: np.ndarray, ranks: Sequence[int]) -> go.Figure:
    axis = {"type": "category", "title": "Rank", "showgrid": False}
    return new_figure(400, xaxis=axis, yaxis={**axis, "autorange": "reversed"}).add_heatmap(
        z=overlaps,
        x=list(ranks),
        y=list(ranks),
        zmin=0,
        zmax=1,
        colorscale=HEAT,
        showscale=False,
        texttemplate="%{z:.0%}",
        hovertemplate="Ranks %{y} and %{x} share %{z:.0%} of their rows<extra></extra>",
        xgap=2,
        ygap=2,
    )


def shares_figure(shares: pd.DataFrame, title: str) -> go.Figure:
    """Two shares for each label in the index: the first column filled, the second hollow."""
    places, top = np.arange(len(shares)), min(1.1 * np.nanmax([0.1, *shares.to_numpy().ravel()]), 1)
    names = [as_text(shorten(label)) for label in without_stem(shares.index).values()]
    figure = new_figure(
        110 + len(shares) * (28 if len(shares) <= 20 else 18),
        xaxis={"title": title, "tickformat": ".0%", "range": [-0.03 * top, 1.03 * top]},
        yaxis={"tickvals": places, "ticktext": names, "range": [len(shares) - 0.5, -0.5], "zeroline": False},
    )
    gaps = np.column_stack([shares, np.full(len(shares), np.nan)]).ravel()
    figure.add_scatter(
        x=gaps,
        y=places.repeat(3),
        mode="lines",
        line={"color": FAINT, "width": 4},
        hoverinfo="skip",
        showlegend=False,
    )
    for (name, values), colour, symbol in zip(
        shares.items(), (TEAL, ORANGE), ("circle", "diamond-open"), strict=True
    ):
        marker = {"color": colour, "symbol": symbol, "size": 11, "line": {"width": 2, "color": colour}}
        figure.add_scatter(
            x=values, y=places, mode="markers", marker=marker, name=name, hovertemplate="%{x:.1%}"
        )
    return figure


def _bin_edges(distinct: np.ndarray) -> np.ndarray:
    """Rounded values lie on a grid. A bin takes whole steps of it, or some would catch more than others."""
    step, span = np.diff(distinct).min(), np.ptp(distinct)
    step = max(step, span * 1e-6)
    width = step * np.ceil((span / step + 1) / _BARS - 1e-6)
    return distinct[0] - step / 2 + width * np.arange(np.ceil((span + step) / width - 1e-6) + 1)


def condition_figure(column: pd.Series, conditions: Sequence[Condition], mask: np.ndarray) -> go.Figure:
    """An attribute's histogram, with the subgroup's rows and its thresholds."""
    figure = new_figure(
        280,
        barmode="stack",
        bargap=0.05,
        xaxis={"title": as_text(shorten(str(column.name), 76))},
        yaxis={"title": "Rows"},
    )
    parts: Mapping[str, np.ndarray] = {"in the subgroup": mask, "other rows": ~mask}
    if kind_of(column) == "nominal":
        codes, levels = nominal_codes(column)
        inside, outside = (np.bincount(codes[part], minlength=len(levels) + 1) for part in parts.values())
        shown = np.sort(np.lexsort([-outside, -inside])[:_CATEGORIES])
        shown = shown[(inside + outside)[shown] > 0]
        counts, centres = [inside[shown], outside[shown]], np.arange(len(shown))
        names = [as_text(shorten(levels[code - 1])) if code else "(missing)" for code in shown]
        figure.update_xaxes(tickvals=centres, ticktext=names)
    else:
        # A date axis takes milliseconds.
        unit, axis = (1000, "date") if kind_of(column) == "date" else (1, "linear")
        values = as_numbers(column) * unit
        finite = np.isfinite(values)
        centres = np.unique(values[finite])
        edges = np.append(centres, np.inf)
        if len(centres) > _BARS:
            edges = _bin_edges(centres)
            centres = (edges[1:] + edges[:-1]) / 2
        counts = [np.histogram(values[finite & part], edges)[0] for part in parts.values()]
        figure.update_xaxes(type=axis)
        if (missing := np.isnan(values)).any():
            note = (
                f"{missing.sum():,} missing are not drawn, {(missing & mask).sum():,} of them in the subgroup"
            )
            figure.update_xaxes(title=f"{figure.layout.xaxis.title.text}<br>({note})")
        for condition in conditions:
            if isinstance(condition.value, int | float) and np.isfinite(condition.value):
                line = {"color": ORANGE, "dash": "dash", "width": 2}
                name = as_text(f"{condition.operator} {condition.printed_value}")
                top = (counts[0] + counts[1]).max(initial=0)
                figure.add_scatter(
                    x=[condition.value * unit] * 2, y=[0, top], mode="lines", line=line, name=name
                )
    for name, heights, colour in zip(parts, counts, (TEAL, FAINT), strict=True):
        figure.add_bar(x=centres, y=heights, name=name, marker_color=colour, hovertemplate="%{y} rows")
    return figure.update_layout(legend={"traceorder": "normal"})
