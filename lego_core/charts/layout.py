"""Where a network's labels and their names go in a panel. Lengths are in pixels, and y runs down."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np
from annotated_types import Interval

from lego_core.networks.network import Pair
from lego_core.text.names import shorten
from lego_core.validation import parsed

type Size = tuple[int, int]  # width and height

# Plotly's names for the sides of a node, with their directions.
_POSITIONS = {
    "bottom center": (0, 1),
    "top center": (0, -1),
    "middle right": (1, 0),
    "middle left": (-1, 0),
    "bottom right": (1, 1),
    "bottom left": (-1, 1),
    "top right": (1, -1),
    "top left": (-1, -1),
}
SHELF_TITLE = "Unlinked"
_LINE = 1.3  # Plotly's line height, in type sizes
_WRAP_AT, _LONGEST_NAME = 15, 80  # characters
_MARGIN = 4
_TAGGED_LINK = 95  # long enough to show on both sides of its tag
# In Arial, the widest face that the drawings ask for, as shares of the type size.
_WIDTHS = {
    **dict.fromkeys("ijlftI.,:;'!|/ []", 0.28),
    **dict.fromkeys("r-()", 0.34),
    **dict.fromkeys("mwMW@%…", 0.95),
}


class Node(NamedTuple):
    label: str
    name: str
    radius: float


class Spot(NamedTuple):
    x: float
    y: float
    radius: float
    side: str  # of the name
    lines: tuple[str, ...]
    box: tuple[float, ...]  # the name's left, top, right and bottom


@dataclass(frozen=True)
class Layout:
    spots: dict[str, Spot]
    size: Size  # higher than asked for, if the names need it
    type_size: int
    shelf: float | None  # the top of the strip for labels without a link

    def point(self, label: str) -> np.ndarray:
        return np.array(self.spots[label][:2])


def checked_size(size: Size) -> Size:
    side = Annotated[int, Interval(ge=40, le=10_000)]
    return parsed(tuple[side, side], size, "size")


def text_width(text: str, type_size: float) -> float:
    def width(letter: str) -> float:
        wide = unicodedata.east_asian_width(letter) in "WF"
        return _WIDTHS.get(letter, 1.2 if wide else 0.74 if letter.isupper() else 0.57)

    return type_size * sum(map(width, text))


def key_height(entries: Iterable[str], width: int, type_size: int) -> int:
    """Of Plotly's legend, which takes one row if it can, and else columns as wide as its widest entry."""
    widths = [text_width(entry, type_size) + 46 for entry in entries]
    columns = len(widths) if sum(widths) <= width else int(width // max(widths))
    rows = math.ceil(len(widths) / max(columns, 1))
    return round(_LINE * type_size + 4) * rows + 6 * bool(rows)


def wrap(name: str, length: int = _WRAP_AT) -> tuple[str, ...]:
    """Lines of about `length` characters, broken between words where there are any."""
    name = shorten(" ".join(name.split()), _LONGEST_NAME)
    length = max(length, math.ceil(len(name) / 3.5))
    lines = [""]
    for word in re.findall(rf"\S{{1,{length + 4}}}(?: |$)|\S{{1,{length + 3}}}[-_/]|\S{{1,{length}}}", name):
        if lines[-1] and len(lines[-1] + word.rstrip()) > length:
            lines.append("")
        lines[-1] += word
    return tuple(line.strip() for line in lines)


def wrap_markup(markup: str, width: float, type_size: float) -> list[str]:
    """Text with Plotly's tags, broken at spaces into lines that fit the width."""
    first, *words = markup.split(" ")
    lines = [first]
    for word in words:
        if text_width(re.sub("<.*?>", "", f"{lines[-1]} {word}"), type_size) > width:
            lines.append(word)
        else:
            lines[-1] += f" {word}"
    return lines


def _box(lines: Sequence[str], radius: float, side: str, type_size: int) -> np.ndarray:
    """Where Plotly puts a marker's text, from the marker's centre."""
    half = (
        np.array([max(text_width(line, type_size) for line in lines), type_size * (_LINE * len(lines) - 0.3)])
        / 2
    )
    centre = np.array(_POSITIONS[side]) * (half + radius / 0.8 + 1)
    half[1] += 0.15 * type_size  # accents and descenders
    return np.concatenate([centre - half, centre + half])


def _spot(node: Node, x: float, y: float, side: str, lines: tuple[str, ...], type_size: int) -> Spot:
    box = _box(lines, node.radius, side, type_size) + np.array([x, y, x, y])
    return Spot(round(x, 1), round(y, 1), node.radius, side, lines, tuple(box.tolist()))


def _shelve(
    nodes: Sequence[Node], width: int, type_size: int
) -> tuple[list[tuple[Node, float, float, tuple[str, ...]]], float]:
    """Unlinked labels in rows, like words after the shelf's title, and the height that they take."""
    rows: list[list[tuple[Node, float, tuple[str, ...]]]] = [[]]
    x = _MARGIN + text_width(SHELF_TITLE, type_size) + 10
    for node in nodes:
        lines = wrap(node.name, 36)
        extent = node.radius + _box(lines, node.radius, "middle right", type_size)[2]
        if x + extent > width - _MARGIN:
            rows.append([])
            x = _MARGIN
        rows[-1].append((node, x + node.radius, lines))
        x += extent + 8
    placed, top = [], 5.0
    for row in rows:
        height = max(
            (max(2 * node.radius + 2, _LINE * type_size * len(lines) + 1) for node, _, lines in row),
            default=16,
        )
        placed += [(node, x, top + height / 2, lines) for node, x, lines in row]
        top += height
    return placed, top + 2 if nodes else 0


def _sketch(count: int, links: np.ndarray) -> np.ndarray:
    """A start in the unit square, by classical scaling of the steps between the nodes."""
    steps = np.full((count, count), np.inf)
    steps[links[:, 0], links[:, 1]] = steps[links[:, 1], links[:, 0]] = 1
    np.fill_diagonal(steps, 0)
    for via in range(count):
        steps = np.minimum(steps, steps[:, via, None] + steps[via])
    squares = np.minimum(steps, steps[np.isfinite(steps)].max() + 1) ** 2
    # Symmetric graphs tie, and machines would break the ties differently.
    jitter = np.random.default_rng(0).random((count, count)) / 50
    centring = np.eye(count) - 1 / count
    axes = np.linalg.eigh(centring @ (squares + jitter + jitter.T) @ centring)[1][:, :2]
    ranks = (axes * np.sign(axes[0])).round(9).argsort(axis=0, kind="stable").argsort(axis=0)
    return (ranks + 0.5) / count


def _arrange(
    nodes: Sequence[Node],
    links: Sequence[Pair],
    tagged: Sequence[Pair],
    room: tuple[float, float],
    type_size: int,
    anchors: dict[str, np.ndarray],
) -> tuple[dict[str, Spot], float]:
    """The linked labels' spots, and the height that they took. `anchors` lie in the unit square."""
    from lego_core.charts.annealing import Problem, anneal  # here, because it brings numba with it

    index = {node.label: i for i, node in enumerate(nodes)}
    ends = np.array([[index[one], index[other]] for one, other in links])
    lines = [wrap(node.name) for node in nodes]
    radii = np.array([node.radius for node in nodes], float)
    boxes = np.array(
        [
            [_box(text, r, side, type_size) for side in _POSITIONS]
            for text, r in zip(lines, radii, strict=True)
        ]
    )
    is_tagged = np.array([link in tagged for link in links])
    girths, shortest = (
        np.where(is_tagged, 5.0, 1.0),
        np.where(is_tagged, _TAGGED_LINK, 20) + radii[ends].sum(axis=1),
    )
    wanted = np.array([anchors.get(node.label, (np.nan, np.nan)) for node in nodes], float)
    start = np.where(np.isnan(wanted), _sketch(len(nodes), ends), wanted)

    needed = 1.25 * ((2 * boxes[:, 0, 2] + 12) * (boxes[:, 0, 3] + radii + 12)).sum() + 1500 * len(links)
    width, height = room[0] - 2 * _MARGIN, max(room[1] - 2 * _MARGIN, needed / room[0])
    # About the same work for every size: small networks get several starts, and large ones fewer sweeps.
    work = len(nodes) * len(links) + len(links) ** 2
    starts, sweeps = int(np.clip(2500 // work, 1, 6)), int(np.clip(900_000 // work, 40, 120))
    dice = np.random.default_rng(0)
    for _ in range(3):
        scale = np.array([width, height])
        spacing = min(0.95 * math.sqrt(width * height / len(nodes)), 16.0 * type_size)
        problem = Problem(
            float(width), float(height), spacing, radii, boxes, ends, girths, shortest, wanted * scale
        )
        tries = []
        for _ in range(starts):
            at, sides = start * scale, np.zeros(len(nodes), np.int64)
            cost, faults = anneal(problem, at, sides, 4.0, dice.random((sweeps, len(nodes), 8, 4)))
            tries.append((faults, cost, at, sides))
        faults, _, at, sides = min(tries, key=lambda tried: tried[:2])
        if not faults:
            break
        start, height, sweeps = at / scale, height * 1.15, sweeps // 2

    names = boxes[np.arange(len(nodes)), sides] + np.tile(at, 2)
    low = np.minimum(names[:, :2], at - radii[:, None]).min(axis=0)
    high = np.maximum(names[:, 2:], at + radii[:, None]).max(axis=0)
    at = at + (scale - low - high) / 2 + _MARGIN
    spots = {
        node.label: _spot(node, x, y, list(_POSITIONS)[side], text, type_size)
        for node, (x, y), side, text in zip(nodes, at.tolist(), sides, lines, strict=True)
    }
    return spots, scale[1] + 2 * _MARGIN


@lru_cache(maxsize=256)
def lay_out(
    nodes: tuple[Node, ...],
    links: tuple[Pair, ...],
    size: Size,
    type_size: int,
    tagged: tuple[Pair, ...] = (),
    like: tuple[Pair, ...] = (),
) -> Layout:
    """The same arguments always give the same layout.

    `tagged` links get room for a tag. With `like`, labels stay near the places that those
    links alone would give them, so that one subgroup after another is drawn on much the same map.
    """
    linked = {label for link in links for label in link}
    shelved, shelf_height = _shelve([node for node in nodes if node.label not in linked], size[0], type_size)
    spots: dict[str, Spot] = {}
    height = max(size[1] - shelf_height, 0)
    if links:
        anchors = {}
        if like:
            plain = tuple(node._replace(radius=8) for node in nodes)
            guide = lay_out(plain, like, size, type_size)
            extent = np.array([size[0], guide.shelf or guide.size[1]])
            anchors = {label: guide.point(label) / extent for link in like for label in link}
        joined = [node for node in nodes if node.label in linked]
        spots, height = _arrange(joined, links, tagged, (size[0], height), type_size, anchors)
    for node, x, y, lines in shelved:
        spots[node.label] = _spot(node, x, height + y, "middle right", lines, type_size)
    whole = (size[0], round(height + shelf_height))
    return Layout(
        {node.label: spots[node.label] for node in nodes}, whole, type_size, height if shelved else None
    )
