import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pgmpy.structure_score import BIC, BDeu
from statsmodels.stats.contingency_tables import StratifiedTable

import lego_core as lego
from lego_core.networks.learning import NetworkLearner
from tests.networks import reference

each_score = pytest.mark.parametrize("name", ["bic", "bdeu"])


@each_score
@pytest.mark.parametrize("labels", [2, 6, 12, 17, 33, 64])
def test_scores_agree_with_pgmpy(labels, name):
    Y = reference.dependent_labels(labels, 200, labels)
    learner = NetworkLearner(Y, score=name)
    for network, rows in ((learner.global_network, Y), (learner.network(np.arange(120)), Y[:120])):
        oracle = BIC(rows) if name == "bic" else BDeu(rows, equivalent_sample_size=1)
        expected = sum(oracle.local_score(label, tuple(network.parents(label))) for label in Y)
        assert network.score == pytest.approx(expected, abs=1e-5)
        assert nx.is_directed_acyclic_graph(network.to_networkx())


@each_score
@pytest.mark.parametrize("seed", range(9))
def test_the_optimum_is_the_best_of_all_543_networks(seed, name):
    Y = reference.dependent_labels(seed, [8, 40, 300][seed % 3], 4)
    network, score = lego.learn_network(Y, score=name), reference.scorer(Y, name)
    best = max(map(score, reference.all_dags(reference.varying(Y))))
    assert network.score == pytest.approx(best)
    assert score(reference.graph_of(reference.varying(Y), network.edges)) == pytest.approx(best)


@pytest.mark.parametrize(
    ("name", "score"), [("emotions", -1695.2867), ("scene", -4982.4618), ("yeast", -10231.9428)]
)
def test_optimal_global_scores(datasets, name, score):
    assert lego.learn_network(lego.load(name).Y, score="bdeu").score == pytest.approx(score, abs=1e-4)


@each_score
@pytest.mark.parametrize(("seed", "labels", "rows"), [(0, 9, 15), (1, 9, 60), (2, 12, 100), (3, 18, 150)])
def test_a_climb_ends_where_no_move_pays(seed, labels, rows, name):
    Y = reference.dependent_labels(seed, 400, labels)
    learner, part = NetworkLearner(Y, score=name), Y[:rows]
    network, score, live = (
        learner.network(np.arange(rows)),
        reference.scorer(part, name),
        reference.varying(part),
    )
    assert (
        max(map(score, reference.neighbours(reference.graph_of(live, network.edges)))) <= network.score + 1e-6
    )
    assert network.score >= score(learner.global_network.to_networkx().subgraph(live)) - 1e-6


def test_a_climb_starts_from_the_global_network():
    learner = NetworkLearner(reference.dependent_labels(5, 500, 14))
    assert learner.network(np.arange(500)).edges == learner.global_network.edges


def test_optimal_on_request_is_the_subgroups_own_optimum():
    Y = reference.dependent_labels(1, 300, 11)
    network = NetworkLearner(Y, optimal=True).network(np.arange(90))
    assert network.score == pytest.approx(lego.learn_network(Y[:90], score="bdeu").score)
    with pytest.raises(lego.LegoError, match="up to 14 labels"):
        NetworkLearner(reference.dependent_labels(1, 30, 15), optimal=True)


@pytest.mark.parametrize("labels", [4, 20])
def test_constant_labels_are_isolated_and_score_nothing(labels):
    Y = reference.dependent_labels(2, 200, labels)
    network = lego.learn_network(Y.assign(never=0, also_never=0, always=1))
    assert network.constant_labels == {"never": 0, "also_never": 0, "always": 1}
    assert not network.constant_labels.keys() & {label for edge in network.edges for label in edge}
    assert network.score == pytest.approx(reference.scorer(Y, "bic")(reference.graph_of(Y, network.edges)))


@pytest.mark.parametrize("name", ["enron", "medical"])
def test_few_links_are_drawn_among_rare_labels_that_are_independent(datasets, name):
    random = np.random.default_rng(0)
    Y = lego.load(name).Y.to_numpy()
    assert np.mean([len(lego.learn_network(random.permuted(Y, axis=0)).edges) for _ in range(5)]) <= 10


def test_strengths_agree_with_statsmodels():
    Y = reference.dependent_labels(3, 20_000, 6)
    network = lego.learn_network(Y)
    assert network.frequencies.to_dict() == pytest.approx(Y.mean().to_dict())
    assert network.v_structures
    for parent, child in network.edges:
        others = [np.zeros(len(Y)), *(Y[other] for other in network.parents(child) if other != parent)]
        tables = [pd.crosstab(rows[parent], rows[child]).to_numpy() for _, rows in Y.groupby(others)]
        expected = StratifiedTable(tables).logodds_pooled
        assert network.strengths[network.pair(parent, child)] == pytest.approx(expected, rel=0.02, abs=0.01)


def test_beyond_64_labels_the_most_frequent_are_spanned():
    Y = pd.DataFrame(np.tri(80, 70, dtype=int)[:, ::-1]).add_prefix("y")
    assert lego.learn_network(Y).labels == tuple(Y.columns[6:])
    assert lego.learn_network(Y, ["y3", "y1"]).labels == ("y1", "y3")


@pytest.mark.parametrize(
    ("Y", "message"), [([[0], [1]], "2 to 64"), ([[0, 2]], "must be 0 or 1"), ([0, 1], "two dimensions")]
)
def test_unusable_labels_are_refused(Y, message):
    with pytest.raises(lego.LegoError, match=message):
        lego.learn_network(Y)
