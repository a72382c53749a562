import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.multiclass import OutputCodeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from benchmarks.plain import plain_predict
from lego_core import BinaryRelevance, LabelPowerset
from lego_core.classifiers.kernels import KernelCache, Subproblem
from lego_core.classifiers.learners.linear import LinearSvm
from lego_core.classifiers.learners.margins import sigmoid_slope
from lego_core.classifiers.learners.tree import _pessimistic_errors
from lego_core.classifiers.learners.tuning import inner_folds
from tests.classifiers.tables import problem


@given(st.integers(0, 10**6), st.integers(4, 60), st.integers(1, 30), st.integers(2, 4), st.booleans())
def test_newtons_method_finds_liblinears_weights(seed, rows, attributes, classes, binary):
    random = np.random.default_rng(seed)
    X, y = random.random((rows, attributes)), np.arange(rows) % classes
    X[:, 0] += y
    X = X.round() if binary else X  # repeated rows, and rows exactly on the margin
    weights = LinearSvm([1.0], 0).fit(Subproblem(KernelCache(X, X)), y).weights
    liblinear = LinearSVC(dual=False, tol=1e-10, max_iter=10_000).fit(X, y)
    assert np.allclose(weights, np.vstack([liblinear.coef_.T, liblinear.intercept_]), atol=1e-4)


def test_sparse_attributes_go_to_liblinear_with_the_same_result():
    X = (np.random.default_rng(0).random((400, 200)) < 0.03).astype(float)
    Y = np.column_stack([X[:, :15].any(axis=1), X[:, 10:30].any(axis=1)]).astype(int)
    predicted = BinaryRelevance("svm-linear-tuned").fit(X[:300], Y[:300]).predict(X[300:])
    assert np.array_equal(predicted, plain_predict("br", "svm-linear-tuned", X[:300], Y[:300], X[300:]))


def test_the_sigmoid_recovers_a_known_slope_and_stays_finite_on_one_positive_row():
    random = np.random.default_rng(0)
    margins = random.normal(size=20_000)
    assert sigmoid_slope(margins, random.random(20_000) < expit(2.5 * margins)) == pytest.approx(2.5, abs=0.1)
    # The softened targets miss 1 by 1/3 once, and 0 by 1/101 on 99 rows.
    slope = sigmoid_slope(np.array([1.0] + [-1.0] * 99), np.array([1] + [0] * 99))
    assert expit(-slope) == pytest.approx((1 / 3 + 99 / 101) / 100)


def test_a_pure_leaf_is_charged_the_rate_at_which_no_error_has_probability_a_quarter():
    sizes = np.array([1, 6, 9])
    counts = np.column_stack([sizes, 0 * sizes])[:, None].astype(float)
    assert np.allclose((1 - _pessimistic_errors(counts) / sizes) ** sizes, 0.25)


def test_inner_folds_hold_out_each_row_once_and_each_class_evenly():
    classes = np.repeat([0, 1, 2], [30, 9, 1])
    folds = inner_folds(classes, 0)
    assert sorted(np.concatenate([held_out for _, held_out in folds])) == list(range(40))
    for train, held_out in folds:
        assert sorted([*train, *held_out]) == list(range(40))
        assert np.bincount(classes[held_out])[:2].tolist() == [10, 3]
    assert inner_folds(np.repeat([0, 1], [30, 2]), 0) == []


@pytest.mark.parametrize(
    "classifier",
    [
        LogisticRegression(),
        RidgeClassifier(),
        SVC(),
        FixedThresholdClassifier(LogisticRegression(), threshold=0.1),
        OutputCodeClassifier(LogisticRegression(), code_size=8, random_state=0),
    ],
    ids=lambda classifier: type(classifier).__name__,
)
def test_a_users_classifier_sees_the_raw_numbers_and_has_the_last_word(classifier):
    X, Y, unseen = problem(labels=2)
    X, unseen = X * [1, 10, 0.1, 1, 1], unseen * [1, 10, 0.1, 1, 1]
    prediction = BinaryRelevance(classifier).fit(X, Y).classify(unseen)
    assert not hasattr(classifier, "classes_")
    assert np.array_equal(prediction.labels.T, [classifier.fit(X, y).predict(unseen) for y in Y.T])
    assert np.array_equal(prediction.scores > 0.5, prediction.labels)


def test_powerset_takes_a_classifier_whose_margins_are_one_against_one():
    X, Y, unseen = problem(labels=2)
    expected = LabelPowerset(SVC()).fit(X, Y).predict(unseen)
    assert np.array_equal(
        LabelPowerset(SVC(decision_function_shape="ovo")).fit(X, Y).predict(unseen), expected
    )


@pytest.mark.parametrize(
    "classifier",
    [
        make_pipeline(StandardScaler(copy=False), ExtraTreesClassifier(5)),
        make_pipeline(StandardScaler(), LinearSVC(dual=True, C=0.05)),
    ],
)
def test_a_users_random_classifier_is_repeatable_on_threads(classifier):
    X, Y, unseen = problem(rows=400, labels=6)
    one, four = (BinaryRelevance(classifier, n_jobs=n).fit(X, Y).decision_function(unseen) for n in (1, 4))
    assert np.array_equal(one, four)
