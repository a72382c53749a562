from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pgmpy.readwrite import BIFReader

import lego_core as lego
from lego_core.networks import probabilities
from lego_core.networks.files import to_bif, to_graphml
from lego_core.networks.probabilities import probability_table, what_if
from tests.networks.reference import dependent_labels

Y = dependent_labels(4, 600, 6)


def chance(network, label, row):
    """The posterior mean under BDeu, from the rows themselves."""
    parents = network.parents(label)
    alike = Y[(Y[parents] == pd.Series(row)[parents]).all(axis=1)]
    prior = 0.5 ** len(parents)
    return ((alike[label] == row[label]).sum() + prior / 2) / (len(alike) + prior)


def test_what_if_agrees_with_summing_the_joint_distribution(monkeypatch):
    network = lego.learn_network(Y)
    assert max(len(network.parents(label)) for label in Y) >= 2
    rows = pd.DataFrame(product([0, 1], repeat=6), columns=Y.columns).query("y5 == 1 and y1 == 0")
    weights = [np.prod([chance(network, label, row) for label in Y]) for row in rows.to_dict("records")]
    asked = ["y0", "y2", "y3", "y4"]
    expected = np.average(rows[asked], axis=0, weights=weights)
    chances, exact = what_if(network, {"y5": 1, "y1": 0}, asked)
    assert exact and chances.to_numpy() == pytest.approx(expected)
    assert network.to_pgmpy().check_model()

    monkeypatch.setattr(probabilities, "MAX_FACTOR_LABELS", 1)
    monkeypatch.setattr("lego_core.networks.network.MAX_FACTOR_LABELS", 1)
    chances, exact = what_if(network, {"y5": 1, "y1": 0}, asked)
    assert not exact and chances.to_numpy() == pytest.approx(expected, abs=0.01)
    with pytest.raises(lego.LegoError, match="too many for a full"):
        network.to_pgmpy()


def test_a_probability_table_has_a_row_for_each_combination_seen():
    network = lego.learn_network(pd.DataFrame({"a": [0] * 30 + [1] * 10, "b": [0] * 28 + [1] * 12}))
    ((parent, child),) = network.edges
    assert (parent, child) == ("a", "b")
    assert probability_table(network, "b").to_dict("list") == {
        "given": ["no a", "a"],
        "rows": [30, 10],
        "probability": [2.25 / 30.5, 10.25 / 10.5],
    }


def test_exports_read_back_whatever_the_names():
    names = ["a b", "a_b", "<x> & y", "1st", "{ü}", "end;"]
    network = lego.learn_network(Y.set_axis(names, axis=1))
    graph = nx.parse_graphml(to_graphml(network))
    assert list(graph) == names
    assert {(a, b): data["compelled"] for a, b, data in graph.edges(data=True)} == {
        edge: edge in network.arrows for edge in network.edges
    }
    words = dict(zip(names, ["a_b_2", "a_b", "x_y", "label_1st", "u", "end"], strict=True))
    model = BIFReader(string=to_bif(network)).get_model()
    assert set(model.edges) == {(words[a], words[b]) for a, b in network.edges}
    for label, word in words.items():
        assert model.get_cpds(word).get_values() == pytest.approx(
            network.to_pgmpy().get_cpds(label).get_values()
        )
