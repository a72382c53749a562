import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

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


def test_sparse_labels_give_the_same_folds():
    Y = labels(0, 80)
    assert held_out(sparse.csr_matrix(Y)) == held_out(sparse.csr_array(Y.astype(int))) == held_out(Y)


@pytest.mark.parametrize("groups", [None, np.arange(90) // 3])
@pytest.mark.parametrize("split", ["stratified", "random"])
def test_each_repeat_tests_every_row_anew_and_the_first_is_the_unrepeated(split, groups):
    Y = labels(0, 90)
    tests = held_out(Y, split, 3, groups=groups, repeats=2)
    assert tests[:3] == held_out(Y, split, 3, groups=groups) and sorted(tests[:3]) != sorted(tests[3:])
    assert sorted(np.concatenate(tests[3:])) == list(range(90))


@given(st.integers(0, 999), st.integers(2, 6), st.sampled_from(["stratified", "random"]))
def test_a_group_is_never_on_both_sides(seed, folds, split):
    groups = np.append(np.random.default_rng(seed).geometric(0.2, 50), np.arange(folds))
    pairs = make_folds(labels(seed, len(groups)), split, folds, seed, groups=groups)
    assert all(len(test) and not set(groups[train]) & set(groups[test]) for train, test in pairs)
    assert sorted(np.concatenate([test for _, test in pairs])) == list(range(len(groups)))


def test_grouped_folds_are_even_in_size_and_in_labels():
    Y, groups = labels(0, 3000), np.random.default_rng(1).integers(0, 600, 3000)
    tests = {split: held_out(Y, split, 5, groups=groups) for split in ("stratified", "random")}
    spread = {split: np.ptp([Y[test].sum(0) for test in tests[split]], axis=0).sum() for split in tests}
    assert spread["stratified"] < spread["random"] / 3
    assert all(np.ptp(list(map(len, folds))) <= 15 for folds in tests.values())


def test_rows_without_a_group_stand_alone_and_a_leaking_split_is_refused():
    assert sorted(map(len, held_out(labels(0, 6), "random", 5, groups=["a", "a", *[None] * 4]))) == [
        1
    ] * 4 + [2]
    with pytest.raises(LegoError, match="2 groups, not 3"):
        make_folds(labels(0, 4), folds=3, groups=list("aabb"))
    with pytest.raises(LegoError, match="1 of the groups on both sides"):
        make_folds(labels(0, 4), "given", test_rows=np.arange(4) > 0, groups=list("aabb"))
