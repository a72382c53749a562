import numpy as np
import pytest

from lego_core.data.catalogue.teaching.tidepools import tidepools
from lego_core.lessons import noise
from lego_core.mining.search import mine

POOLS = tidepools()


def test_a_shuffle_keeps_the_global_network_and_still_finds_edits():
    real = noise.mine_shuffled(POOLS, 0)
    assert real[0].description == mine(POOLS.X, POOLS.Y, n_jobs=1)[0].description
    assert "real labels" in noise.shuffle_finding(real, 0)
    shuffled = [noise.mine_shuffled(POOLS, shuffle) for shuffle in range(1, 6)]
    assert all(one.global_network == real.global_network and one[0].edits >= 3 for one in shuffled)
    assert len({one[0].description for one in shuffled}) == 5


@pytest.mark.parametrize(("quality", "verdict"), [("shift", "stands out"), ("edit", "could be noise")])
def test_the_printed_sum_is_the_p_value(quality, verdict):
    result = mine(POOLS.X, POOLS.Y, quality=quality, permutations=19, n_jobs=1)
    reached = round(result[0].p_value * 20) - 1
    assert f"(1 + {reached}) / (1 + 19)" in noise.noise_finding(result)
    assert verdict in noise.noise_finding(result)


@pytest.mark.parametrize(("change", "agreement"), [("vanish", 0.5), ("move", 0.745), ("flip", 0.15)])
def test_planting_changes_the_links_and_no_frequency(change, agreement):
    dataset, corner = noise.plant(0.4, 1, change, 1)
    agree = dataset.Y["D"] == dataset.Y["E"]
    assert corner.mean() == pytest.approx(0.4, abs=0.04)
    assert agree[corner].mean() == pytest.approx(agreement, abs=0.06)
    assert agree[~corner].mean() == pytest.approx(0.85, abs=0.04)
    assert np.allclose(dataset.Y[corner].mean(), 0.5, atol=0.07)


@pytest.mark.parametrize("draw", range(1, 6))
def test_only_the_dependence_shift_recovers_a_flip(draw):
    dataset, corner = noise.plant(0.25, 1, "flip", draw)
    found = noise.attempts(dataset, corner)
    mask = found["Dependence shift"].best.mask
    assert found["Dependence shift"].overlap == pytest.approx((mask & corner).sum() / (mask | corner).sum())
    assert noise.planted_finding(found, 0.25, 1).startswith("**Recovered by dependence shift**")


def test_with_nothing_planted_alarms_are_rare_and_called_false():
    draws = [noise.attempts(*noise.plant(0.25, 0, "vanish", draw)) for draw in range(1, 13)]
    alarms = [sum(attempt.stands_out for attempt in found.values()) for found in draws]
    assert 0 < sum(alarms) <= 5  # of 36 tests
    assert alarms[0]  # the guide points at this one
    assert ["false alarm" in noise.planted_finding(found, 0.25, 0) for found in draws] == list(
        map(bool, alarms)
    )


def test_a_subgroup_below_the_smallest_coverage_is_explained():
    text = noise.planted_finding(noise.attempts(*noise.plant(0.05, 1, "flip", 1)), 0.05, 1)
    assert "no measure" in text
    assert "nothing under 10%" in text
