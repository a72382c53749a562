import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lego_core.errors import LegoError
from lego_core.evaluation.folds import make_folds


def labels(seed, rows, count=8):
    return np.random.default_rng(seed).random((rows, count)) < np.geomspace(0.02, 0.5, count)


def held_out(*arguments, **options):
    return [test.tolist() for _, test in make_folds(*arguments, **options)]


@given(st.integers(0, 999), st.integers(2, 12), st.integers(0, 60), st.sampled_from(["stratified", "random"]))
def test_every_row_is_tested_once_and_never_trained_on_then(seed, folds, extra, split):
    rows = folds + extra
    pairs = make_folds(labels(seed, rows), split, folds, seed)
    assert len(pairs) == folds and all(len(test) for _, test in pairs)
    assert sorted(np.concatenate([test for _, test in pairs])) == list(range(rows))
    assert all(sorted([*train, *test]) == list(range(rows)) for train, test in pairs)


@pytest.mark.parametrize("split", ["stratified", "random"])
def test_the_seed_decides_the_folds(split):
    Y = labels(0, 200)
    assert held_out(Y, split, seed=1) == held_out(Y, split, seed=1) != held_out(Y, split, seed=2)


@pytest.mark.parametrize("rows", [600, 200_000])
def test_stratification_spreads_every_label(rows):
    Y = labels(0, rows)

    def spread(split):
        return np.ptp([Y[test].sum(0) for _, test in make_folds(Y, split)], axis=0)

    assert spread("stratified")[0] <= 1
    assert spread("stratified").sum() < spread("random").sum() / 4
    assert np.ptp([len(test) for _, test in make_folds(Y)]) <= rows / 100


def test_a_datasets_own_split_is_one_fold():
    ((train, test),) = make_folds(labels(0, 4), "given", test_rows=np.array([False, True, False, True]))
    assert (train.tolist(), test.tolist()) == ([0, 2], [1, 3])


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"split": "given"}, "of its own"), ({"folds": 6}, "5 rows"), ({"split": "other"}, "no split")],
)
def test_impossible_folds_are_refused(options, cause):
    with pytest.raises(LegoError, match=cause):
        make_folds(labels(0, 5), **options)
