"""Agreement with Mulan, and with plain loops over scikit-learn."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.plain import plain_predict
from lego_core.classifiers import THESIS_LEARNERS, THESIS_METHODS, SharedSplit, kernels, make_method
from tests.classifiers.tables import own_split, problem

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize("name", ["emotions", "yeast"])
def test_label_sets_are_mulans(datasets, name):
    ridge = make_pipeline(StandardScaler(), LogisticRegression(alpha=10, tol=1e-8, max_iter=5000))
    split = SharedSplit(*own_split(name)[:3])
    mulan = pd.read_csv(SAMPLES / f"mulan-predictions-{name}.csv", dtype=str)
    assert len(mulan.columns) == 7
    for method, bits in mulan.items():
        expected = np.array([list(map(int, row)) for row in bits])
        assert (split.run(method.lower(), ridge).labels == expected).mean() >= 0.9995, method


@pytest.mark.parametrize("name", ["emotions", "yeast"])
def test_the_tree_is_about_as_good_as_j48(datasets, name):
    *parts, truth = own_split(name)
    split = SharedSplit(*parts)
    j48 = pd.read_csv(SAMPLES / "mulan-measures.csv").query("dataset == @name and learner == 'j48'")
    assert len(j48) >= 4
    for row in j48.itertuples():
        loss = (split.run(row.method.lower(), "tree").labels != truth.to_numpy()).mean()
        assert loss <= row.hamming_loss + 0.02, row.method


@pytest.mark.parametrize("learner", [*THESIS_LEARNERS, "svm-rbf"])
@pytest.mark.parametrize("method", THESIS_METHODS)
def test_label_sets_are_those_of_a_plain_loop(method, learner):
    X, Y, unseen = problem(rows=120, labels=3, seed=3)
    predicted = make_method(method, learner).fit(X, Y).predict(unseen)
    assert np.array_equal(predicted, plain_predict(method, learner, X, Y, unseen))


@pytest.mark.parametrize("learner", ["svm-rbf", "svm-rbf-tuned"])
@pytest.mark.parametrize("method", ["cc", "lp", "tsccm", "tspccm"])
def test_the_ordinary_kernel_above_the_memory_budget_gives_the_same(monkeypatch, method, learner):
    X, Y, unseen = problem(labels=3)
    shared = make_method(method, learner).fit(X, Y).classify(unseen)
    monkeypatch.setattr(kernels, "KERNEL_BYTES", 8 * 70**2)  # too small for a label, enough for a pair
    monkeypatch.setattr(kernels, "BATCH_BYTES", 8 * 90 * 16)
    ordinary = make_method(method, learner).fit(X, Y).classify(unseen)
    assert np.array_equal(ordinary.labels, shared.labels)
    assert np.allclose(ordinary.scores, shared.scores, atol=0.01)
