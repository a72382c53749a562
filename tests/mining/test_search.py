from itertools import combinations, starmap

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import lego_core as lego
from lego_core.data.catalogue.teaching.tidepools import planted, tidepools
from lego_core.mining import beam
from lego_core.mining.search import prepare
from lego_core.networks.learning import NetworkLearner
from tests.mining import twins
from tests.planted import planted_table


def jaccard(one, other):
    return (one & other).sum() / (one | other).sum()


@pytest.mark.parametrize(
    ("seed", "labels", "quality", "width", "depth", "bins"),
    [(0, 4, "weed", 4, 2, 8), (1, 4, "edit", 3, 3, 4), (2, 5, "shift", 2, 2, 5), (3, 10, "weed", 2, 3, 3)],
)
def test_the_beam_agrees_with_its_slow_twin(seed, labels, quality, width, depth, bins):
    X, Y = twins.mixed_table(seed, labels=labels)
    expected, candidates = twins.beam_search(X, Y, quality, width, depth, bins)
    result = lego.mine(X, Y, quality=quality, width=width, depth=depth, bins=bins)
    assert result.evaluated == candidates
    assert result.quality == pytest.approx([quality for quality, _ in expected], abs=1e-6)
    assert np.array_equal(result.covers(X).T, [mask for _, mask in expected])


def assert_printed_rules_select_the_counted_rows(X, result, step=1):
    assert len(result) > 50
    for i in range(0, len(result), step):
        subgroup = result[i]
        mask = twins.rows_of_printed_rule(str(subgroup.description), X)
        assert np.array_equal(mask, subgroup.mask), subgroup.description
        assert mask.sum() == result.rows[i]
        assert result.evaluate(subgroup.description).quality == result.quality[i]


@pytest.mark.parametrize("seed", range(4))
def test_printed_rules_select_the_counted_rows(seed):
    X, Y = twins.mixed_table(seed)
    assert_printed_rules_select_the_counted_rows(X, lego.mine(X, Y, depth=3, width=4))


@pytest.mark.parametrize(("name", "step"), [("emotions", 20), ("flags", 3), ("foodtruck", 3)])
def test_printed_rules_select_the_counted_rows_of_benchmarks(datasets, name, step):
    data = lego.load(name)
    assert_printed_rules_select_the_counted_rows(data.X, lego.mine(data.X, data.Y), step)


@pytest.mark.parametrize(
    ("labels", "settings"), [(5, {}), (20, {"quality": "shift"}), (10, {"diverse": True})]
)
def test_results_do_not_depend_on_threads_row_order_or_task_size(labels, settings, monkeypatch):
    X, Y = twins.mixed_table(7, labels=labels)
    expected = lego.mine(X, Y, n_jobs=1, permutations=5, **settings)
    order = np.random.default_rng(0).permutation(len(X))
    monkeypatch.setattr(beam, "_COUNTS", 1)
    result = lego.mine(X.iloc[order], Y.iloc[order], n_jobs=5, permutations=5, **settings)
    pd.testing.assert_frame_equal(result.to_frame(), expected.to_frame(), check_exact=True)
    assert np.array_equal(result.shuffled_bests, expected.shuffled_bests)
    assert result.global_network == expected.global_network
    assert result[0].network == expected[0].network


def test_the_default_search_ranks_the_planted_tide_pools_first():
    data = tidepools()
    best = lego.mine(data.X, data.Y, permutations=99)[0]
    assert np.array_equal(best.mask, planted(data.X))
    assert best.p_value <= 0.05


def test_shift_recovers_planted_subgroups():
    cases = [
        (labels, change, decoy)
        for labels in (6, 12)
        for change in ("rewired", "vanished")
        for decoy in (0, 1)
    ]
    hits = []
    for seed, (labels, change, decoy) in enumerate(cases * 3):
        X, Y, rows = planted_table(seed, labels=labels, change=change, decoy=decoy)
        hits.append(jaccard(lego.mine(X, Y, quality="shift")[0].mask, rows) >= 0.8)
    assert np.mean(hits) >= 0.95


def test_a_diverse_beam_holds_no_near_duplicates():
    X, Y, _ = planted_table(3, rows=600)

    def first_beam(diverse):
        search = prepare(X, NetworkLearner(Y), lego.MiningSettings(quality="shift", diverse=diverse))
        return [rule.covers(X) for rule in search.attributes.describe(next(search.levels()).beam.rules)]

    plain, diverse = first_beam(False), first_beam(True)
    assert len(plain) == len(diverse) == 10
    assert np.array_equal(plain[0], diverse[0])
    assert (
        max(starmap(jaccard, combinations(diverse, 2))) < 0.5 < max(starmap(jaccard, combinations(plain, 2)))
    )


def test_arrays_and_sparse_matrices_are_mined_as_frames_are():
    X, Y, _ = planted_table(0, rows=200)
    expected = lego.mine(X, Y, keep=50).quality
    assert len(expected) == 50
    assert np.array_equal(lego.mine(X.to_numpy(), Y.to_numpy(), keep=50).quality, expected)
    assert np.array_equal(
        lego.mine(scipy.sparse.csr_array(X), scipy.sparse.csr_array(Y), keep=50).quality, expected
    )


def test_odd_columns_are_mined():
    X = pd.DataFrame(
        {
            "infinite": [-np.inf, 1, 2, np.inf] * 5,
            "empty": np.nan,
            "nullable": pd.array([1, None, 3, 4, 5] * 4, dtype="Int64"),
            "zoned": pd.date_range("2020-01-01", periods=20, freq="100ms", tz="Europe/Oslo"),
            "mixed": [1, "a", None, 2.5] * 5,
        }
    )
    result = lego.mine(X, twins.mixed_table(0, rows=20)[1], permutations=3)
    assert np.array_equal(result.covers(X).sum(axis=0), result.rows)
    assert {"infinite", "nullable", "zoned", "mixed"} == {
        a for d in result.descriptions for a in d.attributes
    }


def test_a_search_without_candidates_is_empty():
    result = lego.mine([[1], [1], [1]], [[0, 1], [1, 0], [1, 1]], permutations=19)
    assert (len(result), result.evaluated, len(result.to_frame()), len(result.findings)) == (0, 0, 0, 0)


def test_progress_rises_and_can_stop_the_search():
    X, Y = twins.mixed_table(0)
    shares = []
    lego.mine(X, Y, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def stop(share):
        if share > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        lego.mine(X, Y, permutations=99, progress=stop)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"quality": "best"}, "no quality measure"),
        ({"depth": 0}, "depth must be"),
        ({"width": 2.5}, "width must be"),
        ({"min_coverage": 10}, "share of the rows"),
        ({"labels": ["y0", "other"]}, "no label 'other'"),
        ({"permutations": -1}, "shuffles"),
        ({"widht": 3}, "no mining setting 'widht'"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(lego.LegoError, match=message):
        lego.mine(*twins.mixed_table(0), **settings)
