import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import lego_core as lego
from lego_core.data.catalogue.teaching.tidepools import tidepools
from tests.mining.reference import mixed_table


def test_near_duplicates_fold_under_the_best_leader_that_they_overlap():
    X, Y = mixed_table(2, rows=150)
    result = lego.mine(X, Y, quality="weed")
    overlaps = 1 - squareform(pdist(result.covers(X).T, "jaccard"))
    leaders, expected = [], []
    for i in range(len(result)):
        expected.append(next((j for j in leaders if overlaps[i, j] >= 0.5 - 1e-12), i))
        leaders += [i] * (expected[-1] == i)
    assert result.leaders.tolist() == expected
    assert 1 < len(result.findings) == len(leaders) < len(result)
    assert result.overlaps(range(20)) == pytest.approx(overlaps[:20, :20])


def test_stability_agrees_with_resampling_the_rows():
    data = tidepools()
    subgroup = lego.mine(data, quality="weed")[0]
    shares, random = lego.link_stability(subgroup, 400), np.random.default_rng(1)
    rows = np.flatnonzero(subgroup.mask)
    skeletons = [subgroup.learner.network(random.choice(rows, len(rows))).skeleton for _ in range(400)]
    for pair in set(shares).union(*skeletons):
        assert shares.get(pair, 0) == pytest.approx(np.mean([pair in found for found in skeletons]), abs=0.12)
    assert shares["barnacle", "whelk"] > 0.95


def test_a_rule_without_rows_is_refused():
    result = lego.mine(*mixed_table(0))
    with pytest.raises(lego.LegoError, match="No row"):
        result.evaluate(lego.Description((lego.Condition("ties", ">", 99),)))
