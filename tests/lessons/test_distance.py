from collections import defaultdict
from contextlib import suppress
from itertools import combinations, product

import networkx as nx
import pytest

from lego_core.errors import LegoError
from lego_core.lessons.distance import ARCS, LABELS, PAIRS, build, finding
from lego_core.networks.comparison import Comparison
from lego_core.networks.network import Network


def network(arcs):
    return Network.from_edges(LABELS, [tuple(arc) for arc in arcs.split()])


def independencies(one):
    graph = one.to_networkx()
    return frozenset(
        (a, b, given)
        for a, b in PAIRS
        for size in range(3)
        for given in combinations([x for x in LABELS if x not in (a, b)], size)
        if nx.is_d_separator(graph, a, b, set(given))
    )


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("AB BC DC", "0 / 6 = 0.00.** The networks are the same."),
        ("BA BC DC", "0 / 6 = 0.00.** Arrows differ"),
        ("BC DC", "1 / 6 = 0.17.** The skeletons differ in A–B; the moral graphs differ in A–B. A pair"),
        ("AB BC", "2 / 6 = 0.33.** The skeletons differ in C–D; the moral graphs differ in B–D, C–D."),
        ("AB CB DC", "2 / 6 = 0.33.** The skeletons agree; the moral graphs differ in A–C, B–D."),
    ],
)
def test_the_answers_to_the_lessons_questions(right, expected):
    assert expected in finding(Comparison(network("AB BC DC"), network(right)))


def test_networks_are_called_equivalent_exactly_when_they_state_the_same_independencies():
    at_distance_zero = defaultdict(list)
    for arcs in product(ARCS, repeat=len(PAIRS)):
        with suppress(LegoError):
            one = build(dict(zip(PAIRS, arcs, strict=True)))
            at_distance_zero[one.skeleton, one.moral_graph].append((one, independencies(one)))
    assert sum(map(len, at_distance_zero.values())) == 543  # the acyclic graphs on four nodes
    outcomes = set()
    for group in at_distance_zero.values():
        for (left, stated), (right, also_stated) in combinations(group, 2):
            outcomes.add(stated == also_stated)
            assert ("same independencies" in finding(Comparison(left, right))) == (stated == also_stated)
    assert outcomes == {True, False}
