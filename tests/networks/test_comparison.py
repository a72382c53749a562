from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lego_core import LegoError, Network
from lego_core.networks.comparison import Comparison
from lego_core.networks.kernels import count_edits
from tests.networks import reference


@given(st.integers(0, 10**6), st.sampled_from([2, 3, 5, 9, 64]))
def test_edit_distance_agrees_with_networkx(seed, size):
    random, labels = np.random.default_rng(seed), [f"y{i}" for i in range(size)]

    def any_network():
        pairs = combinations(random.permutation(labels).tolist(), 2)
        return Network.from_edges(labels, [pair for pair in pairs if random.random() < 2 / (size + 1)])

    one, other = any_network(), any_network()
    expected = reference.edits(one.to_networkx(), other.to_networkx())
    assert count_edits(one.masks, other.masks[None])[0] == Comparison(one, other).edits == expected


def test_arrows_are_the_edges_that_all_equivalent_networks_share():
    classes = {}
    for graph in reference.all_dags("abcd"):
        network = Network.from_edges("abcd", graph.edges)
        colliders = {(x, pair) for x in graph for pair in combinations(sorted(graph.pred[x]), 2)}
        unshielded = frozenset((x, pair) for x, pair in colliders if pair not in network.skeleton)
        classes.setdefault((network.skeleton, unshielded), []).append(network)
    assert len(classes) == 185
    for members in classes.values():
        shared = set.intersection(*(set(member.edges) for member in members))
        assert all(member.arrows == shared for member in members)
        assert all(Comparison(members[0], member).distance == 0 for member in members)


def test_a_cycle_is_refused():
    with pytest.raises(LegoError, match="cycle"):
        Network.from_edges("ab", [("a", "b"), ("b", "a")])
