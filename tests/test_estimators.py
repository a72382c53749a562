from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_info, threadpool_limits

import lego_core as lego
from lego_core import estimators
from lego_core.estimators import attribute_set
from lego_core.selection import SELECTORS
from tests.planted import planted_table

SMALL = lego.MiningSettings(width=2, bins=3)


@pytest.fixture(scope="module")
def table():
    X, Y, _ = planted_table(0, rows=150, labels=4, change="vanished", decoy=True)
    X = X.iloc[:, :4].assign(kind=pd.Categorical(np.resize(["rock", "sand", "mud", None], 150)))
    X.loc[::7, "a0"] = np.nan
    return X.set_axis(np.arange(150)[::-1] // 2), Y


@pytest.mark.parametrize("selector", SELECTORS)
def test_each_selector_adds_one_mined_description_for_each_attribute(table, selector):
    X, Y = table
    features = lego.LegoFeatures(SMALL, selector).fit(X, Y)
    out = features.transform(X)
    mined = lego.mine(X, Y, width=2, bins=3)
    assert len(set(map(str, features.descriptions_))) == 5
    assert set(map(str, features.descriptions_)) < {str(mined[i].description) for i in range(len(mined))}
    pd.testing.assert_frame_equal(out.iloc[:, :5], X)
    assert ([rule.covers(X) for rule in features.descriptions_] == out.iloc[:, 5:].to_numpy().T).all()
    assert (features.covers(X) == out.iloc[:, 5:].to_numpy()).all()


@pytest.mark.parametrize(("attributes", "width"), [("O", 5), ("S", 3), ("L", 8)])
def test_attribute_sets(table, attributes, width):
    features = lego.LegoFeatures(SMALL, size=3, attributes=attributes).fit(*table)
    assert list(features.transform(table[0]).columns) == list(features.get_feature_names_out())
    assert len(features.get_feature_names_out()) == width


def test_a_description_never_takes_an_attributes_name(table):
    X, Y = table
    [rule] = lego.LegoFeatures(SMALL, size=1).fit(X, Y).descriptions_
    assert attribute_set(X.assign(**{f"[{rule}]": 1}), [rule], "L").columns.is_unique


def test_columns_are_matched_by_name_and_missing_ones_are_named(table):
    X, Y = table
    model = lego.LegoClassifier(mining=SMALL).fit(X, Y)
    assert (model.decision_function(X.iloc[:, ::-1].assign(extra=1)) == model.decision_function(X)).all()
    with pytest.raises(lego.LegoError, match="the model needs: 'a2'"):
        model.predict(X.drop(columns="a2"))
    with pytest.raises(lego.LegoError, match="needs 5 attributes"):
        model.predict(np.zeros((2, 3)))


def test_frames_arrays_and_sparse_matrices_agree(table):
    X, Y = table[0][["a1", "a2", "a3"]], table[1]
    scores = [
        lego.LegoClassifier(mining=SMALL).fit(form, Y.to_numpy()).decision_function(form)
        for form in (X, X.to_numpy(), sparse.csr_matrix(X.to_numpy()))
    ]
    assert (scores[0] == scores[1]).all() and (scores[0] == scores[2]).all()


def test_the_classifier_is_the_pipeline_of_its_parts(table):
    X, Y = table
    pipeline = make_pipeline(lego.LegoFeatures(SMALL), lego.ClassifierChain("tree")).fit(X, Y)
    for model in (
        lego.LegoClassifier("cc", "tree", mining=SMALL),
        lego.LegoClassifier(lego.ClassifierChain("tree"), mining=SMALL),
    ):
        assert (clone(model).fit(X, Y).predict(X) == pipeline.predict(X)).all()


def test_scikit_learn_can_search_and_cross_validate_it(table):
    model = lego.LegoClassifier(mining=SMALL)
    search = GridSearchCV(model, {"attributes": ["O", "L"]}, scoring="f1_micro", cv=2, error_score="raise")
    assert search.fit(*table).best_score_ > 0.3
    scores = cross_validate(model, *table, cv=2, scoring=["accuracy", "roc_auc"], error_score="raise")
    assert np.isfinite(scores["test_roc_auc"]).all()


def test_without_descriptions_l_is_o_and_s_says_why(table):
    X, Y = pd.DataFrame({"same": np.ones(150)}), table[1]
    assert list(lego.LegoFeatures().fit_transform(X, Y).columns) == ["same"]
    with pytest.raises(lego.LegoError, match="no description"):
        lego.LegoClassifier(attributes="S").fit(X, Y)


@pytest.mark.parametrize(
    "wrong",
    [
        {"attributes": "X"},
        {"selector": "best"},
        {"size": 0},
        {"method": "x"},
        {"learner": "x"},
        {"cutoff": "x"},
    ],
)
def test_wrong_parameters_are_refused_before_the_search(table, wrong, monkeypatch):
    monkeypatch.delattr(estimators, "mine")
    with pytest.raises(lego.LegoError):
        lego.LegoClassifier(**wrong).fit(*table)
    with pytest.raises(NotFittedError):
        lego.LegoClassifier().predict(table[0])


def test_the_default_is_the_blend_and_a_learner_alone_means_binary_relevance(table):
    default, named = (
        lego.LegoClassifier(mining=SMALL, **given).fit(*table) for given in ({}, {"learner": "tree"})
    )
    assert isinstance(default.classifier_, lego.Blend) and "descriptions" in default.classifier_.weights_
    assert default.classifier_.n_descriptions == len(default.features_.descriptions_) > 5
    assert isinstance(named.classifier_, lego.BinaryRelevance)
    assert named.features_.selector == "random" and len(named.features_.descriptions_) == 5


@pytest.mark.parametrize("cutoff", ["own", "hamming_loss", "cardinality"])
@pytest.mark.parametrize("method", ["blend", "br"])
def test_a_shared_split_predicts_as_the_classifier_does(table, method, cutoff):
    X, Y = table
    groups, shares = np.arange(150) // 3, []
    model = lego.LegoClassifier(method, mining=SMALL, size=4, cutoff=cutoff)
    model.fit(X, sparse.csr_array(Y), groups, progress=shares.append)
    wide = model.features_.transform(X)
    split = lego.SharedSplit(wide, Y, wide, cutoff=cutoff, n_descriptions=4, groups=groups)
    assert np.array_equal(split.run(method).scores, model.decision_function(X))
    assert 0 <= min(shares) < 0.5 and max(shares) == pytest.approx(1)


def test_a_datasets_groups_and_adjust_only_columns_reach_the_search(table, monkeypatch):
    X, Y = (part.reset_index(drop=True) for part in table)
    data = lego.Dataset(
        "Visits", X.iloc[:, 1:], Y, groups=pd.Series(np.arange(150) // 3), adjust_only=X[["a0"]]
    )
    seen = {}
    monkeypatch.setattr(
        estimators, "mine", lambda *given, **named: lego.mine(*given, **(seen.update(named) or named))
    )
    lego.fit_model(data, lego.LegoClassifier("mlknn", mining=SMALL))
    assert (
        seen["groups"] is data.groups and seen["adjust_only"] is data.adjust_only and not seen["permutations"]
    )


def test_a_single_label_has_no_link_to_mine_but_is_still_learned(table):
    model = lego.LegoClassifier().fit(table[0], table[1].iloc[:, :1])
    assert model.features_.descriptions_ == [] and model.predict(table[0]).shape == (150, 1)


def test_overlapping_fits_leave_the_threads_of_blas_as_they_were(table):
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(3) as pool:
        before = threadpool_info()
        list(
            pool.map(
                lambda rows: lego.BinaryRelevance().fit(table[0][:rows], table[1][:rows]), range(30, 150, 10)
            )
        )
        assert threadpool_info() == before


def test_a_huge_sparse_matrix_is_refused_before_it_is_made_dense():
    with pytest.raises(lego.LegoError, match="fewer attributes"):
        lego.LegoClassifier().fit(sparse.csr_array((10**5, 10**6)), np.zeros((10**5, 2)))
