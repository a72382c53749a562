"""What holds for every method."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lego_core as lego
from lego_core.classifiers import LEARNERS, METHODS, SharedSplit, make_method
from lego_core.classifiers.blend import members
from tests.classifiers.tables import problem

pytestmark = pytest.mark.filterwarnings("error")
every_method = pytest.mark.parametrize("method", METHODS)
FAMILIES = ["tree", "svm-linear", "svm-rbf"]


def checked(prediction, rows, labels):
    assert prediction.labels.shape == prediction.scores.shape == (rows, labels)
    assert np.isin(prediction.labels, [0, 1]).all()
    assert ((prediction.scores >= 0) & (prediction.scores <= 1)).all()
    assert np.array_equal(prediction.scores > 0.5, prediction.labels)  # so predicted labels outscore the rest
    assert ((prediction.probabilities >= 0) & (prediction.probabilities <= 1)).all()
    assert prediction.queries.shape == (rows,) and prediction.queries.min() >= 1
    return prediction


def answers(method, X, Y, unseen, learners=FAMILIES):
    for learner in learners if METHODS[method].takes_learner else [""]:
        prediction = make_method(method, learner, n_jobs=1).fit(X, Y).classify(unseen)
        yield checked(prediction, unseen.shape[0], Y.shape[1])


@every_method
def test_learns_an_easy_problem(method):
    X, Y, _ = problem(rows=300, attributes=3, labels=3, noise=0)
    for prediction in answers(method, X[:220], Y[:220], X[220:]):
        assert (prediction.labels == Y[220:]).mean() > 0.85


@every_method
def test_constant_labels_are_predicted_as_they_are(method):
    X, Y, unseen = problem(labels=2)
    Y = np.column_stack([np.zeros((len(Y), 2), int), Y, np.ones((len(Y), 2), int)])
    for prediction in answers(method, X, Y, unseen):
        assert not prediction.labels[:, :2].any() and prediction.labels[:, -2:].all()
        assert prediction.labels[:, 2:4].std(axis=0).all()


@every_method
def test_a_label_with_one_positive_row_stays_rare(method):
    X, Y, unseen = problem(rows=60, labels=2)
    Y[:, 0] = np.arange(len(Y)) == 7
    for prediction in answers(method, X, Y, unseen, [*FAMILIES, "svm-linear-tuned", "svm-rbf-tuned"]):
        assert prediction.labels[:, 0].mean() <= 0.1


@every_method
def test_a_single_label(method):
    X, Y, _ = problem(labels=1, noise=0)
    for prediction in answers(method, X, Y, X):
        assert (prediction.labels == Y).mean() > 0.8


@every_method
@pytest.mark.parametrize("labels", [[0, 0, 0], [1, 0, 1]])
@pytest.mark.parametrize("rows", [1, 5])
def test_one_label_set_is_all_there_is_to_predict(method, labels, rows):
    X, _, unseen = problem(rows=rows)
    for prediction in answers(method, X, np.tile(labels, (rows, 1)), unseen):
        assert (prediction.labels == labels).all()


@every_method
def test_rows_with_no_label(method):
    X = problem(rows=150, attributes=2)[0]
    Y = (X[:, [0]] > [0, 0.3, 0.6]).astype(int)
    for prediction in answers(method, X, Y, X):
        assert not prediction.labels[X[:, 0] < -1].any() and prediction.labels[X[:, 0] > 1].any(axis=1).all()


# The two ensembles give each label a random place of its own.
@pytest.mark.parametrize("method", [key for key in METHODS if key not in ("ecc", "rakel")])
def test_identical_labels_get_identical_answers(method):
    X, Y, unseen = problem(labels=3)
    for prediction in answers(method, X, Y[:, [0, 0, 1, 2]], unseen):
        assert np.array_equal(prediction.labels[:, 0], prediction.labels[:, 1])


@every_method
def test_a_row_alone_gets_the_answer_that_it_gets_among_others(method):
    X, Y, unseen = problem(labels=5)
    for few, many in zip(answers(method, X, Y, unseen[:2]), answers(method, X, Y, unseen), strict=True):
        assert np.array_equal(few.labels, many.labels[:2])
        assert np.allclose(few.scores, many.scores[:2])


@every_method
def test_no_rows_to_predict(method):
    X, Y, _ = problem(labels=2)
    assert make_method(method).fit(X, Y).predict(X[:0]).shape == (0, 2)


@every_method
def test_mixed_attributes_with_missing_values_and_an_unseen_category(method):
    colours = np.tile(["red", "green", "blue"], 30)
    X = pd.DataFrame(
        {
            "colour": pd.Categorical(colours),
            "size": np.where(np.arange(90) % 7, np.arange(90.0), np.nan),
            "day": pd.date_range("2020-01-01", periods=90),
            "empty": np.nan,
        }
    )
    Y = np.column_stack([colours == "red", colours == "blue"]).astype(int)
    unseen = X[:4].assign(colour=["red", "purple", "blue", None], size=[1.0, np.inf, np.nan, 1e300])
    for prediction in answers(method, X, Y, unseen):
        assert prediction.labels[[0, 2]].tolist() == [[1, 0], [0, 1]]


@every_method
def test_frames_arrays_and_sparse_matrices_agree(method):
    X, Y, unseen = problem(labels=3)
    expected = make_method(method).fit(X, Y).decision_function(unseen)
    for convert in (pd.DataFrame, sparse.csr_matrix, sparse.coo_array, np.ndarray.tolist):
        model = make_method(method).fit(convert(X), convert(Y))
        assert np.array_equal(model.decision_function(convert(unseen)), expected)


@every_method
def test_the_same_seed_gives_the_same_scores_on_any_number_of_threads(method):
    X, Y, unseen = problem(rows=50, labels=3)
    for learner in ["tree", "svm-linear-tuned", "svm-rbf-tuned"]:
        one, three = (make_method(method, learner, n_jobs=n, random_state=5).fit(X, Y) for n in (1, 3))
        assert np.array_equal(one.decision_function(unseen), three.decision_function(unseen))


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(members, "TREES", 20)  # for time


@every_method
def test_lists_of_label_names_get_the_way_out(method):
    with pytest.raises(lego.LegoError, match="MultiLabelBinarizer"):
        make_method(method).fit([[0], [1]], [["cat", "dog"], ["cat"]])


@every_method
def test_works_inside_scikit_learn(method):
    X, Y, _ = problem(labels=3)
    model = make_method(method, "svm-linear", n_jobs=1)
    with pytest.raises(NotFittedError):
        model.predict(X)
    assert clone(model).get_params() == model.get_params()

    pipeline = make_pipeline(StandardScaler(), model)
    scores = cross_validate(pipeline, X, Y, cv=2, scoring=["f1_micro", "roc_auc", "average_precision"])
    assert min(scores[f"test_{name}"].min() for name in ("f1_micro", "roc_auc", "average_precision")) > 0.4
    for answer in ("decision_function", "predict_proba"):
        assert cross_val_predict(model, X, Y, cv=2, method=answer).shape == Y.shape

    grid = {"n_neighbors": [3, 5]} if method == "mlknn" else {"random_state": [0, 1]}
    assert GridSearchCV(model, grid, cv=2, error_score="raise").fit(X, Y).predict(X).shape == Y.shape


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_handles_two_classes_and_many(learner):
    X, Y, _ = problem(attributes=3, labels=2, noise=0)
    for method in ("br", "lp"):
        [prediction] = answers(method, X, Y, X, [learner])
        assert (prediction.labels == Y).mean() > max(Y.mean(), 1 - Y.mean())


@pytest.mark.parametrize(("name", "rows"), [("birds", 320), ("medical", 200), ("cal500", 24)])
def test_awkward_benchmarks_run_with_every_method(datasets, name, rows):
    data = lego.load(name)
    split = SharedSplit(data.X[:rows], data.Y[:rows], data.X[-4:])
    for method in (key for key in METHODS if key not in ("ecc", "rakel") or name == "birds"):  # for time
        prediction = checked(split.run(method, "svm-linear"), 4, data.Y.shape[1])
        assert (prediction.labels == data.Y[-4:].to_numpy()).mean() > 0.7
