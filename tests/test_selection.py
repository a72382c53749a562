import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lego_core.errors import LegoError
from lego_core.selection import SELECTORS, select, shortlist
from lego_core.selection.relevance import chi_squared, information_gain, relevance

STATISTICAL = [name for name in SELECTORS if "-" in name]


def table(seed, rows=70, labels=4, count=12):
    rng = np.random.default_rng(seed)
    Y = (rng.random((rows, labels)) < rng.choice([0, 0.1, 0.5, 1], labels)).astype(np.int8)
    return rng.random((rows, count)) < rng.choice([0, 0.2, 0.5, 0.8, 1], count), Y


def by_scipy(statistic, covered, classes):
    counts = stats.contingency.crosstab(covered, classes).count if len(covered) else np.ones((1, 1))
    if min(counts.shape) < 2:
        return 0.0
    if statistic == "chi2":
        return stats.chi2_contingency(counts, correction=False).statistic
    within = sum(side.sum() / counts.sum() * stats.entropy(side, base=2) for side in counts)
    return stats.entropy(counts.sum(axis=0), base=2) - within


def expected(name, covered, Y):
    statistic, classes = name.split("-")
    if classes == "br":
        return max(by_scipy(statistic, covered, label) for label in Y.T)
    if classes == "lp":
        return by_scipy(statistic, covered, [str(row) for row in Y])
    rows, labels = np.nonzero(Y)
    return by_scipy(statistic, covered[rows], labels)


@pytest.mark.parametrize("seed", range(8))
def test_statistics_agree_with_scipy_and_the_highest_are_picked(seed, monkeypatch):
    monkeypatch.setattr(shortlist, "_CELLS_AT_ONCE", 350)
    masks, Y = table(seed)
    picks = select(STATISTICAL, lambda at: masks[:, at], 12, Y, 4)
    for name in STATISTICAL:
        values = [expected(name, covered, Y) for covered in masks.T]
        statistic = chi_squared if name.startswith("chi2") else information_gain
        found = relevance(statistic, name[-2:], shortlist.Shortlist(lambda at: masks[:, at], 12, Y))
        assert found == pytest.approx(values, abs=1e-9)
        assert list(picks[name]) == sorted(sorted(range(12), key=lambda i: -round(values[i], 8))[:4])


@given(st.integers(0, 10_000), st.integers(1, 140))
def test_diverse_matches_a_slow_twin(seed, rows):
    masks, Y = table(seed, rows)
    picked = []
    for _ in range(5):
        times = masks[:, picked].sum(axis=1)
        worth = {
            i: round((1 - i / 12) * 0.5 ** (times[mask].mean() if mask.any() else 0), 10)
            for i, mask in enumerate(masks.T)
            if i not in picked
        }
        picked.append(max(worth, key=worth.get))
    assert list(select(["diverse"], lambda at: masks[:, at], 12, Y, 5)["diverse"]) == sorted(picked)


def test_diverse_passes_over_a_near_copy_of_the_best():
    rows = np.arange(100)
    masks = np.column_stack([rows < 30, rows < 31, rows > 60, *[rows < 32] * 7])
    assert list(select(["diverse"], lambda at: masks[:, at], 10, np.ones((100, 2)), 2)["diverse"]) == [0, 2]


def test_random_follows_its_seed():
    first, again, other = (select(["random"], None, 500, None, 20, seed)["random"] for seed in (1, 1, 2))
    assert list(first) == list(again) != list(other)
    assert len(set(first)) == 20


@pytest.mark.parametrize("count", [0, 3])
def test_all_are_taken_when_there_are_too_few(count):
    for picks in select(list(SELECTORS), None, count, None, 5).values():
        assert list(picks) == list(range(count))


def test_an_unknown_selector_is_refused_with_the_choices():
    with pytest.raises(LegoError, match="chi2-lp"):
        select(["chi2"], None, 3, None, 5)
