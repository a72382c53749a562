"""The critical-difference diagram: mean ranks on a line, and bars over those that cannot be told apart."""

import textwrap

import numpy as np
import plotly.graph_objects as go

from lego_core.charts.style import BARE, GREY, ORANGE, TEAL, as_text, new_figure
from lego_core.evaluation.ranks import Ranking
from lego_core.text.names import shorten

# In pixels, downwards from the line of ranks.
_BAR_STEP, _NAME_STEP, _NOTE_LINE, _HEADROOM = 13, 26, 17, 62


def critical_difference_diagram(ranking: Ranking) -> go.Figure:
    """Draw the mean ranks, with a bar through each set that cannot be told apart.

    Parameters
    ----------
    ranking : Ranking
        From `rank_cases`. Under Wilcoxon–Holm a bar can pass a level that is not in its set, so each member
        has a dot.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> import lego_core as lego
    >>> cases = lego.make_cases(lego.open_run("example-thesis").measures(), "learner", ["micro_f1"])
    >>> figure = critical_difference_diagram(lego.rank_cases(cases, "wilcoxon-holm"))
    """
    levels, groups = len(ranking.mean_ranks), ranking.groups()
    left = (levels + 1) // 2
    first_name = _BAR_STEP * len(groups) + _NAME_STEP
    depth = first_name + _NAME_STEP * (left - 0.4)
    # The best names hang to the left and the worst to the right, outermost on top, so that no lines cross.
    heights = [
        first_name + _NAME_STEP * (place if place < left else levels - 1 - place) for place in range(levels)
    ]
    names = [
        f"&nbsp;{as_text(shorten(title, 40))}  <b>{rank:.2f}</b>&nbsp;"
        for title, rank in ranking.mean_ranks.items()
    ]
    ends = (1 - 0.04 * levels, levels * 1.04)
    note = [line for text in (ranking.cases_text, ranking.test_text()) for line in textwrap.wrap(text, 125)]
    note_height = _NOTE_LINE * len(note) + 16

    def name_axis(part: slice) -> dict[str, object]:
        return {
            "range": (depth, -_HEADROOM),
            "tickvals": heights[part],
            "ticktext": names[part],
            "tickfont": {"size": 14},
            **BARE,
            **dict.fromkeys(("automargin", "fixedrange"), True),
        }

    figure = new_figure(
        int(_HEADROOM + depth + note_height),
        showlegend=False,
        margin={"t": 0, "b": note_height},
        xaxis={"range": ends, "visible": False, "fixedrange": True},
        yaxis=name_axis(slice(left)),
        yaxis2=name_axis(slice(left, None)) | {"overlaying": "y", "side": "right"},
    )
    _add_scale(figure, levels, ranking.critical_difference)
    for place, (title, rank) in enumerate(ranking.mean_ranks.items()):
        figure.add_scatter(
            x=[rank, rank, ends[place >= left]],
            y=[0, heights[place], heights[place]],
            yaxis="y" if place < left else "y2",
            mode="lines+markers",
            line={"color": GREY, "width": 1.3},
            marker={"color": TEAL, "size": [10, 0, 0], "opacity": 1, "line": {"width": 0}},
            hovertemplate=f"{as_text(title)}: mean rank {rank:.3f}<extra></extra>",
            meta="level",
        )
    for place, group in enumerate(groups, start=1):
        figure.add_scatter(
            x=[ranking.mean_ranks[title] for title in group],
            y=[_BAR_STEP * place + 3] * len(group),
            yaxis="y2",
            mode="lines+markers",
            line={"color": ORANGE, "width": 4},
            marker={"color": ORANGE, "size": 8},
            hovertemplate=f"Cannot be told apart:<br>{'<br>'.join(map(as_text, group))}<extra></extra>",
            meta="group",
        )
    return figure.add_annotation(
        text="<br>".join(map(as_text, note)),
        **{"xref": "paper", "x": 0.5, "yref": "paper", "y": 0, "yanchor": "top", "yshift": -6},
        showarrow=False,
        font={"size": 12},
    )


def _add_scale(figure: go.Figure, levels: int, critical_difference: float) -> None:
    """The line of ranks, and above it a ruler as long as the critical difference."""
    line = {"mode": "lines+markers", "line": {"color": GREY, "width": 1.5}, "hoverinfo": "skip"}
    ticks = {"symbol": "line-ns", "size": 8, "line": {"color": GREY, "width": 1.5}}
    ranks = list(range(1, levels + 1))
    figure.add_scatter(x=ranks, y=[0] * levels, marker=ticks, **line)
    figure.add_scatter(x=ranks, y=[-16] * levels, text=ranks, mode="text", hoverinfo="skip")
    words = "Mean rank (1 is best)"
    if not np.isnan(critical_difference):
        fits = critical_difference <= levels - 1
        words = (
            f"CD = {critical_difference:.3f}" + ("" if fits else ", longer than the scale") + f"  ·  {words}"
        )
        if fits:
            figure.add_scatter(
                x=[1, 1 + critical_difference], y=[-34, -34], marker=ticks, meta="ruler", **line
            )
    figure.add_annotation(text=words, x=1, y=-50, xanchor="left", showarrow=False)
