"""A mark for each pair of labels, in the lower half of a matrix."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lego_core.charts.estimates import SIDES, Estimate, brief, link_note
from lego_core.charts.layout import Size, checked_size, key_height, text_width
from lego_core.charts.networks import ONE, TWO
from lego_core.charts.panels import axis_suffix, clickable, key_entry, pixel_figure, scatter
from lego_core.charts.saving import resizable
from lego_core.charts.style import BARE, BLUE, CHANGE, FAINT, GREY, ORANGE, TEAL, as_text
from lego_core.charts.subgroups import VERDICT_LOOKS
from lego_core.mining.association import APART, TOGETHER, TOO_FEW
from lego_core.networks.network import Pair
from lego_core.text.names import shorten, without_stem

if TYPE_CHECKING:
    from lego_core.mining.result import MiningResult
    from lego_core.mining.subgroup import Subgroup

_CELL = (11, 40)  # pixels, at least and at most
_MOST_IN_OVERVIEW = 16  # labels
_SLANTED_FROM = 17  # pixels of a cell; narrower ones have upright names
_TITLE = {
    "showarrow": False,
    "font": {"size": 15},
    "xref": "paper",
    "yref": "paper",
    "xanchor": "left",
    "yanchor": "top",
}


class _Matrix:
    """Panels side by side if their cells fit, or else stacked. Pairs must be in the order of `labels`."""

    def __init__(
        self,
        labels: Sequence[str],
        shown: Sequence[str],
        titles: Sequence[str],
        size: Size,
        type_size: int | None,
    ) -> None:
        size = checked_size(size)
        self.labels, self.titles, self.width = labels, titles, size[0]
        self.place = {label: i for i, label in enumerate(shown)}
        names = without_stem(labels)
        self.names = [shorten(names[label], 30) for label in shown]
        self.type_size = (type_size or 13) - (len(shown) > 12) - 2 * (len(shown) > 30)
        self.left = max(text_width(name, self.type_size) for name in self.names) + 12
        cells = len(shown) - 1
        self.columns = len(titles) if len(titles) * (self.left + cells * _CELL[0]) < size[0] else 1
        self.across = min((size[0] / self.columns - self.left - 10) / cells, 1.6 * _CELL[1])
        self.slant = 45 if self.across >= _SLANTED_FROM else 90
        self.foot, self.head = self.left * math.sin(math.radians(self.slant)) + 6, 26 * any(titles)
        self.down = float(
            np.clip((size[1] - self.head - self.foot - 28) / cells, self.type_size + 3, _CELL[1])
        )
        self.cell = min(self.across, self.down)
        self.traces: list[dict[str, Any]] = []

    def mark(
        self, panel: int, pairs: Sequence[Pair], name: str | None, notes: Sequence[str] = (), **marker: Any
    ) -> None:
        """`size` is a share of the cell. With `notes` the marks can be clicked; `name` is for the key."""
        sizes = np.round(np.multiply(marker["size"], self.cell), 1).tolist()
        marker = {"opacity": 1, "line": {"width": 0}, **marker, "size": sizes}
        places = np.array([sorted(map(self.place.__getitem__, pair)) for pair in pairs], int).reshape(-1, 2)
        clicks = clickable(self.labels, pairs, notes) if notes else {}
        self.traces.append(scatter(panel, *places.T.tolist(), mode="markers", marker=marker, **clicks))
        if name and pairs and all(name != known.get("name") for known in self.traces):
            small = marker | {"size": min(np.max(sizes), 11)}
            self.traces.append(key_entry(name, mode="markers", marker=small))

    def figure(self, picked: Pair | None) -> go.Figure:
        cells, names = len(self.names) - 1, list(map(as_text, self.names))
        block = self.head + cells * self.down + self.foot
        tall = block * (len(self.titles) // self.columns)
        layout: dict[str, Any] = {"annotations": []}
        axis = BARE | {"automargin": False, "tickfont": {"size": self.type_size}}
        for panel, title in enumerate(self.titles):
            if picked and picked[0] != picked[1] and set(picked) <= self.place.keys():
                self.mark(panel, [picked], None, size=1, symbol="square-open", color=BLUE, line={"width": 2})
            number, (row, column) = axis_suffix(panel), divmod(panel, self.columns)
            left, top = column * self.width / self.columns + self.left, row * block + self.head
            layout[f"xaxis{number}"] = axis | {
                "domain": [left / self.width, (left + cells * self.across) / self.width],
                "range": [-0.5, cells - 0.5],
                "tickvals": list(range(cells)),
                "ticktext": names[:-1],
                "tickangle": -self.slant,
                "anchor": f"y{number}",
                **({"matches": "x"} if panel else {}),
            }
            layout[f"yaxis{number}"] = axis | {
                "domain": [1 - (top + cells * self.down) / tall, 1 - top / tall],
                "range": [cells + 0.5, 0.5],
                "tickvals": list(range(1, cells + 1)),
                "ticktext": names[1:],
                "anchor": f"x{number}",
                **({"matches": "y"} if panel else {}),
            }
            if title:
                corner = {"x": (left - self.left) / self.width, "y": 1 - row * block / tall}
                layout["annotations"].append({"text": title, **_TITLE, **corner})
        key = key_height([trace["name"] for trace in self.traces if "name" in trace], self.width, 12)
        traces = [*map(self._grid, range(len(self.titles))), *self.traces]
        return pixel_figure(
            traces, self.labels, 0, (key, 12), width=self.width, height=round(tall + key), **layout
        )

    def _grid(self, panel: int) -> dict[str, Any]:
        """Each label's row and column as one bent line, which leads the eye from a mark to its two names."""
        cells = len(self.names) - 1
        edges = np.arange(cells + 1) - 0.5
        x = [end for edge in edges for end in (-0.5, edge, edge, None)]
        y = [end for edge in edges for end in (edge, edge, cells + 0.5, None)]
        return scatter(panel, x, y, mode="lines", line={"color": FAINT, "width": 0.6})


@resizable
def matrix_figure(
    subgroup: Subgroup, *, picked: Pair | None = None, size: Size = TWO, type_size: int | None = None
) -> go.Figure:
    """Every pair's odds ratio, outside the subgroup and inside it."""
    labels, table = subgroup.learner.labels, subgroup.links
    table = table[table["changed"] | (table["inside"] != TOO_FEW) | (table["outside"] != TOO_FEW)]
    links: dict[Pair, Any] = {(link.label_a, link.label_b): link for link in table.itertuples()}
    told = {label for pair in links for label in pair}
    # The commonest first, which gathers the pairs that can be told.
    frequencies = subgroup.learner.global_network.frequencies
    by_frequency = frequencies.sort_values(ascending=False, kind="stable").index
    shown = [label for label in by_frequency if label in told] or list(labels)
    part = f"; {len(shown)} of {len(labels)} labels have enough cases" if len(shown) < len(labels) else ""
    titles = [
        f"<b>Other rows</b>  ({len(subgroup.mask) - subgroup.rows:,}{part})",
        f"<b>This subgroup</b>  ({subgroup.rows:,})",
    ]
    matrix = _Matrix(labels, shown, titles, size, type_size)
    notes = {pair: link_note(link) for pair, link in links.items()}
    for panel, side in enumerate(SIDES):
        estimates = {pair: Estimate.of(link, side) for pair, link in links.items()}
        strengths = {pair: one.strength for pair, one in estimates.items() if one.known or one.strength}
        for sign, name, colour, symbol in (
            (1, TOGETHER, TEAL, "circle"),
            (-1, APART, ORANGE, "diamond"),
            (0, "no clear link (empty: too few cases to tell)", GREY, "circle"),
        ):
            pairs = [pair for pair, strength in strengths.items() if np.sign(strength) == sign]
            sizes = [
                0.25 + 0.5 * math.sqrt(min(abs(strengths[pair]) / 4, 1)) if sign else 0.2 for pair in pairs
            ]
            matrix.mark(
                panel, pairs, name, [notes[pair] for pair in pairs], size=sizes, color=colour, symbol=symbol
            )
        changed = [pair for pair, link in links.items() if link.changed]
        reading = brief(links[changed[0]].reading) if changed else None
        matrix.mark(
            panel, changed, reading, size=0.92, symbol="square-open", color=CHANGE, line={"width": 2.5}
        )
    return matrix.figure(picked)


@resizable
def pairs_figure(
    result: MiningResult,
    overview: pd.DataFrame | None = None,
    *,
    picked: Pair | None = None,
    size: Size = ONE,
    type_size: int | None = None,
) -> go.Figure:
    """Which links change anywhere: each pair's clearest difference in any finding, and that one's verdict.

    `overview` spares computing `result.pair_overview()` again.
    """
    labels = result.global_network.labels
    table = result.pair_overview() if overview is None else overview
    ranked = dict.fromkeys([*table[["label_a", "label_b"]].to_numpy().ravel()] or labels)
    most = int(np.clip((size[1] - 150) / 20, 8, _MOST_IN_OVERVIEW))
    shown = sorted(list(ranked)[:most], key=labels.index)
    title = f"The {len(shown)} of {len(labels)} labels whose links differ most" * (len(shown) < len(labels))
    title = title if len(table) else "No pair of labels has cases enough to tell"
    matrix = _Matrix(labels, shown, [title], size, type_size)
    table = table[table["label_a"].isin(shown) & table["label_b"].isin(shown)]
    largest = max(table["z"].abs().max(), 6)
    for verdict, (colour, ending) in VERDICT_LOOKS.items():
        part = table[table["verdict"] == verdict]
        notes = [
            f"{'more' if z > 0 else 'less'} together in rank {rank:,}:<br>"
            f"{as_text(shorten(str(result.descriptions[rank - 1]), 70))}<br><i>{verdict}</i>"
            for z, rank in zip(part["z"].tolist(), part["rank"].tolist(), strict=True)
        ]
        share = part["z"].abs().to_numpy() / largest
        matrix.mark(
            0,
            list(zip(part["label_a"], part["label_b"], strict=True)),
            verdict.lower(),
            notes,
            size=0.4 + 0.4 * share if colour == CHANGE else 0.2 + 0.4 * share,
            symbol=f"circle{ending}",
            color=colour,
            line={"width": 2.5 * bool(ending)},
        )
    return matrix.figure(picked)
