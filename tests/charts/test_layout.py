"""The layout's promises, on any graph. tests/browser/test_drawings.py measures what a browser makes of it."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lego_core.charts.layout import Node, lay_out, wrap


def random_graph(seed):
    random = np.random.default_rng(seed)
    count = random.integers(2, 25)
    names = [
        " ".join("abcdefghijk"[: random.integers(2, 11)] for _ in range(random.integers(1, 4)))
        for _ in range(count)
    ]
    nodes = tuple(Node(str(i), name, float(random.integers(4, 12))) for i, name in enumerate(names))
    pairs = list(combinations(map(str, range(count)), 2))
    return nodes, tuple(pairs[i] for i in random.permutation(len(pairs))[: random.integers(0, 1.4 * count)])


def overlap(one, other):
    return min(one[2], other[2]) > max(one[0], other[0]) and min(one[3], other[3]) > max(one[1], other[1])


@pytest.mark.parametrize("seed", range(25))
def test_nothing_is_cut_or_covered(seed):
    nodes, links = random_graph(seed)
    layout = lay_out(nodes, links, (420, 320), 12)
    boxes = [spot.box for spot in layout.spots.values()]
    boxes += [(x - r, y - r, x + r, y + r) for x, y, r, *_ in layout.spots.values()]
    assert np.min(boxes) >= 0 and (np.max(boxes, axis=0)[2:] <= layout.size).all()
    assert not any(overlap(*two) for two in combinations(boxes, 2))
    for link in links:
        line = np.linspace(*map(layout.point, link), 300)
        for label, spot in layout.spots.items():
            assert label in link or np.linalg.norm(line - spot[:2], axis=1).min() > spot.radius + 3
    linked = {label for link in links for label in link}
    assert all(
        (spot.y > (layout.shelf or -(not links) or np.inf)) != (label in linked)
        for label, spot in layout.spots.items()
    )


def test_it_is_repeatable_follows_the_graph_and_fills_the_panel():
    nodes = tuple(Node(str(i), f"label {i}", 6.0) for i in range(12))
    ring = tuple((str(5 * i % 12), str(5 * (i + 1) % 12)) for i in range(12))
    layout = lay_out(nodes, ring, (600, 360), 13)
    assert lay_out.__wrapped__(nodes, ring, (600, 360), 13) == layout
    points = np.array([layout.point(node.label) for node in nodes])
    lengths = [np.linalg.norm(layout.point(one) - layout.point(other)) for one, other in ring]
    assert np.mean(lengths) < 0.55 * np.mean([np.linalg.norm(a - b) for a, b in combinations(points, 2)])
    assert (np.ptp(points, axis=0) > 0.65 * np.array(layout.size)).all()


@given(st.text(max_size=80))
def test_wrapping_loses_no_letter(name):
    lines = wrap(name)
    assert "".join("".join(lines).split()) == "".join(name.split())
    assert max(map(len, lines)) <= 27
