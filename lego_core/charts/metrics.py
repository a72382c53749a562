"""Charts of a run's measures: by classifier, by label, as paired differences, and against their cost."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lego_core.charts.panels import axis_suffix
from lego_core.charts.style import (
    BLUE,
    FAINT,
    GREY,
    ORANGE,
    SERIES,
    TEAL,
    VIOLET,
    as_text,
    named_axis,
    new_figure,
)
from lego_core.classifiers.registry import METHODS
from lego_core.evaluation.cases import fill_levels, levels_of
from lego_core.evaluation.differences import OUTCOMES, Differences
from lego_core.evaluation.factors import row_titles, sorted_by, title_of
from lego_core.evaluation.measures import LABEL_MEASURES, Measure, measure_named
from lego_core.evaluation.tables import fold_summary
from lego_core.text.names import shorten, without_stem
from lego_core.text.phrases import mid_sentence, signed

MOST_LABELS = 40
_SETS = {
    "": {"color": BLUE, "symbol": "circle"},
    "O": {"color": BLUE, "symbol": "circle"},
    "S": {"color": ORANGE, "symbol": "square"},
    "L": {"color": TEAL, "symbol": "diamond"},
}
_OUTCOMES = {
    "helped": {"color": TEAL, "symbol": "diamond"},
    "hurt": {"color": ORANGE, "symbol": "square"},
    "noise": {"color": BLUE, "symbol": "circle-open"},
    "same": {"color": GREY, "symbol": "circle"},
    "untested": {"color": VIOLET, "symbol": "diamond-open"},
}


def metric_chart(measures: pd.DataFrame, dataset: str, names: Sequence[str]) -> go.Figure:
    """A panel for each measure: each classifier's mean, on a line from its lowest fold to its highest."""
    summary = fill_levels(fold_summary(measures[measures["dataset"] == dataset], names), "selector")
    summary = sorted_by(summary, ["method", "learner", "selector"])
    positions, rows = pd.factorize(pd.Series(row_titles(summary)))
    summary = summary.assign(position=positions, row=[as_text(title) for title in rows[positions]])
    sets = levels_of(summary, "attributes") or [""]  # scores from elsewhere may have none
    traces, axes = [], {}
    for panel, name in enumerate(names):
        suffix = axis_suffix(panel)
        axes[f"xaxis{suffix}"] = _value_axis(measure_named(name), "<br>") | {
            "domain": ((panel + 0.04) / len(names), (panel + 0.96) / len(names)),
            "anchor": "y",
            "nticks": 12 // len(names) + 3,
        }
        if measure_named(name).cost:
            means = summary.loc[summary["measure"] == name, "mean"]
            wide = means.max() > 50 * means.min() > 0
            axes[f"xaxis{suffix}"] |= {"type": "log", "dtick": 1} if wide else {"rangemode": "tozero"}
        for attributes in sets:
            cells = summary[(summary["measure"] == name) & (summary["attributes"] == attributes)]
            whiskers = {"array": cells["max"] - cells["mean"], "arrayminus": cells["mean"] - cells["min"]}
            traces.append(
                _set_markers(attributes, sets, cells["mean"], cells["position"])
                | {
                    "xaxis": f"x{suffix}",
                    "showlegend": bool(attributes) and not panel,
                    "error_x": whiskers | {"width": 0, "thickness": 1.5, "color": _SETS[attributes]["color"]},
                    "customdata": cells[["row", "min", "max", "count"]].to_numpy(),
                    "hovertemplate": "%{customdata[0]}<br>mean %{x:.3f}, from %{customdata[1]:.3f} "
                    "to %{customdata[2]:.3f}<br>folds: %{customdata[3]}",
                }
            )
    folds = summary["count"].max()
    title = dataset + (f": mean and range over {folds} folds" if folds > 1 else "")
    if summary["count"].min() < folds > 1:
        title += ", or over those that have a value"
    figure = _row_chart(list(rows), 14 + 10 * len(sets), title, traces, **axes)
    if len(rows) > 8:  # axes at the bottom would be out of sight
        legend = {"yref": "container", "yanchor": "top", "y": 1 - 32 / figure.layout.height}
        figure.update_xaxes(side="top").update_layout(margin={"t": 130, "b": 10}, legend=legend)
    return figure


def label_chart(pooled: pd.DataFrame, name: str, title: str) -> go.Figure:
    """One classifier's `pooled_labels`, for the most frequent labels."""
    positions, labels = pd.factorize(pooled["label"])
    shown = pooled.assign(position=positions)[positions < MOST_LABELS]
    sets = levels_of(shown, "attributes")
    traces = [
        _set_markers(attributes, sets, cells[name], cells["position"])
        | {
            "customdata": [(as_text(row.label), row.support) for row in cells.itertuples()],
            "hovertemplate": "%{customdata[0]}: %{x:.3f}<br>rows with the label: %{customdata[1]}",
        }
        for attributes in sets
        for cells in [shown[shown["attributes"] == attributes]]
    ]
    if len(labels) > MOST_LABELS:
        title += f" (the {MOST_LABELS} most frequent of {len(labels):,} labels)"
    axis = _value_axis(LABEL_MEASURES[name]) | {"range": (-0.02, 1.02)}
    return _row_chart(list(without_stem(labels[:MOST_LABELS]).values()), 32, title, traces, xaxis=axis)


def difference_chart(
    differences: Differences, dataset: str | None = None, averaged: bool = False
) -> go.Figure:
    """Each fold's change from O, and the mean with its outcome.

    By classifier on one `dataset`; else by dataset, for the best classifiers or `averaged` over all.
    """
    if dataset is None:
        table = differences.datasets if averaged else differences.best
        rows, title = list(table["dataset"]), "With the descriptions against without"
        if table["classifiers"].max() > 1:
            title += ", averaged over the classifiers" if averaged else ": the best classifier on each side"
    else:
        table = differences.classifiers[differences.classifiers["dataset"] == dataset]
        rows, title = row_titles(table), f"Each classifier on {dataset}"
    positions = np.arange(len(table))
    traces: list[dict[str, Any]] = [
        {
            "x": np.concatenate(list(table["changes"])),
            "y": np.repeat(positions, table["changes"].map(len)),
            "name": "One fold",
            "marker": {"color": GREY, "size": 6, "opacity": 0.55},
            "hovertemplate": "One fold: %{x:+.3f}<extra></extra>",
        }
    ]
    for outcome, marker in _OUTCOMES.items():
        if (chosen := (table["outcome"] == outcome).to_numpy()).any():
            traces.append(
                {
                    "x": table["change"][chosen],
                    "y": positions[chosen],
                    "name": f"Mean: {mid_sentence(OUTCOMES[outcome])}",
                    "marker": marker | {"size": 12, "line": {"width": 2, "color": marker["color"]}},
                    "hovertext": [signed(change) for change in table["change"][chosen]],
                    "hoverinfo": "text+name",
                    "hoverlabel": {"namelength": -1},
                    "meta": outcome,
                }
            )
    measure = measure_named(differences.measure)
    axis = _value_axis(measure) | {
        "title": f"Change in {mid_sentence(measure.title)}, {differences.attributes} − O "
        f"({'right' if measure.higher_is_better else 'left'} of zero, the descriptions did better)",
        **{"zeroline": True, "zerolinecolor": GREY, "zerolinewidth": 1.5, "rangemode": "tozero"},
    }
    return _row_chart(rows, 30, title, traces, xaxis=axis)


def queries_chart(measures: pd.DataFrame, dataset: str, name: str) -> go.Figure | None:
    """Models asked against quality, for the pairwise methods and BR. None without a pairwise method."""
    pairwise = [method for method, about in METHODS.items() if about.pairwise]
    rows = measures[(measures["dataset"] == dataset) & measures["method"].isin([*pairwise, "br"])]
    if not rows["method"].isin(pairwise).any():
        return None
    factors = ["method", "learner", "selector", "attributes"]
    means = fold_summary(rows, ["queries", name]).pivot(index=factors, columns="measure", values="mean")
    means = means.reset_index()
    sets = levels_of(means, "attributes")
    figure = _titled(420, f"{dataset}: each classifier's mean over the folds")
    for colour, method in zip(SERIES, levels_of(means, "method"), strict=False):
        cells = means[means["method"] == method]
        named = zip(row_titles(cells), cells["attributes"], strict=True)
        figure.add_scatter(
            x=cells["queries"],
            y=cells[name],
            mode="markers",
            name=title_of("method", method),
            marker={
                "color": colour,
                "size": 10,
                "symbol": [_SETS[key]["symbol"] for key in cells["attributes"]],
            },
            hovertext=[as_text(f"{row} · {title_of('attributes', key)}") for row, key in named],
            hovertemplate="%{hovertext}<br>%{y:.3f} with %{x:.1f} queries<extra></extra>",
        )
    for key in sets:
        marker = {"color": GREY, "size": 9, "symbol": _SETS[key]["symbol"] + "-open"}
        figure.add_scatter(
            x=[None], y=[None], mode="markers", name=title_of("attributes", key), marker=marker
        )
    return figure.update_layout(
        xaxis=_value_axis(measure_named("queries")) | {"rangemode": "tozero"},
        yaxis=_value_axis(measure_named(name)),
    )


def _value_axis(measure: Measure, separator: str = " ") -> dict[str, Any]:
    title = measure.title + (
        "" if measure.higher_is_better or measure.cost else f"{separator}(lower is better)"
    )
    return {"title": title, "showgrid": True, "gridcolor": FAINT, "zeroline": False, "automargin": True}


def _set_markers(attributes: str, sets: list[str], values: pd.Series, rows: pd.Series) -> dict[str, Any]:
    return {
        "x": values,
        "y": rows + 0.24 * (sets.index(attributes) - (len(sets) - 1) / 2),
        "name": title_of("attributes", attributes),
        "legendgroup": attributes,
        "marker": _SETS[attributes] | {"size": 9},
    }


def _titled(height: int, title: str, **layout: Any) -> go.Figure:
    heading = {"text": as_text(title), "font": {"size": 14}, "pad": {"t": 8, "l": 4}}
    corner = {"x": 0, "xanchor": "left", "y": 1, "yanchor": "top"}
    return new_figure(height, title=heading | corner, margin={"t": 62}, showlegend=True, **layout)


def _row_chart(
    rows: list[str], row_height: int, title: str, traces: list[dict[str, Any]], **axes: Any
) -> go.Figure:
    """Named rows from the top down, with a faint line between neighbours."""
    rules = {"tickvals": np.arange(len(rows) - 1) + 0.5, "showgrid": True, "gridcolor": FAINT}
    names = named_axis([as_text(shorten(row, 48)) for row in rows], minor=rules, fixedrange=False)
    figure = _titled(140 + max(row_height * len(rows), 90), title, yaxis=names, hovermode="closest", **axes)
    return figure.add_traces([{"type": "scatter", "mode": "markers"} | trace for trace in traces])
