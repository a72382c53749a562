"""A user's estimators in a run. The folder names them, and never holds or loads them."""

import json
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import lego_core as lego
from lego_core.experiments.manifest import MANIFEST
from tests.experiments.small import SPEC, answers, small_dataset

NAME = "../My <b>method</b>"
DATA = replace(small_dataset(), X=small_dataset().X.drop(columns="kind"))


def spec_with(method, learner=None):
    learners = ["tree", ("Bayes", learner or GaussianNB())]
    return replace(SPEC, attributes=["O", "L"], methods=[(NAME, method), "br"], learners=learners, folds=2)


@pytest.fixture
def run(tmp_path):
    run = lego.Run.create(tmp_path / "run", spec_with(KNeighborsClassifier(3)), [DATA])
    assert lego.execute(run, jobs=1).done == 12, run.failures()
    return run


def test_they_predict_as_they_do_alone_and_appear_under_their_names(run):
    opened, tested = lego.Run(run.folder), run.tested("planted", 1)
    train, Y, test = DATA.X[~tested].to_numpy(), DATA.Y[~tested].to_numpy(), DATA.X[tested].to_numpy()
    expected = {
        (NAME, ""): KNeighborsClassifier(3).fit(train, Y).predict(test),
        ("br", "Bayes"): np.transpose([GaussianNB().fit(train, y).predict(test) for y in Y.T]),
    }
    cells = {
        c.configuration[2:]: c for c in opened.cells if c.fold == 1 and c.configuration.attributes == "O"
    }
    for key, predicted in expected.items():
        np.testing.assert_array_equal(opened.predictions(cells[key])["predicted"], predicted)
    assert NAME in lego.rank_cases(lego.make_cases(opened.measures(), "method", ["micro_f1"])).mean_ranks
    assert [path.name for path in run.folder.parent.iterdir()] == ["run"]


def test_a_resume_needs_the_same_estimator_again(run):
    before = answers(run)
    (run.folder / "dataset-1/fold-02/O_br_tree.npz").unlink()
    assert lego.execute(lego.Run(run.folder), jobs=1).done == 12
    (run.folder / "dataset-1/fold-02/L_random_own-1.npz").unlink()
    with pytest.raises(lego.LegoError, match=r"needs your .* again.*KNeighborsClassifier\(n_neighbors=3\)"):
        lego.execute(lego.Run(run.folder))
    with pytest.raises(lego.LegoError, match=r"n_neighbors=3\), not KNeighborsClassifier\(n_neighbors=4"):
        lego.execute(lego.Run(run.folder), estimators={NAME: KNeighborsClassifier(4)})
    with pytest.raises(lego.LegoError, match="different experiment"):
        lego.Run.create(run.folder, spec_with(KNeighborsClassifier(3), GaussianNB(var_smoothing=1)), [DATA])
    lego.execute(lego.Run(run.folder), jobs=1, estimators={NAME: KNeighborsClassifier(3)})
    assert answers(run) == before


def test_nothing_that_the_folder_names_is_imported(run, tmp_path, monkeypatch):
    (tmp_path / "planted_module.py").write_text("class Trap: pass")
    monkeypatch.syspath_prepend(tmp_path)
    record = json.loads((run.folder / MANIFEST).read_text())
    record["spec"]["own"][0][1] = "planted_module.Trap()"
    (run.folder / MANIFEST).write_text(json.dumps(record))
    (run.folder / "dataset-1/fold-02/O_own-1.npz").unlink()
    assert not lego.Run(run.folder).measures().empty
    with pytest.raises(lego.LegoError, match="needs your"):
        lego.execute(lego.Run(run.folder))
    assert "planted_module" not in sys.modules


def test_a_class_that_no_worker_can_import_travels_to_other_processes(tmp_path):
    class Commonest(BaseEstimator):
        def __init__(self, lock=None):
            self.lock = lock

        def fit(self, X, Y):
            self.labels_ = Y.mean(axis=0) > 0.5
            return self

        def predict(self, X):
            return np.tile(self.labels_, (len(X), 1))

    spec = lego.ExperimentSpec(attributes="O", methods=[("mine", Commonest())], folds=2)
    assert lego.execute(lego.Run.create(tmp_path / "a", spec, [DATA]), jobs=2).done == 2
    locked = replace(spec, methods=[("mine", Commonest(threading.Lock()))])
    with pytest.raises(lego.LegoError, match="cannot be sent to another process"):
        lego.execute(lego.Run.create(tmp_path / "b", locked, [DATA]), jobs=2)


@pytest.mark.parametrize(
    ("methods", "words"),
    [
        ([GaussianNB()], "a pair such as"),
        (("mine", GaussianNB()), "a pair such as"),
        ([("mine", GaussianNB)], "an instance"),
        ([("BR", GaussianNB())], "belongs to another"),
        ([("", GaussianNB())], "1 to 60"),
        ([("mine", GaussianNB()), ("mine", GaussianNB())], "Two estimators"),
    ],
)
def test_mistakes_are_named(methods, words):
    with pytest.raises(lego.LegoError, match=words):
        lego.ExperimentSpec(methods=methods)
