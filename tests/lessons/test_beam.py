from lego_core.data.catalogue.teaching.tidepools import tidepools
from lego_core.lessons.beam import by_width, level_finding, trace, width_finding
from lego_core.mining.search import mine
from lego_core.mining.settings import MiningSettings

POOLS = tidepools()


def test_the_trace_is_the_real_search():
    reports = trace(POOLS, MiningSettings(quality="weed", width=3, depth=3))
    result = mine(POOLS.X, POOLS.Y, quality="weed", width=3, depth=3, n_jobs=1)
    assert sum(report.tried for report in reports) == result.evaluated
    assert sorted(q for report in reports for q in report.candidates["quality"]) == sorted(result.quality)
    assert [report.parents for report in reports] == [1, 3, 3]
    assert [report.candidates.index[report.candidates["kept"]].tolist() for report in reports] == [
        [0, 1, 2],
        [0, 1, 2],
        [],
    ]
    assert f"**keeps 3** to refine and drops {len(reports[0].candidates) - 3}" in level_finding(reports, 1)
    assert "rises" in level_finding(reports, 2)
    assert "then stops" in level_finding(reports, 3)


def test_a_level_that_adds_nothing_says_so():
    reports = trace(POOLS, MiningSettings(quality="shift", depth=3))
    assert "Nothing beats the earlier best" in level_finding(reports, 3)


def test_a_narrow_beam_misses_the_planted_pools_and_a_wide_one_wastes_work():
    table = by_width(POOLS, "weed", range(1, 13))
    assert table["quality"].is_monotonic_increasing
    assert "A wider beam does better" in width_finding(table, 7)
    assert "**wave exposure = sheltered and depth (cm) ≤ 50**. No beam" in width_finding(table, 8)
    assert "Width 8 does as well" in width_finding(table, 12)
    assert 1.7 < table["tried"][12] / table["tried"][6] < 2.3


def test_over_many_tables_width_helps_the_edit_distance_far_more_than_the_default_measure():
    def helped(quality):
        tables = [by_width(tidepools(seed), quality, (1, 12)) for seed in range(12)]
        return sum(table["quality"][12] > table["quality"][1] for table in tables)

    assert helped("weed") >= 6
    assert helped("odds") <= 3
