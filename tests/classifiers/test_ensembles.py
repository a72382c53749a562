"""The baselines and the cardinality cut-off, each beside a plain version."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import ClassifierChain

import lego_core as lego
from lego_core.classifiers import ensembles
from lego_core.classifiers.trees import Forest
from tests.classifiers.tables import problem


def test_the_ensemble_of_chains_averages_scikit_learns_chains(monkeypatch):
    monkeypatch.setattr(ensembles, "CHAIN_SHARE", 1)
    X, Y, unseen = problem()
    model = lego.EnsembleOfChains(LogisticRegression(), n_chains=3).fit(X, Y)
    chains = [ClassifierChain(LogisticRegression(), order=list(order)).fit(X, Y) for order in model.orders_]
    assert len(set(map(tuple, model.orders_))) > 1
    assert np.allclose(
        model.predict_proba(unseen), np.mean([c.predict_proba(unseen) for c in chains], axis=0)
    )


def test_rakel_is_the_majority_of_its_powersets():
    X, Y, unseen = problem(labels=7)
    model, votes = lego.RAkEL("tree").fit(X, Y), np.zeros((len(unseen), 7))
    for subset in model.subsets_:
        votes[:, subset] += 2 * lego.LabelPowerset("tree").fit(X, Y[:, subset]).predict(unseen) - 1
    assert len(set(map(tuple, model.subsets_))) == 14
    assert np.array_equal(model.predict(unseen), votes > 0)
    assert set(lego.RAkEL("tree", n_subsets=1).fit(X, Y).subsets_.flat) == set(range(7))


def test_our_walk_through_a_forest_is_scikit_learns():
    X, Y, unseen = problem()
    theirs = RandomForestRegressor(7, random_state=0).fit(X, Y)
    forest = Forest.joined([Forest.of_tree(tree.tree_) for tree in theirs])
    assert np.allclose(forest.mean(unseen), theirs.predict(unseen), rtol=0, atol=1e-12)


def test_the_forest_on_all_labels_differs_from_scikit_learns_only_by_chance():
    X, Y, unseen = problem()
    one, other = (
        np.array(RandomForestClassifier(random_state=seed).fit(X, Y).predict_proba(unseen))[..., 1].T
        for seed in (0, 1)
    )
    assert (
        np.abs(lego.MultiLabelForest().fit(X, Y).predict_proba(unseen) - one).mean()
        < 1.3 * np.abs(other - one).mean()
    )


@pytest.mark.parametrize("method", ["br", "tsvm", "mlknn", RandomForestClassifier(20)], ids=str)
def test_the_cardinality_cut_off_gives_new_rows_about_as_many_labels_as_the_training_rows_have(method):
    ratios = []
    for seed in range(4):
        X, Y, _ = problem(rows=700, attributes=2, labels=5, noise=2, seed=seed)
        Y &= np.random.default_rng(seed).random(Y.shape) < 0.5
        split = (X[:300], Y[:300], X[300:])
        own, cut = (
            lego.SharedSplit(*split, cutoff=key).run(method, "svm-linear") for key in ("own", "cardinality")
        )
        ratios.append([said.labels.mean() / Y[:300].mean() for said in (own, cut)])
        assert np.array_equal(cut.scores > 0.5, cut.labels)
        assert (np.diff(cut.scores.ravel()[np.argsort(own.scores, axis=None)]) >= 0).all()
    without, with_cutoff = np.mean(ratios, axis=0)
    assert without < 0.7 and with_cutoff == pytest.approx(1, abs=0.2)
