import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import f1_score, hamming_loss
from sklearn.metrics.pairwise import rbf_kernel

from lego_core import Blend, LegoError
from lego_core.classifiers.blend import members, ridge
from lego_core.classifiers.cutoff import cardinality_cutoff, f1_cutoff


def world(rows, seed=0):
    """Attributes, labels that are seldom certain, and their true probabilities."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 3))
    truth = expit(np.column_stack([X[:, 0] - 1.5, X[:, 0] * X[:, 1] - 1, 1.5 * np.sin(2 * X[:, 2]) - 1]))
    return X, (random.random(truth.shape) < truth).astype(int), truth


@pytest.fixture(scope="module")
def blend():
    return Blend(n_jobs=1).fit(*world(900)[:2])


@pytest.mark.parametrize("groups", [np.arange(24), np.arange(24) % 9], ids=["rows", "groups"])
def test_held_out_residuals_are_those_of_fits_without_the_rows(groups):
    points, targets, _ = world(24)
    gram, landmarks, checked = (
        rbf_kernel(points, gamma=1) + 1,
        np.arange(0, 24, 3),
        np.flatnonzero(groups > 2),
    )
    approximate = gram[:, landmarks] @ np.linalg.solve(gram[np.ix_(landmarks, landmarks)], gram[landmarks])
    for kernel, solver, rows in [
        (gram, ridge.exact(points, targets, groups), np.arange(24)),
        (approximate, ridge.low_rank(points.__getitem__, targets, groups, landmarks, checked), checked),
    ]:
        expected = np.zeros(targets.shape)
        for group in set(groups):
            seen = groups != group
            model = KernelRidge(0.3, kernel="precomputed").fit(kernel[np.ix_(seen, seen)], targets[seen])
            expected[~seen] = targets[~seen] - model.predict(kernel[np.ix_(~seen, seen)])
        assert np.allclose(solver(0.3)[1], expected[rows], atol=1e-4)


@given(st.integers(0, 10**6))
def test_cut_offs_match_a_search_over_every_cut(seed):
    random = np.random.default_rng(seed)
    scores = random.uniform(0.01, 0.99, (9, 3))
    labels = (random.random((9, 3)) < scores) | np.eye(9, 3, dtype=bool)
    best = max(
        2 * labels[scores >= cut].sum() / ((scores >= cut).sum() + labels.sum()) for cut in scores.flat
    )
    assert f1_cutoff(scores, labels) == pytest.approx(best / 2)
    tied = scores.round(1).clip(0.1, 0.9)
    nearest = min(abs((tied > cut).sum() - labels.sum()) for cut in [0, *tied.flat])
    assert abs((tied > cardinality_cutoff(tied, labels)).sum() - labels.sum()) == nearest


def test_probabilities_are_calibrated_and_near_the_truth(blend):
    X, _, truth = world(3000, seed=1)
    found = blend.predict_proba(X)
    by_fifth = pd.Series((found - truth).ravel()).groupby(pd.qcut(found.ravel(), 5), observed=True).mean()
    assert by_fifth.abs().max() < 0.05
    assert np.abs(found - truth).mean() < 0.5 * np.abs(truth.mean(axis=0) - truth).mean()
    assert sum(blend.weights_.values()) == pytest.approx(1) and min(blend.weights_.values()) >= 0


def test_each_cut_off_is_best_at_its_own_aim_without_a_refit(blend):
    X, Y, _ = world(3000, seed=1)
    said = {
        aim: blend.set_params(cutoff=aim).predict(X) for aim in ("hamming_loss", "cardinality", "micro_f1")
    }
    assert max(said, key=lambda aim: f1_score(Y, said[aim], average="micro")) == "micro_f1"
    assert min(said, key=lambda aim: hamming_loss(Y, said[aim])) == "hamming_loss"
    assert said["cardinality"].mean() == pytest.approx(Y.mean(), rel=0.15)


def test_the_low_rank_kernel_comes_close_to_the_exact_one(blend, monkeypatch):
    for name, value in {"MOST_EXACT": 500, "LANDMARKS": 200, "MOST_CHECKED": 700, "MOST_DRAWN": 600}.items():
        monkeypatch.setattr(members, name, value)
    low_rank, (X, _, truth) = Blend().fit(*world(900)[:2]), world(1000, seed=1)
    assert len(low_rank.reference_) == 200
    errors = [np.abs(model.predict_proba(X) - truth).mean() for model in (low_rank, blend)]
    assert errors[0] < 1.2 * errors[1]


def test_descriptions_earn_weight_only_if_they_tell_something():
    X, Y, _ = world(400)
    telling = np.random.default_rng(1).random((400, 2)) < 0.4
    Y[:, 0] = telling[:, 0]
    useful, useless = (
        Blend(n_descriptions=2).fit(np.hstack([X, extra]), Y) for extra in (telling, telling[::-1])
    )
    assert useful.description_weight_ > 0.6 > useless.description_weight_
    assert (useful.predict(np.hstack([X, telling]))[:, 0] == Y[:, 0]).mean() > 0.95
    assert Blend().fit(X, Y).description_weight_ == 0


def test_noise_is_not_taken_for_a_signal_even_when_groups_repeat_it():
    random = np.random.default_rng(0)
    X, Y, unseen = random.normal(size=(150, 4)), random.random((150, 4)) < 0.3, random.normal(size=(200, 4))
    assert Blend().fit(X, Y).predict_proba(unseen).std() < 0.08
    visits = np.repeat(np.arange(150), 3)
    grouped, naive = (
        Blend().fit(X[visits], Y[visits], groups).predict_proba(unseen) for groups in (visits, None)
    )
    assert grouped.std() < 0.08 and naive.std() > 0.2


@pytest.mark.parametrize("wrong", [{"cutoff": 0.5}, {"n_descriptions": 9}, {"n_jobs": 0}])
def test_a_wrong_setting_is_refused(wrong):
    with pytest.raises(LegoError):
        Blend(**wrong).fit(*world(20)[:2])
