from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import lego_core as lego
from lego_core.data.catalogue.teaching.cafe import cafe
from lego_core.mining import noise
from lego_core.mining.search import noise_test
from lego_core.mining.verdict import count_significant
from tests.mining.reference import mixed_table
from tests.worlds import world

STANDS_OUT, CRUDE, CHANCE, UNTESTED = lego.Verdict


def test_p_values_count_the_draws_that_do_at_least_as_well():
    bests = np.arange(1.0, 100)
    assert noise.p_values(np.array([100, 99, 95.5, 95, 0]), bests).tolist() == [0.01, 0.02, 0.05, 0.06, 1]
    assert noise.noise_level(bests) == 95
    assert noise.noise_level(bests[:19]) == 19
    assert noise.noise_level(bests[:18]) is None


@pytest.mark.parametrize(("quality", "tables"), [("odds", 60), ("weed", 20)])
def test_attributes_that_move_only_frequencies_raise_few_alarms(quality, tables):
    alarms = 0
    for seed in range(tables):
        X, Y, *_ = world(seed, ("flat", "step", "smooth", "box")[seed % 4], rows=1000, labels=5)
        result = lego.mine(X, Y, quality=quality, width=3, permutations=19, random_state=seed, n_jobs=1)
        alarms += STANDS_OUT in result.verdicts
    assert alarms <= binom.ppf(0.99, tables, 0.05)


def test_copies_of_a_row_count_once_if_they_are_grouped():
    alarms = {False: 0, True: 0}
    for seed in range(20):
        X, Y, *_ = world(seed, "flat", rows=300, labels=4)
        rows = np.repeat(np.arange(300), 5)
        for grouped in alarms:
            groups = rows if grouped else None
            result = lego.mine(X.iloc[rows, :4], Y.iloc[rows], groups=groups, width=3, permutations=19)
            alarms[grouped] += STANDS_OUT in result.verdicts
    assert alarms[True] <= binom.ppf(0.99, 20, 0.05) < alarms[False]


def shared_cause(seed, rows=3000):
    """Heat sells both drinks, which have no link. It varies only inland."""
    random = np.random.default_rng(seed)
    inland = random.random(rows) < 0.45
    heat = np.where(inland, random.uniform(-3, 3, rows), random.uniform(-0.3, 0.3, rows))
    X = pd.DataFrame({"inland": inland, "heat": heat, "other": random.random(rows)})
    sold = random.random((rows, 2)) < 1 / (1 + np.exp(-heat[:, None]))
    return X, pd.DataFrame(sold.astype(int), columns=["cola", "juice"])


def test_a_shared_cause_gives_a_crude_difference_and_is_named():
    found = [lego.mine(*shared_cause(seed), depth=1, permutations=19)[0] for seed in range(20)]
    crude = [best for best in found if best.verdict == CRUDE]
    assert len(crude) >= 16
    assert all(best.explained_by == ("heat",) and not best.is_adjusted for best in crude)
    assert all(best.sentence.endswith("This may be due to heat.") for best in crude)


def test_adjusting_follows_the_named_attributes_and_the_adjust_only_columns():
    def stands(**choice):
        return sum(mined(seed, **choice)[0].verdict == STANDS_OUT for seed in range(8))

    def mined(seed, hide=False, **choice):
        X, Y = shared_cause(seed)
        if hide:
            X, choice["adjust_only"] = X.drop(columns="heat"), X[["heat"]]
        return lego.mine(X, Y, depth=1, permutations=19, **choice)

    assert stands(adjust="none") == stands(adjust=["other"]) == 8
    assert stands(adjust=["heat"]) <= 2
    assert stands(hide=True) <= 2


def test_labels_that_are_both_rarer_do_not_even_differ_crudely():
    differing = 0
    for seed in range(40):
        random = np.random.default_rng(seed)
        young = random.random(2000) < 0.35
        Y = random.random((2000, 2)) < np.where(young, 0.02, 0.3)[:, None]
        differing += lego.mine(young[:, None], Y, adjust="none", permutations=19)[0].verdict.differs
    assert differing <= binom.ppf(0.99, 40, 0.05)


def test_testing_afterwards_gives_what_mining_with_permutations_gives():
    X, Y = mixed_table(1, rows=400)
    together, alone = lego.mine(X, Y, permutations=20), lego.mine(X, Y, permutations=0)
    assert set(alone.verdicts) == {UNTESTED}
    assert np.array_equal(noise_test(alone, 20).p_values, together.p_values)
    reseeded = lego.mine(X, Y, permutations=20, random_state=1)
    assert not np.array_equal(reseeded.noise.adjusted.bests, together.noise.adjusted.bests)
    assert together.evaluate(together[0].description).p_value is None


def test_the_draws_stop_early_only_once_nothing_can_stand():
    assert len(lego.mine(cafe()).noise.adjusted.bests) == 99
    tests = [lego.mine(*world(seed, "flat", rows=500, labels=4)[:2]).noise.adjusted for seed in range(5)]
    stopped = [test for test in tests if len(test.bests) < 99]
    assert stopped
    assert all((test.bests >= test.observed.max()).sum() >= 5 for test in stopped)


def test_the_sentence_counts_the_findings_that_it_lists():
    result = lego.mine(cafe())
    assert [result.verdicts[i] for i in result.findings[:2]] == [STANDS_OUT, CHANCE]
    assert result.verdicts.count(STANDS_OUT) > 50
    assert lego.noise_sentence(result).startswith("1 finding stands out.")
    assert "at least 19" in lego.noise_sentence(noise_test(result, 5))


def test_a_stored_shuffle_test_earns_no_verdict():
    result = replace(lego.mine(cafe(), quality="shift"), shuffled_bests=np.zeros(99))
    assert count_significant(result) == 0
    assert result[0].verdict == UNTESTED
    assert result.to_frame([0])["p_value_shuffled"].tolist() == [0.01]
    assert "99 shuffles" in lego.noise_sentence(result)


def test_a_change_of_the_size_that_could_have_been_seen_is_mostly_seen():
    def table(seed, times):
        random = np.random.default_rng(seed)
        X, a = random.random((1500, 3)), random.random(1500) < 0.5
        log_ratio = np.log(times) * (X[:, 0] > 0.75)
        return X, np.column_stack([a, random.random(1500) < 1 / (1 + np.exp(-log_ratio * (a - 0.5)))])

    nothing = [lego.mine(*table(seed, 1), permutations=19) for seed in range(5)]
    factor = np.median([result.noise.detectable[0] for result in nothing])
    seen = [STANDS_OUT in lego.mine(*table(seed, factor), permutations=19).verdicts for seed in range(30)]
    halved = [
        STANDS_OUT in lego.mine(*table(seed, factor**0.5), permutations=19).verdicts for seed in range(30)
    ]
    assert np.mean(halved) < 0.5 < 0.6 <= np.mean(seen)
    assert any("would probably have been seen" in lego.noise_sentence(result) for result in nothing)


@pytest.mark.parametrize("quality", ["odds", "shift"])
def test_held_out_rows_confirm_the_planted_change_and_not_noise(quality):
    data = cafe()
    table = lego.confirm(data.X, data.Y, quality=quality)
    assert table.loc[0, ["what_changed", "verdict"]].tolist() == [
        "soup – sandwich: more together",
        STANDS_OUT,
    ]
    assert table.equals(lego.confirm(data.X[::-1], data.Y[::-1], quality=quality))
    unrelated = pd.concat(lego.confirm(data.X, data.Y.sample(frac=1, random_state=seed)) for seed in range(3))
    assert (unrelated["verdict"] == STANDS_OUT).sum() <= 1


def test_confirmation_keeps_a_group_on_one_side():
    X, Y, *_ = world(0, rows=200, labels=3)
    rows = np.repeat(np.arange(200), 7)
    table = lego.confirm(X.iloc[rows].assign(patient=rows), Y.iloc[rows], groups="patient")
    assert (table[["rows", "held_out_rows"]] % 7 == 0).all(axis=None)
