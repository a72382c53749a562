"""Networks on a circle. The global network fixes each label's place, so that drawings can be compared.

A clickable point carries `customdata`: [i, i] for the i-th label, and [i, j] for a link.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import networkx as nx
import numpy as np
import plotly.graph_objects as go

from lego_core.charts.style import BLUE, FAINT, GREY, ORANGE, TEAL, VIOLET, as_text, new_figure, shorten
from lego_core.networks.comparison import Comparison
from lego_core.networks.network import Network, Pair
from lego_core.text.names import without_stem

READING = (
    "A line joins two labels that depend on each other directly. It is an arrow only where the data fixes "
    "its direction, and even then it does not show a cause. A hollow label is constant on these rows."
)
_CROWDED = 20  # beyond this many labels, their names point outwards
_BUSY_OVERLAY = 30  # beyond this many edits, v-structures show only when asked for in the legend
_CLICK_SPACING = 0.28  # of the circle's radius
_STILL_OPAQUE = {"marker": {"opacity": 1}}


@lru_cache(maxsize=32)
def _angles(network: Network) -> dict[str, float]:
    """Places on the circle that keep linked labels close together."""
    from scipy.optimize import quadratic_assignment

    m = len(network.labels)
    links = nx.to_numpy_array(network.to_networkx().to_undirected())
    steps = np.abs(np.arange(m) - np.arange(m)[:, None])
    options = {"P0": "randomized", "rng": np.random.default_rng(0)}
    tries = [quadratic_assignment(links, np.minimum(steps, m - steps), options=options) for _ in range(12)]
    places = min(tries, key=lambda found: found.fun).col_ind
    return dict(zip(network.labels, np.pi / 2 - 2 * np.pi * places / m, strict=True))


def _touching(pairs: Iterable[Pair], focus: str | None) -> list[Pair]:
    return sorted(pair for pair in pairs if focus is None or focus in pair)


class _Drawing:
    def __init__(self, layout: Network) -> None:
        self.labels, self.angles = layout.labels, _angles(layout)
        self.names = {label: shorten(name, 20) for label, name in without_stem(self.labels).items()}
        self.crowded = len(self.labels) > _CROWDED
        self.node_size = 9 if self.crowded else 14 if len(self.labels) > 14 else 18
        self.font_size = 11 if self.crowded else 12 if len(self.labels) > 14 else 14
        self.scale = 0.6 if self.crowded else 0.8 if len(self.labels) > 8 else 1.0
        self.traces: list[dict[str, Any]] = []

    def place(self, label: str) -> np.ndarray:
        return np.array([np.cos(self.angles[label]), np.sin(self.angles[label])])

    def _add(self, points: Iterable[Any], **trace: Any) -> None:
        x, y = np.array(list(points), float).reshape(-1, 2).round(4).T.tolist()
        self.traces.append(
            {"type": "scatter", "x": x, "y": y, "showlegend": False, "hoverinfo": "skip", **trace}
        )

    def lines(
        self, pairs: Iterable[Pair], colour: str, width: float, dash: str = "solid", **trace: Any
    ) -> None:
        points = [point for pair in pairs for point in (*map(self.place, pair), (np.nan, np.nan))]
        if points:
            self._add(
                points,
                mode="lines",
                line={"color": colour, "width": width * self.scale, "dash": dash},
                **trace,
            )

    def arrowheads(self, arrows: Iterable[Pair], colour: str) -> None:
        ends = [self.place(label) for arrow in arrows for label in arrow]
        marker = {"symbol": "arrow", "angleref": "previous", "standoff": self.node_size / 2, "color": colour}
        sizes = [0, 14 * self.scale] * (len(ends) // 2)
        self._add(
            ends,
            mode="markers",
            marker={**marker, "size": sizes, "opacity": 1, "line": {"width": 0}},
            unselected=_STILL_OPAQUE,
        )

    def _clickable(
        self, points: Iterable[Any], pairs: Sequence[Pair], hover: list[str], **trace: Any
    ) -> None:
        indices = [[self.labels.index(label) for label in pair] for pair in pairs]
        self._add(
            points, customdata=indices, hovertext=hover, hoverinfo="text", unselected=_STILL_OPAQUE, **trace
        )

    def handles(
        self, notes: Mapping[Pair, str], colour: str, symbol: str = "circle", size: int = 7, **trace: Any
    ) -> None:
        """A mark to click on each link, off its middle, where the links across the circle would all meet."""
        points = [0.58 * self.place(one) + 0.42 * self.place(other) for one, other in notes]
        hover = {pair: as_text(f"{' – '.join(pair)}: {note}") for pair, note in notes.items()}
        marker = {"color": colour, "symbol": symbol, "size": size * self.scale}
        self._clickable(
            points, list(notes), list(hover.values()), **{"mode": "markers", "marker": marker, **trace}
        )
        # Plotly reports clicks on points only, so unseen ones make the rest of the line answer too.
        if self.crowded:
            return
        along = [(point, pair) for pair in notes for point in self._along(pair)]
        points, pairs = [point for point, _ in along], [pair for _, pair in along]
        shown = {key: trace[key] for key in ("legendgroup", "visible") if key in trace}
        unseen = {"color": "rgba(0, 0, 0, 0)", "size": 4}
        self._clickable(
            points, pairs, [hover[pair] for pair in pairs], mode="markers", marker=unseen, **shown
        )

    def _along(self, link: Pair) -> np.ndarray:
        """As few points as leave no gap for the pointer, since each costs the browser time."""
        start, end = map(self.place, link)
        return np.linspace(start, end, math.ceil(math.dist(start, end) / _CLICK_SPACING) + 1)[1:-1]

    def finish(self, constant: Mapping[str, int]) -> go.Figure:
        """Add the labels on top. Constant ones are hollow."""
        always = {label: f": always {value} here" for label, value in constant.items()}
        symbols = ["circle-open" if label in constant else "circle" for label in self.labels]
        self._clickable(
            map(self.place, self.labels),
            [(label, label) for label in self.labels],
            [as_text(label + always.get(label, "")) for label in self.labels],
            mode="markers",
            marker={
                "size": self.node_size,
                "color": TEAL,
                "symbol": symbols,
                "line": {"width": 2, "color": TEAL},
            },
        )
        longest = max(map(len, self.names.values()))
        side = 20 + longest * math.ceil(self.font_size / 2)
        end = side if self.crowded else 32
        keyed = any(trace["showlegend"] for trace in self.traces)
        axis = {"visible": False, "range": [-1.1, 1.1], "fixedrange": True}
        return new_figure(
            (480 if self.crowded else 280 if len(self.labels) <= 8 else 400) + 2 * end + 50 * keyed,
            margin={"l": side, "r": side, "t": end + 50 * keyed, "b": end},
            xaxis=axis,
            yaxis={**axis, "scaleanchor": "x"},
            legend={"xref": "container", "yref": "container", "yanchor": "top"},
            annotations=[self._name(label) for label in self.labels],
            hovermode="closest",
            hoverdistance=30,
            dragmode=False,
        ).add_traces(self.traces)

    def _name(self, label: str) -> dict[str, Any]:
        x, y = self.place(label)
        text = self.names[label]
        name = {"x": x, "y": y, "text": as_text(text), "showarrow": False}
        if self.crowded:
            reach = 12 + 2.9 * len(text)
            turn = (90 - np.degrees(self.angles[label])) % 180 - 90
            return {
                **name,
                "xshift": reach * x,
                "yshift": reach * y,
                "textangle": turn,
                "font": {"size": self.font_size},
            }
        anchor = "center" if abs(x) < 0.05 else "left" if x > 0 else "right"
        return {
            **name,
            "xanchor": anchor,
            "xshift": 0 if anchor == "center" else 12 * np.sign(x),
            "yshift": 21 * y**3,
            "font": {"size": self.font_size},
        }


def network_figure(
    network: Network, layout: Network | None = None, arcs: bool = False, focus: str | None = None
) -> go.Figure:
    """An arrow shows only where all equivalent networks agree, unless `arcs` asks for this one's own.

    With `focus`, only that label's links are drawn.
    """
    drawing = _Drawing(layout or network)
    links = _touching(network.skeleton, focus)
    drawing.lines(links, GREY, 2)
    drawing.arrowheads(_touching(network.edges if arcs else network.arrows, focus), GREY)
    drawing.handles(dict.fromkeys(links, "link"), GREY, size=5)
    return drawing.finish(network.constant_labels)


def overlay_figure(
    comparison: Comparison, layout: Network | None = None, focus: str | None = None
) -> go.Figure:
    """Both networks in one. Each kind of change has its own line and its own sign, besides its colour."""
    drawing = _Drawing(layout or comparison.before)
    busy = focus is None and comparison.edits > _BUSY_OVERLAY
    styles = {
        "kept link": (FAINT if busy else GREY, 1.5, "solid", "circle", 5),
        "lost link": (ORANGE, 2.5, "dash", "x", 12),
        "gained link": (BLUE, 4, "solid", "cross", 16),
        "lost v-structure": (VIOLET, 2, "dot", "triangle-down", 12),
        "gained v-structure": (VIOLET, 2, "dashdot", "triangle-up", 12),
    }
    groups = {"kept link": comparison.kept, **comparison.changes}
    for change, (colour, width, dash, symbol, size) in styles.items():
        if pairs := _touching(groups[change], focus):
            group: dict[str, Any] = {
                "legendgroup": change,
                "visible": "legendonly" if busy and colour == VIOLET else True,
            }
            drawing.lines(pairs, colour, width, dash, **group)
            drawing.handles(dict.fromkeys(pairs, change), colour, symbol, size, **group)
            line, marker = {"color": colour, "width": width, "dash": dash}, {"symbol": symbol, "size": size}
            key = {"name": f"{change} ({len(pairs)})", "showlegend": True, "line": line, "marker": marker}
            drawing.traces.append(
                {"type": "scatter", "x": [None], "y": [None], "mode": "lines+markers", **key, **group}
            )
    return drawing.finish(comparison.after.constant_labels).update_layout(legend={"itemwidth": 50})


def stability_figure(network: Network, shares: Mapping[Pair, float], layout: Network) -> go.Figure:
    """The more often a link appears, the thicker. Links that the network lacks show from one in four."""
    drawing = _Drawing(layout)
    own = {pair: shares.get(pair, 0.0) for pair in sorted(network.skeleton)}
    others = {pair: share for pair, share in shares.items() if share >= 0.25 and pair not in own}
    for links, colour, dash, name in (
        (others, GREY, "dot", "only in resamples"),
        (own, BLUE, "solid", "in its network"),
    ):
        widths = {pair: 1 + round(5 * share) for pair, share in links.items()}
        for width in sorted(set(widths.values())):
            pairs = [pair for pair in links if widths[pair] == width]
            drawing.lines(pairs, colour, width, dash, name=name, showlegend=width == max(widths.values()))
        written: dict[str, Any] = {}
        if links is own and len(own) <= 12:
            text = [f"{share:.0%}" for share in own.values()]
            written = {
                "mode": "markers+text",
                "text": text,
                "textfont": {"color": "white", "size": 11},
                "size": 32 / drawing.scale,
            }
        drawing.handles(
            {pair: f"in {share:.0%} of the resamples" for pair, share in links.items()}, colour, **written
        )
    return drawing.finish(network.constant_labels)
