"""What is particular to one method, and to running several on one training set."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB

from lego_core import (
    MLC45,
    BinaryRelevance,
    CalibratedLabelRanking,
    ClassifierChain,
    LabelPowerset,
    LegoError,
    MLkNN,
    TwoStageVoting,
)
from lego_core.classifiers import METHODS, SharedSplit, make_method, shared_split, training
from tests.classifiers.tables import problem


@pytest.mark.parametrize("order", [[2, 0, 3, 1], list("cadb")])
def test_a_chain_in_another_order_answers_in_column_order(order):
    X, Y, unseen = problem()
    scores = (
        ClassifierChain(order=order).fit(X, pd.DataFrame(Y, columns=list("abcd"))).decision_function(unseen)
    )
    rearranged = ClassifierChain().fit(X, Y[:, [2, 0, 3, 1]]).decision_function(unseen)
    assert np.array_equal(scores[:, [2, 0, 3, 1]], rearranged)
    assert not np.allclose(scores, ClassifierChain().fit(X, Y).decision_function(unseen))


def test_powerset_predicts_only_label_sets_that_it_has_seen():
    X, Y, unseen = problem(rows=30, labels=6)
    assert set(map(tuple, LabelPowerset().fit(X, Y).predict(unseen))) <= set(map(tuple, Y))


def test_mlknn_scores_are_the_posteriors_of_the_definition_among_tied_distances():
    X, Y, unseen = problem(labels=1)
    X, unseen, y = (X > 0).astype(int), (unseen > 0).astype(int), Y[:, 0]

    def positives_near(row, but=None):
        others = [other for other in range(len(X)) if other != but]
        return y[sorted(others, key=lambda other: abs(X[other] - row).sum())[:10]].sum()

    own = np.array([positives_near(row, but) for but, row in enumerate(X)])

    def joint(value, near):
        rows = (y == value).sum()
        return (1 + rows) / (2 + len(y)) * (1 + (own[y == value] == near).sum()) / (11 + rows)

    expected = [joint(1, near) / (joint(0, near) + joint(1, near)) for near in map(positives_near, unseen)]
    assert np.allclose(MLkNN().fit(X, Y).decision_function(unseen)[:, 0], expected)


def test_mlc45_keeps_the_splits_of_every_label_and_prunes_those_of_noise():
    random = np.random.default_rng(0)
    X = random.random((400, 6))
    truth = (X[:, :2] > 0.5).astype(int)
    model = MLC45().fit(X, truth ^ (random.random(truth.shape) < 0.05))
    assert (model.predict(X) == truth).mean() > 0.99
    assert len(np.unique(model.decision_function(X), axis=0)) <= 6


def test_columns_are_matched_by_name():
    X, Y, _ = problem()
    frame = pd.DataFrame(X, columns=list("abcde"))
    model = BinaryRelevance().fit(frame, Y)
    assert list(model.feature_names_in_) == list("abcde")
    assert np.array_equal(model.predict(frame[list("edcba")].assign(note="x")), model.predict(X))
    with pytest.raises(LegoError, match="needs: 'b', 'e'"):
        model.predict(frame[list("acd")])
    with pytest.raises(LegoError, match="needs 5 attributes, but the data has 3"):
        model.predict(X[:, :3])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (BinaryRelevance("svm"), "Choose from tree"),
        (BinaryRelevance(LinearRegression()), "not a base learner"),
        (BinaryRelevance(GaussianNB), "not a base learner"),
        (BinaryRelevance(n_jobs=0), "n_jobs"),
        (ClassifierChain(order=[0, 1, 2, 2]), "each of the 4 labels once"),
        (ClassifierChain(order="random"), "each of the 4 labels once"),
        (CalibratedLabelRanking(voting="loud"), "'majority' or 'qweighted'"),
        (TwoStageVoting(threshold=20), "from 0 to 1"),
        (MLkNN(0), "n_neighbors"),
        (MLkNN(smoothing=0), "smoothing"),
    ],
)
def test_a_wrong_setting_is_named_and_leaves_no_model(model, message):
    X, Y, _ = problem()
    with pytest.raises(LegoError, match=message):
        model.fit(X, Y)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_what_is_too_large_is_refused_at_once():
    with pytest.raises(LegoError, match="fewer attributes"):
        BinaryRelevance().fit(sparse.csr_array((10**5, 10**6)), np.zeros((10**5, 2)))
    with pytest.raises(LegoError, match="up to 500 labels"):
        CalibratedLabelRanking().fit(np.eye(501), np.eye(501))


def test_sharing_changes_no_score():
    X, Y, unseen = problem()
    split = SharedSplit(X, Y, unseen, threshold=0.3, random_state=4)
    for learner in ("svm-rbf", "svm-rbf-libsvm", "tree"):
        for method in reversed([*METHODS]):
            alone = make_method(method, learner, threshold=0.3, random_state=4).fit(X, Y)
            assert np.array_equal(split.run(method, learner).scores, alone.decision_function(unseen))


def test_shared_models_are_fitted_once_and_charged_to_every_method(monkeypatch):
    fits = []

    class Counting(GaussianNB):
        def fit(self, X, y):
            fits.append(len(X))
            return super().fit(X, y)

    for module in (training, shared_split):
        monkeypatch.setattr(
            module, "perf_counter", lambda: len(fits)
        )  # a clock on which a fit takes a second
    split, learner = SharedSplit(*problem(labels=4)), Counting()
    seconds = {method: split.run(method, learner).fit_seconds for method in ("tsvm", "br", "clr", "tsccm")}
    assert seconds == {"tsvm": 10, "br": 4, "clr": 10, "tsccm": 10}
    assert len(fits) == 4 + 6 + 6
    split.run("br", learner.set_params(var_smoothing=1))
    assert len(fits) == 4 + 6 + 6 + 4
