"""Charts that describe a dataset."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lego_core.charts.style import FAINT, GREY, HEAT, ORANGE, SERIES, TEAL, as_text, named_axis, new_figure
from lego_core.data import statistics
from lego_core.data.frames import as_numbers, kind_of
from lego_core.text.names import shorten, without_stem

_ROW = 24
# Never opaque, so that the page's own text colour reads on every cell.
_DEEPEST = "rgba(20, 149, 143, 0.62)"
_RISING = (HEAT[0], (1, _DEEPEST))
_DIVERGING = (
    (0, "rgba(224, 123, 34, 0.62)"),
    (0.499, "rgba(224, 123, 34, 0.03)"),
    (0.501, HEAT[0][1]),
    (1, _DEEPEST),
)


def _label_axis(names: Iterable[object], length: int = 28, down: bool = True) -> dict[str, Any]:
    return named_axis([as_text(shorten(str(name), length)) for name in names], down)


def _short(labels: Iterable[str]) -> list[str]:
    return list(without_stem(labels).values())


def _height(rows: int, least: int = 260) -> int:
    return max(least, 90 + _ROW * rows)


def frequency_figure(Y: pd.DataFrame, labels: list[str]) -> go.Figure:
    counts = Y[labels].sum()
    figure = new_figure(
        _height(len(labels), 420),
        xaxis={"title": "Rows with the label", "range": [0, 1.25 * max(1, Y.sum().max())], "showgrid": True},
        yaxis=_label_axis(_short(labels)),
        bargap=max(0.25, 1 - len(labels) / 10),
    )
    return figure.add_bar(
        x=counts,
        y=list(range(len(labels))),
        orientation="h",
        marker_color=TEAL,
        text=[f"{count:,} ({count / len(Y):.{0 if count * 100 >= len(Y) else 1}%})" for count in counts],
        textposition="outside",
        cliponaxis=False,
        customdata=list(map(as_text, labels)),
        hovertemplate="%{customdata}: %{text}<extra></extra>",
    )


def imbalance_figure(Y: pd.DataFrame, labels: list[str]) -> go.Figure:
    ratios = statistics.imbalance(Y)
    largest = np.nanmax([2, *ratios.to_numpy().ravel()])
    ticks = [
        step * 10**power
        for power in range(9)
        for step in ((1, 1.25, 1.5, 2, 3, 5) if largest < 6 else (1, 2, 5))
    ]
    figure = new_figure(
        _height(len(labels), 320),
        xaxis={
            "title": "Ratio (1 is balanced)",
            "type": "log",
            "range": [-0.03, np.log10(largest) + 0.06],
            "tickvals": ticks,
            "showgrid": True,
        },
        yaxis=_label_axis(_short(labels)) | {"showgrid": True},
    )
    series = (
        ("between", "Commonest label : this label", TEAL, "circle"),
        ("within", "Rows without : rows with it, or the reverse", ORANGE, "diamond-open"),
    )
    for column, name, colour, symbol in series:
        figure.add_scatter(
            x=ratios.loc[labels, column],
            y=list(range(len(labels))),
            name=name,
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 10, "line": {"width": 2 * ("open" in symbol)}},
            customdata=list(map(as_text, labels)),
            hovertemplate=f"%{{customdata}}<br>{name} = %{{x:.1f}} : 1<extra></extra>",
        )
    return figure


def co_occurrence_figure(Y: pd.DataFrame, correlation: bool = False) -> go.Figure:
    """The diagonal is left empty, or it would take the whole colour scale."""
    together, phi = statistics.co_occurrence(Y).to_numpy(), statistics.correlation(Y).to_numpy()
    values = np.array(phi if correlation else together, float)
    np.fill_diagonal(values, np.nan)
    names, size = list(map(as_text, Y.columns)), Y.shape[1]
    reach = np.nanmax([0.1 if correlation else 1, *np.abs(values).ravel()])
    figure = new_figure(
        max(420, 190 + min(26, 900 // size + 4) * size),
        xaxis=_label_axis(_short(Y.columns), 20, down=False) | {"tickangle": -40 if size > 8 else None},
        yaxis=_label_axis(_short(Y.columns)),
    )
    written = [
        ["" if np.isnan(v) else f"{v:.2f}" if correlation else f"{v:,.0f}" for v in row] for row in values
    ]
    return figure.add_heatmap(
        z=values,
        zmin=-reach if correlation else 0,
        zmax=reach,
        colorscale=_DIVERGING if correlation else _RISING,
        colorbar={"title": "Correlation" if correlation else "Rows", "thickness": 12, "outlinewidth": 0},
        xgap=1,
        ygap=1,
        hoverongaps=False,
        hoverinfo="text",
        hovertext=[
            [
                f"{a} and {b}<br>{together[i, j]:,} rows, correlation {phi[i, j]:.2f}"
                for j, b in enumerate(names)
            ]
            for i, a in enumerate(names)
        ],
    ).add_scatter(
        # Text of its own, because a heat map would colour it for an opaque scale.
        x=list(range(size)) * size if size <= 20 else [],
        y=np.repeat(range(size), size) if size <= 20 else [],
        text=[text for row in written for text in row] if size <= 20 else [],
        mode="text",
        textfont={"size": 12 if size <= 14 else 10},
        hoverinfo="skip",
        showlegend=False,
    )


def set_size_figure(Y: pd.DataFrame) -> go.Figure:
    counts = np.bincount(Y.to_numpy().sum(axis=1))
    figure = new_figure(
        420,
        xaxis={"title": "Labels in the row", "dtick": 1 + len(counts) // 12, "tick0": 0},
        yaxis={"title": "Rows"},
    )
    return figure.add_bar(
        x=np.arange(len(counts)),
        y=counts,
        marker_color=TEAL,
        hovertemplate="%{y:,} rows with %{x}<extra></extra>",
    )


def upset_figure(Y: pd.DataFrame, most_sets: int = 15, most_labels: int = 25) -> go.Figure:
    """The commonest label sets as bars, above a matrix of dots that says which labels each set has."""
    Y = Y[statistics.frequencies(Y).index]
    sets, counts = statistics.commonest_sets(Y, most_sets)
    used = np.flatnonzero(sets.any(axis=0))
    shown, hidden = used[:most_labels], sets[:, used[most_labels:]].sum(axis=1)
    names = [*_short(Y.columns[shown]), *(["other labels"] if hidden.any() else [])]
    matrix = _ROW * max(1, len(names))
    height = max(420, matrix + 220)
    share, columns = min(0.6 if len(names) < 8 else 1, matrix / (height - 40)), list(range(len(sets)))
    hover = ["<br>".join(map(as_text, Y.columns[row == 1][:30])) or "No label" for row in sets]
    figure = new_figure(
        height,
        showlegend=False,
        xaxis={"visible": False, "range": [-0.6, len(sets) - 0.4], "fixedrange": True},
        yaxis=_label_axis(names) | {"domain": [0, share]},
        yaxis2={"domain": [share + 0.02, 1], "anchor": "x", "visible": False, "range": [0, 1.15 * counts[0]]},
    )
    figure.add_bar(
        x=columns,
        y=counts,
        yaxis="y2",
        marker_color=TEAL,
        text=[f"{count:,}" for count in counts],
        textposition="outside",
        cliponaxis=False,
        customdata=hover,
        hovertemplate="<b>%{y:,} rows with exactly</b><br>%{customdata}<extra></extra>",
    )
    across, down = np.indices((len(sets), len(shown))).reshape(2, -1)
    figure.add_scatter(x=across, y=down, mode="markers", marker={"color": FAINT, "size": 9}, hoverinfo="skip")
    members = [np.flatnonzero(row).tolist() for row in sets[:, shown]]
    figure.add_scatter(
        x=[x for column, rows in enumerate(members) for x in [*[column] * len(rows), None]],
        y=[y for rows in members for y in [*rows, None]],
        mode="lines+markers",
        marker={"color": TEAL, "size": 12},
        line={"color": TEAL, "width": 2},
        hoverinfo="skip",
    )
    if hidden.any():
        more = [f"+{count}" if count else "" for count in hidden]
        figure.add_scatter(x=columns, y=[len(shown)] * len(sets), text=more, mode="text", hoverinfo="skip")
    return figure


def attribute_figure(column: pd.Series, Y: pd.DataFrame) -> go.Figure:
    """An attribute's distribution on all rows, and on the rows of each label."""
    groups = [np.ones(len(Y), bool), *(Y.to_numpy().T == 1)]
    figure = new_figure(_height(len(groups) + 2, 340), yaxis=_label_axis(["All rows", *_short(Y.columns)]))
    if kind_of(column) == "nominal" or column.nunique() <= 2:
        return _add_shares(figure, column, groups)
    is_date = kind_of(column) == "date"
    values = as_numbers(column) * (1000 if is_date else 1)
    for position, rows in enumerate(groups):
        if len(known := values[rows & ~np.isnan(values)]):
            parts = ("lowerfence", "q1", "median", "q3", "upperfence")
            quantiles = np.quantile(known, [0.05, 0.25, 0.5, 0.75, 0.95])
            figure.add_box(
                y=[position],
                orientation="h",
                width=0.6,
                marker_color=TEAL if position else GREY,
                line_width=1.5,
                hoverinfo="x",
                **{part: [value] for part, value in zip(parts, quantiles, strict=True)},
            )
    axis = {"title": as_text(column.name), "type": "date" if is_date else "linear", "showgrid": True}
    return figure.update_layout(showlegend=False, xaxis=axis | {"zeroline": False})


def _add_shares(figure: go.Figure, column: pd.Series, groups: list[np.ndarray]) -> go.Figure:
    """The commonest values each get a colour; the rest and the missing ones are pooled."""
    counts = column.value_counts()
    counts = counts[counts > 0]
    common = counts.index[: len(SERIES) - 1].sort_values()
    parts = [
        (as_text(shorten(str(value))), column == value, colour)
        for value, colour in zip(common, SERIES, strict=False)
    ]
    parts.append(("(other values)", column.notna() & ~column.isin(common), GREY))
    parts.append(("(missing)", column.isna(), FAINT))
    for name, matches, colour in parts:
        if (flags := matches.to_numpy(bool)).any():
            figure.add_bar(
                x=[flags[rows].mean() if rows.any() else None for rows in groups],
                y=list(range(len(groups))),
                orientation="h",
                name=name,
                marker_color=colour,
                hovertemplate=f"{name}: %{{x:.1%}}<extra></extra>",
            )
    axis = {"title": f"Share of the rows, by {as_text(column.name)}", "tickformat": ".0%", "range": [0, 1]}
    return figure.update_layout(barmode="stack", showlegend=True, legend_traceorder="normal", xaxis=axis)
