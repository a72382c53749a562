"""A user's own multi-label estimator as a method."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.neighbors import KNeighborsClassifier

import lego_core as lego
from tests.classifiers.tables import problem
from tests.model_file.shore import mixed_dataset


class Eager(BaseEstimator):
    """Has no tags, answers in sparse matrices, and says yes well below ½."""

    def fit(self, X, y):
        self.inner_ = OneVsRestClassifier(LogisticRegression()).fit(X, y)

    def predict_proba(self, X):
        return sparse.csr_matrix(self.inner_.predict_proba(X))

    def predict(self, X):
        return self.predict_proba(X) > 0.2


ESTIMATORS = [
    RandomForestClassifier(5, random_state=0),
    KNeighborsClassifier(),
    MultiOutputClassifier(LogisticRegression()),
    ClassifierChain(LogisticRegression()),
    RidgeClassifier(),
    Eager(),
]


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda estimator: type(estimator).__name__)
def test_it_predicts_as_it_does_alone_and_survives_real_tables(estimator):
    X, Y, unseen = problem()
    (alone := clone(estimator)).fit(X, Y)
    expected = sparse.csr_array(alone.predict(unseen)).toarray()
    assert np.array_equal(lego.SharedSplit(X, Y, unseen).run(estimator).labels, expected)
    assert np.array_equal(lego.LegoClassifier(estimator, attributes="O").fit(X, Y).predict(unseen), expected)

    data = mixed_dataset()  # with categories, dates, missing values and a label that never occurs
    said = (
        lego.LegoClassifier(estimator, mining=lego.MiningSettings(width=2))
        .fit(data.X, data.Y)
        .classify(data.X)
    )
    assert not said.labels[:, 2].any() and (said.labels == data.Y).to_numpy().mean() > 0.75
    assert said.scores[data.Y == 1].mean() > said.scores[:, :2][data.Y.iloc[:, :2] == 0].mean()


def test_its_own_scores_are_kept_whatever_its_cut_off():
    X, Y, unseen = problem()
    (alone := Eager()).fit(X, Y)
    assert np.allclose(
        lego.SharedSplit(X, Y, unseen).run(Eager()).scores, alone.predict_proba(unseen).toarray()
    )


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (LogisticRegression(), "pass it as the base learner"),
        (Ridge(), "zeros and ones"),
        (RandomForestClassifier, "is not a method"),
        (3, "is not a method"),
    ],
)
def test_what_is_no_multi_label_estimator_is_named(wrong, message):
    with pytest.raises(lego.LegoError, match=message):
        lego.SharedSplit(*problem()).run(wrong)
