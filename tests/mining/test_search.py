import re
from itertools import combinations, starmap

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import lego_core as lego
from lego_core.data.catalogue.teaching.tidepools import planted, tidepools
from lego_core.mining import beam, refinements
from lego_core.mining.qualities import QUALITIES
from lego_core.mining.search import beam_search
from lego_core.mining.study import Study
from tests.mining import reference
from tests.planted import planted_table


def jaccard(one, other):
    return (one & other).sum() / (one | other).sum()


@pytest.mark.parametrize(
    ("seed", "labels", "quality", "width", "depth", "bins"),
    [(0, 4, "weed", 4, 2, 8), (1, 4, "edit", 3, 3, 4), (2, 5, "shift", 2, 2, 5), (3, 10, "weed", 2, 3, 3)],
)
def test_the_beam_agrees_with_its_slow_twin(seed, labels, quality, width, depth, bins):
    X, Y = reference.mixed_table(seed, labels=labels)
    expected, candidates = reference.beam_search(X, Y, quality, width, depth, bins)
    result = lego.mine(X, Y, quality=quality, width=width, depth=depth, bins=bins)
    assert result.evaluated == candidates
    assert result.quality == pytest.approx([quality for quality, _ in expected], abs=1e-6)
    assert np.array_equal(result.covers(X).T, [mask for _, mask in expected])


def assert_printed_rules_select_the_counted_rows(X, result, step=1):
    assert len(result) > 50
    for i in range(0, len(result), step):
        subgroup = result[i]
        mask = reference.rows_of_printed_rule(str(subgroup.description), X)
        assert np.array_equal(mask, subgroup.mask), subgroup.description
        assert mask.sum() == result.rows[i]
        assert result.evaluate(subgroup.description).quality == result.quality[i]


@pytest.mark.parametrize(("seed", "quality"), list(enumerate(QUALITIES)))
def test_every_measure_keeps_the_contract(seed, quality):
    X, Y = reference.mixed_table(seed, rows=300)
    result = lego.mine(X, Y, quality=quality, depth=3, width=4, permutations=19)
    assert_printed_rules_select_the_counted_rows(X, result, step=2)
    entry, best = QUALITIES[quality], result[0]
    assert entry.title and entry.help and entry.definition
    printed = re.search(r"Quality (-?[\d.,]+)\*", " ".join(entry.explain(best)))[1]
    assert float(printed.replace(",", "")) == pytest.approx(best.quality, abs=0.051)
    assert result.edits is None if entry.details != "edits" else result.edits[0] == best.edits
    others = (
        lego.mine(X, Y, quality=other, depth=1, permutations=0) for other in QUALITIES if other != quality
    )
    assert all(other.evaluate(best.description).quality != best.quality for other in others)


@pytest.mark.parametrize(("name", "step"), [("emotions", 20), ("flags", 3), ("foodtruck", 3)])
def test_printed_rules_select_the_counted_rows_of_benchmarks(datasets, name, step):
    data = lego.load(name)
    assert_printed_rules_select_the_counted_rows(data.X, lego.mine(data, permutations=0), step)


@pytest.mark.parametrize(
    ("labels", "settings"),
    [
        (5, {}),
        (7, {"groups": "colour"}),
        (5, {"quality": "weed"}),
        (20, {"quality": "shift"}),
        (10, {"diverse": True}),
    ],
)
def test_results_do_not_depend_on_threads_row_order_or_task_size(labels, settings, monkeypatch):
    X, Y = reference.mixed_table(7, rows=300, labels=labels)
    expected = lego.mine(X, Y, n_jobs=1, permutations=5, **settings)
    order = np.random.default_rng(0).permutation(len(X))
    monkeypatch.setattr(refinements, "_COUNTS", 1)
    monkeypatch.setattr(beam, "_TASK_ROWS", 100)
    result = lego.mine(X.iloc[order], Y.iloc[order], n_jobs=5, permutations=5, **settings)
    pd.testing.assert_frame_equal(result.to_frame(), expected.to_frame(), check_exact=True)
    assert np.array_equal(result.noise.adjusted.bests, expected.noise.adjusted.bests)
    pd.testing.assert_frame_equal(result[0].links, expected[0].links, check_exact=True)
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
        search = beam_search(Study.of(X, Y, lego.MiningSettings(quality="shift", diverse=diverse)))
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
    result = lego.mine(X, reference.mixed_table(0, rows=20)[1], permutations=3)
    assert np.array_equal(result.covers(X).sum(axis=0), result.rows)
    assert {"infinite", "nullable", "zoned", "mixed"} == {
        a for d in result.descriptions for a in d.attributes
    }


def test_a_search_without_candidates_is_empty():
    result = lego.mine([[1], [1], [1]], [[0, 1], [1, 0], [1, 1]], permutations=19)
    assert (len(result), result.evaluated, len(result.to_frame()), len(result.findings)) == (0, 0, 0, 0)


def test_progress_rises_and_can_stop_the_search():
    X, Y = reference.mixed_table(0)
    shares = []
    lego.mine(X, Y, progress=shares.append, n_jobs=1)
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
        ({"width": 2.5}, "width cannot be 2.5"),
        ({"min_coverage": 10}, "share of the rows"),
        ({"labels": ["y0", "other"]}, "no label 'other'"),
        ({"permutations": -1}, "draws"),
        ({"min_coverage": "a tenth"}, "min_coverage cannot be"),
        ({"adjust": ["height"]}, "no attribute 'height'"),
        ({"pairs": [("y0", "other")]}, "'other'"),
        ({"pairs": ("y0", "y1")}, "two labels"),
        ({"pairs": [("y0", "y1")], "quality": "weed"}, "choose odds"),
        ({"groups": [1, 2]}, "one value for each"),
        ({"widht": 3}, "no mining setting 'widht'"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(lego.LegoError, match=message):
        lego.mine(*reference.mixed_table(0), **settings)


def test_settings_are_converted_and_not_taken_for_true():
    settings = lego.MiningSettings(optimal="no", min_coverage="0.2", width=np.int64(3), adjust="age")
    assert settings == lego.MiningSettings(optimal=False, min_coverage=0.2, width=3, adjust=["age"])
