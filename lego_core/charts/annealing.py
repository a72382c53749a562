"""Places nodes and their names by simulated annealing (Davidson and Harel, 1996). Lengths are in pixels.

No layout in networkx knows the size of a name, the shape of the panel, or that a link must miss the nodes.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

Array = np.ndarray
_kernel = njit(cache=True, nogil=True, error_model="numpy")

# What each blemish costs, where a link of the ideal length costs 1.
_FAULT = 40.0  # a name on a name or on a node, or a link under a node
_CROSSING = 1.25  # for each pixel of the two links' girths
_STRUCK_NAME = 5.0  # a link through a name
_NEAR_MISS = 2.5  # a link that passes close to a node
_CRAMPED_LINK = 20.0
_ASTRAY = 0.5  # a node one link's length from its anchor
_SIDE = (0.0, 0.0, 0.1, 0.1, 0.5, 0.5, 0.5, 0.5)  # a name at a corner is harder to match with its node
_GAP, _ROOM = 4.0, 24.0  # around a node: the least, and enough


class Problem(NamedTuple):
    """numba's disk cache holds this name, and fails to open if it is gone."""

    width: float
    height: float
    spacing: float  # the ideal length of a link
    radii: Array  # (nodes,)
    boxes: Array  # (nodes, 8, 4): a name's left, top, right and bottom from its node's centre, on each side
    links: Array  # (links, 2)
    girths: Array  # (links,): how far each link reaches to either side
    shortest: Array  # (links,): the length that each link needs
    anchors: Array  # (nodes, 2): where a node would rather be, or NaN


@_kernel
def _distance(x: float, y: float, ax: float, ay: float, bx: float, by: float) -> float:
    """From a point to a segment."""
    dx, dy = bx - ax, by - ay
    along = min(max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy + 1e-9), 0.0), 1.0)
    return math.sqrt((ax + along * dx - x) ** 2 + (ay + along * dy - y) ** 2)


@_kernel
def _strikes(
    box: tuple[float, float, float, float], ax: float, ay: float, bx: float, by: float, girth: float
) -> bool:
    left, top, right, bottom = box[0] - girth, box[1] - girth, box[2] + girth, box[3] + girth
    if max(ax, bx) < left or min(ax, bx) > right or max(ay, by) < top or min(ay, by) > bottom:
        return False
    dx, dy = bx - ax, by - ay
    off_line = dx * (top + bottom - 2 * ay) - dy * (left + right - 2 * ax)
    return abs(off_line) < abs(dx) * (bottom - top) + abs(dy) * (right - left)


@_kernel
def _overlap(one: tuple[float, float, float, float], other: tuple[float, float, float, float]) -> float:
    """How deep two boxes reach into each other, with a gap counted in. At most 0 if they are apart."""
    across = min(one[2], other[2]) - max(one[0], other[0]) + 2 * _GAP
    return min(across, min(one[3], other[3]) - max(one[1], other[1]) + _GAP / 2)


@_kernel
def _cost(problem: Problem, at: Array, names: Array, i: int, limit: float) -> tuple[float, int]:
    """The cost of all that involves node i, and its faults. It stops counting beyond `limit`."""
    radii, links, spacing = problem.radii, problem.links, problem.spacing
    x, y, r = at[i, 0], at[i, 1], radii[i]
    name, node = (names[i, 0], names[i, 1], names[i, 2], names[i, 3]), (x - r, y - r, x + r, y + r)
    # The panel's edges repel too, or separate parts of the network would flee to its corners.
    cost, faults = 0.0, 0
    for gap in (x, problem.width - x, y, problem.height - y):
        cost += 0.15 * (spacing / (gap + spacing / 4)) ** 2
    pull = min(len(at) / len(links), 1.0) ** 2  # or a dense network would shrink to a knot
    if not math.isnan(problem.anchors[i, 0]):
        cost += _ASTRAY * math.hypot(x - problem.anchors[i, 0], y - problem.anchors[i, 1]) / spacing
    for j in range(len(at)):
        if j != i:
            u, v, s = at[j, 0], at[j, 1], radii[j]
            cost += 0.6 * spacing**2 / ((x - u) ** 2 + (y - v) ** 2 + 1)
            its_name, its_node = (
                (names[j, 0], names[j, 1], names[j, 2], names[j, 3]),
                (u - s, v - s, u + s, v + s),
            )
            depth = max(_overlap(name, its_name), _overlap(name, its_node))
            depth = max(depth, _overlap(node, its_name), _overlap(node, its_node))
            if depth > 0:
                cost, faults = cost + _FAULT * (0.5 + depth / 20), faults + 1
    for k in range(len(links)):
        if cost > limit:
            break
        a, b = links[k, 0], links[k, 1]
        ax, ay, bx, by = at[a, 0], at[a, 1], at[b, 0], at[b, 1]
        girth = problem.girths[k]
        cost += _STRUCK_NAME * _strikes(name, ax, ay, bx, by, girth)
        own = a == i or b == i
        if own:
            length = math.sqrt((ax - bx) ** 2 + (ay - by) ** 2)
            cost += pull * (length / spacing) ** 2 + _CRAMPED_LINK * max(
                1 - length / problem.shortest[k], 0.0
            )
            for m in range(len(links)):
                c, d = links[m, 0], links[m, 1]
                cx, cy, dx, dy = at[c, 0], at[c, 1], at[d, 0], at[d, 1]
                # Links that share a node give a product of 0, and so do not cross.
                ab = ((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) * (
                    (bx - ax) * (dy - ay) - (by - ay) * (dx - ax)
                )
                cd = ((dx - cx) * (ay - cy) - (dy - cy) * (ax - cx)) * (
                    (dx - cx) * (by - cy) - (dy - cy) * (bx - cx)
                )
                cost += _CROSSING * (girth + problem.girths[m]) * ((ab < 0) & (cd < 0))
        # Its own link passes every other node; another link passes only this one.
        for j in range(0 if own else i, len(at) if own else i + 1):
            if j != i:
                its_name = (names[j, 0], names[j, 1], names[j, 2], names[j, 3])
                cost += _STRUCK_NAME * _strikes(its_name, ax, ay, bx, by, girth)
            u, v, reach = at[j, 0], at[j, 1], radii[j] + _ROOM
            if (
                j != a
                and j != b
                and _strikes((u - reach, v - reach, u + reach, v + reach), ax, ay, bx, by, 0.0)
            ):
                clear = _distance(u, v, ax, ay, bx, by) - radii[j] - girth
                cost += _NEAR_MISS * max(1 - clear / _ROOM, 0.0) ** 2 + _FAULT * (clear < _GAP)
                faults += clear < _GAP
    return cost, faults


@_kernel
def _put(problem: Problem, at: Array, names: Array, i: int, x: float, y: float, side: int) -> None:
    """Move a node, as far as keeps it and its name inside the panel."""
    boxes, r = problem.boxes, problem.radii[i]
    at[i, 0] = min(max(x, r, -boxes[i, side, 0]), problem.width - max(r, boxes[i, side, 2]))
    at[i, 1] = min(max(y, r, -boxes[i, side, 1]), problem.height - max(r, boxes[i, side, 3]))
    for edge in range(4):
        names[i, edge] = at[i, edge % 2] + boxes[i, side, edge]


@_kernel
def anneal(problem: Problem, at: Array, sides: Array, heat: float, dice: Array) -> tuple[float, int]:
    """Improve `at` and `sides` in place, and return the cost and the faults that remain.

    `dice` has shape (sweeps, nodes, tries, 4), uniform on [0, 1).
    """
    names = np.empty((len(at), 4))
    for i in range(len(at)):
        _put(problem, at, names, i, at[i, 0], at[i, 1], sides[i])
    for sweep in range(len(dice)):
        cooled = 0.01 ** (sweep / len(dice))
        for i in range(len(at)):
            cost, faults = _cost(problem, at, names, i, np.inf)
            cost += _SIDE[sides[i]]
            for roll in range(dice.shape[2]):
                kind, across, down = dice[sweep, i, roll, 0], dice[sweep, i, roll, 1], dice[sweep, i, roll, 2]
                x, y = at[i, 0], at[i, 1]
                side = int(kind * 16) if kind < 0.5 else sides[i]
                reach = problem.spacing * (4 if kind > 0.85 or (faults and roll % 2) else 1.5 * cooled**0.5)
                _put(problem, at, names, i, x + reach * (across - 0.5), y + reach * (down - 0.5), side)
                limit = cost - heat * cooled * math.log(1 - dice[sweep, i, roll, 3]) - _SIDE[side]
                tried, its_faults = _cost(problem, at, names, i, limit)
                if tried <= limit:
                    cost, faults, sides[i] = tried + _SIDE[side], its_faults, side
                else:
                    _put(problem, at, names, i, x, y, sides[i])
    cost, faults = 0.0, 0
    for i in range(len(at)):
        its_cost, its_faults = _cost(problem, at, names, i, np.inf)
        cost, faults = cost + its_cost, faults + its_faults
    return cost, faults
