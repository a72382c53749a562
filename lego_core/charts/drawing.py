"""The marks that every network drawing is made of, in one panel or several that share a layout."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from lego_core.charts.layout import (
    SHELF_TITLE,
    Layout,
    Node,
    Size,
    checked_size,
    key_height,
    lay_out,
    text_width,
    wrap_markup,
)
from lego_core.charts.panels import UNSEEN, axis_suffix, clickable, key_entry, pixel_figure, scatter
from lego_core.charts.style import FAINT, GREY, ORANGE, SLATE, TEAL, as_text
from lego_core.mining.association import APART, TOGETHER
from lego_core.networks.network import Network, Pair
from lego_core.text.names import without_stem

SIDE_BY_SIDE = 24  # more linked labels than this need the whole width, so their panels are stacked
_TYPE_SIZES = (13, 17)  # in a small panel, and in a large one
_GUTTER = 20
_CLICK_SPACING = 36
_ALONG = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.2, 0.8])  # places on a link, the best first
# Tells the second panel from the first.
_TINT = {"type": "rect", "fillcolor": "rgba(138, 148, 158, 0.09)", "line": {"width": 0}, "layer": "below"}


class Stroke(NamedTuple):
    colour: str
    width: float
    dash: str = "solid"
    opacity: float = 1.0
    symbol: str = ""  # a mark on it


_SOLID, _DASHED = Stroke(TEAL, 3), Stroke(ORANGE, 3, "7px,4px")
SIGNS = {TOGETHER: _SOLID, APART: _DASHED}  # the key
PICKED = Stroke("rgba(138, 148, 158, 0.45)", 22)


def signed_stroke(log_odds_ratio: float, opacity: float = 1.0) -> Stroke:
    """Solid where two labels go together and dashed where they avoid each other, wider as it is stronger."""
    if not log_odds_ratio:
        return Stroke(GREY, 2, opacity=opacity)
    width = 1 + 0.8 * round(2 * min(abs(log_odds_ratio), 4))
    return (_SOLID if log_odds_ratio > 0 else _DASHED)._replace(width=width, opacity=opacity)


class Drawing:
    """A panel for each network. All `links` that any panel will draw must be named here.

    `size` is that of the whole figure, which grows higher if the names need it. `labels` narrows the drawing
    to some. The type grows with the panels, unless `type_size` is given. `tagged` and `like` are as in
    `lay_out`.
    """

    def __init__(
        self,
        networks: Sequence[Network],
        links: Iterable[Pair],
        size: Size,
        *,
        titles: Sequence[str] = (),
        key: Mapping[str, Stroke] | None = None,
        labels: Collection[str] | None = None,
        tagged: Iterable[Pair] = (),
        like: Iterable[Pair] = (),
        type_size: int | None = None,
    ) -> None:
        size = checked_size(size)
        self.networks, self.key = networks, key or {}
        self.labels = networks[0].labels
        self.shown = [label for label in self.labels if labels is None or label in labels]
        self.links = ordered = tuple(sorted(set(links)))
        linked = len({label for link in ordered for label in link})
        self.stacked = linked > SIDE_BY_SIDE or size[0] < 280 * len(networks)
        columns = 1 if self.stacked else len(networks)
        if type_size is None:
            type_size = int(np.clip(math.sqrt(size[0] * size[1] / columns) / 38, *_TYPE_SIZES))
            type_size = max(type_size - (len(self.shown) > 12) - 3 * (len(self.shown) > 30), 11)
        self.radii = self._radii(type_size)
        if linked > SIDE_BY_SIDE:
            size = size[0], max(size[1], min(size[0] // 2, 40 * type_size + 80))
        across = (size[0] - _GUTTER * (columns - 1)) // columns
        lines = [wrap_markup(title, across, type_size + 2) for title in titles]
        self.titles = list(map("<br>".join, lines))
        self.top = round(type_size * max((0.5 + 1.5 * len(each) for each in lines), default=0))
        self.bottom = key_height(self.key, size[0], type_size - 1)
        room = (across, size[1] - self.top - self.bottom)
        names, largest = without_stem(self.labels), self.radii.max(axis=0)
        nodes = tuple(Node(label, names[label], r) for label, r in zip(self.shown, largest, strict=True))
        self.layout: Layout = lay_out(
            nodes, ordered, room, type_size, tuple(sorted(tagged)), tuple(sorted(like))
        )
        self.width = size[0]
        # Many links in little room are drawn finer, all alike.
        self.fineness = round(
            min(max(math.sqrt(math.prod(room) / (len(ordered) + 1)) / 115, 0.55), type_size / 13), 1
        )
        self._lines: dict[tuple[int, int, Stroke], list[Pair]] = defaultdict(list)
        self._notes: list[dict[Pair, str]] = [{} for _ in networks]
        self._marks: list[dict[str, Any]] = []
        self._tags: list[dict[str, Any]] = []
        self._taken = [spot.box for spot in self.layout.spots.values()]
        self._taken += [(x - r, y - r, x + r, y + r) for x, y, r, *_ in self.layout.spots.values()]

    def _radii(self, type_size: int) -> np.ndarray:
        """A node's area grows with its label's frequency, on one scale for all panels."""
        shares = np.array([network.frequencies[self.shown] for network in self.networks])
        largest = type_size * (1.0 if len(self.shown) <= 12 else 0.85)
        relative = np.nan_to_num(shares / max(np.nan_to_num(shares).max(), 1e-9), nan=0.4)
        return np.round(2 * np.sqrt(3.5**2 + relative * (largest**2 - 3.5**2))) / 2

    def _add(self, panel: int, points: Iterable[Any], **trace: Any) -> dict[str, Any]:
        x, y = np.array(list(points), float).reshape(-1, 2).round(1).T.tolist()
        return scatter(panel, x, y, **trace)

    def link(self, panel: int, pair: Pair, stroke: Stroke, note: str | None = None, layer: int = 0) -> None:
        """With a `note`, the link answers the pointer. Lower layers lie underneath."""
        self._lines[layer, panel, stroke._replace(width=stroke.width * self.fineness)].append(pair)
        if note is not None:
            self._notes[panel][pair] = note

    def arrowheads(self, panel: int, arrows: Mapping[Pair, Stroke]) -> None:
        radii = dict(zip(self.shown, self.radii[panel], strict=True))
        marker = {
            "symbol": "arrow",
            "angleref": "previous",
            "standoff": [float(radii[label]) for arrow in arrows for label in arrow],
            "color": [stroke.colour for stroke in arrows.values() for _ in range(2)],
            "size": [
                size for stroke in arrows.values() for size in (0, 8 + 1.7 * stroke.width * self.fineness)
            ],
            "opacity": [stroke.opacity for stroke in arrows.values() for _ in range(2)],
            "line": {"width": 0},
        }
        ends = [self.layout.point(label) for arrow in arrows for label in arrow]
        if ends:
            self._marks.append(self._add(panel, ends, mode="markers", marker=marker))

    def ring(self, panel: int, label: str, colour: str) -> None:
        size = 2 * self.layout.spots[label].radius + 3
        marker = {"symbol": "circle-open", "size": size, "color": colour, "line": {"width": 3}}
        self._marks.append(self._add(panel, [self.layout.point(label)], mode="markers", marker=marker))

    def _take_free_place(self, pair: Pair, half: np.ndarray) -> np.ndarray:
        """The place on a link where a box of twice this size hides the least. It is taken from then on."""
        start, end = map(self.layout.point, pair)
        places = start + _ALONG[:, None] * (end - start)
        taken, centres = np.array(self._taken), places[:, None]
        hidden = np.minimum(centres + half, taken[:, 2:]) - np.maximum(centres - half, taken[:, :2])
        place = places[hidden.clip(0).prod(axis=2).sum(axis=1).argmin()]
        self._taken.append((*(place - half), *(place + half)))
        return place.round(1)

    def tag(self, pair: Pair, texts: Mapping[int, str], colour: str) -> None:
        """A few characters on a link, in some of the panels."""
        size = self.layout.type_size - 1
        width = max(text_width(text, size) for text in texts.values())
        x, y = self._take_free_place(pair, np.array([width, size]) / 2 + 5)
        look: dict[str, Any] = {
            "font": {"size": size, "color": "white", "weight": 600},
            "bgcolor": colour,
            "borderpad": 1,
        }
        self._tags += [self._text(panel, text, x=x, y=y, **look) for panel, text in texts.items()]

    def _text(self, panel: int, text: str, within: str = "", **more: Any) -> dict[str, Any]:
        axis = axis_suffix(panel) + within
        return {"text": text, "showarrow": False, "xref": f"x{axis}", "yref": f"y{axis}", **more}

    def _click_targets(self, panel: int) -> dict[str, Any]:
        """Unseen points along each link, because Plotly reports clicks on points only."""
        points, pairs = [], []
        for pair in self._notes[panel]:
            start, end = map(self.layout.point, pair)
            steps = max(math.ceil(math.dist(start, end) / _CLICK_SPACING), 2)
            points += list(np.linspace(start, end, steps + 1)[1:-1])
            pairs += [pair] * (steps - 1)
        clicks = clickable(self.labels, pairs, map(self._notes[panel].__getitem__, pairs))
        return self._add(panel, points, mode="markers", marker={"color": UNSEEN, "size": 4}, **clicks)

    def _nodes(self, panel: int) -> list[dict[str, Any]]:
        """The names hang on unseen markers of their own, so that they lie alike in every panel."""
        network, spots = self.networks[panel], list(self.layout.spots.values())
        constant, points = network.constant_labels, [spot[:2] for spot in spots]
        marker = {
            "size": (2 * self.radii[panel]).tolist(),
            "color": SLATE,
            "opacity": 1,
            "symbol": ["circle-open" if label in constant else "circle" for label in self.shown],
            "line": {"width": [1.5 * (label in constant) for label in self.shown]},
        }
        shares = network.frequencies[self.shown]
        notes = ("" if math.isnan(share) else f"in {share:.1%} of these rows" for share in shares)
        clicks = clickable(self.labels, [(label, label) for label in self.shown], notes)
        return [
            self._add(
                panel,
                points,
                name="names",
                mode="markers+text",
                text=["<br>".join(map(as_text, spot.lines)) for spot in spots],
                textposition=[spot.side for spot in spots],
                textfont={"size": self.layout.type_size, "shadow": "auto" if self.fineness < 0.7 else "none"},
                marker={"size": [2 * spot.radius for spot in spots], "color": UNSEEN, "line": {"width": 0}},
            ),
            self._add(panel, points, name="nodes", mode="markers", marker=marker, **clicks),
        ]

    def _strokes(self) -> list[dict[str, Any]]:
        traces = []
        for (_, panel, stroke), pairs in sorted(self._lines.items()):
            points = [point for pair in pairs for point in (*map(self.layout.point, pair), (np.nan, np.nan))]
            traces.append(self._add(panel, points, name="links", mode="lines", **_line(stroke)))
            if stroke.symbol:
                places = [self._take_free_place(pair, np.array([6, 6])) for pair in pairs]
                traces.append(self._add(panel, places, mode="markers", **_mark(stroke)))
        for name, stroke in self.key.items():
            look = {"mode": "lines", **_line(stroke)}
            if stroke.symbol:
                look |= {"mode": "lines+markers", **_mark(stroke)}
            traces.append(key_entry(name, **look))
        return traces

    def _frame(self) -> dict[str, Any]:
        """The axes, in pixels, with the panels' titles and shelves."""
        (width, height), count, shelf = self.layout.size, len(self.networks), self.layout.shelf
        tall = (height + self.top) * (count if self.stacked else 1) - self.top
        frame: dict[str, Any] = {"height": tall + self.top + self.bottom, "annotations": [], "shapes": []}
        rule = {"type": "line", "line": {"color": FAINT, "width": 1}, "layer": "below"}
        for panel in range(count):
            number = axis_suffix(panel)
            left = 0 if self.stacked else panel * (width + _GUTTER)
            above = panel * (height + self.top) if self.stacked else 0
            for axis, other, span, domain in (
                ("x", "y", [0, width], [left / self.width, min((left + width) / self.width, 1)]),
                ("y", "x", [height, 0], [max(1 - (above + height) / tall, 0), 1 - above / tall]),
            ):
                frame[f"{axis}axis{number}"] = {
                    "visible": False,
                    "range": span,
                    "domain": domain,
                    "anchor": f"{other}{number}",
                    "automargin": False,
                    **({"matches": axis} if panel else {}),
                }
            if self.titles:
                font: dict[str, Any] = {"size": self.layout.type_size + 2}
                corner: dict[str, Any] = {"x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom"}
                look: dict[str, Any] = {"name": "title", "font": font, "align": "left"}
                title = self._text(panel, self.titles[panel], " domain", **look, **corner)
                frame["annotations"].append(title)
            if shelf is not None:
                font = {"size": self.layout.type_size - 1, "color": GREY, "style": "italic"}
                corner = {"x": 3, "y": shelf + 4, "xanchor": "left", "yanchor": "top", "font": font}
                frame["annotations"].append(self._text(panel, SHELF_TITLE, **corner))
                across = {"xref": f"x{number}", "yref": f"y{number}", "x0": 0, "x1": width}
                frame["shapes"].append({**rule, **across, "y0": shelf, "y1": shelf})
            if panel:
                whole = {"xref": f"x{number} domain", "yref": f"y{number} domain"}
                frame["shapes"].append(_TINT | whole | {"x0": 0, "x1": 1, "y0": 0, "y1": 1})
        return frame

    def figure(self) -> go.Figure:
        panels = range(len(self.networks))
        traces = [*self._strokes(), *self._marks, *map(self._click_targets, panels)]
        traces += [trace for panel in panels for trace in self._nodes(panel)]
        frame, key = self._frame(), (self.bottom, self.layout.type_size - 1)
        frame["annotations"] += self._tags
        return pixel_figure(traces, self.labels, self.top, key, width=self.width, hoverdistance=20, **frame)


def _line(stroke: Stroke) -> dict[str, Any]:
    line = {"color": stroke.colour, "width": stroke.width, "dash": stroke.dash}
    return {"line": line, "opacity": stroke.opacity}


def _mark(stroke: Stroke) -> dict[str, Any]:
    return {"marker": {"symbol": stroke.symbol, "size": 10, "color": stroke.colour, "line": {"width": 0}}}
