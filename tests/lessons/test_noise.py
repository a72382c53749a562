"""Lesson 4's claims, each as a rate over draws."""

import re

import numpy as np
import pandas as pd
import pytest

from lego_core.data.catalogue.teaching.cafe import cafe
from lego_core.data.catalogue.teaching.tidepools import tidepools
from lego_core.lessons import illusions, noise
from lego_core.mining.noise import Verdict
from lego_core.mining.search import mine

DRAWS = range(1, 21)


def searched(dataset):
    return mine(dataset, permutations=19, n_jobs=1)


def odds_ratio(Y, pair):
    (neither, second), (first, both) = pd.crosstab(Y[pair[0]], Y[pair[1]]).to_numpy()
    return both * neither / (first * second)


def test_shuffled_labels_give_a_large_difference_that_does_not_survive():
    pools = tidepools()
    assert illusions.shuffled(pools, 0).Y.equals(pools.Y)
    results = [searched(illusions.shuffled(pools, shuffle)) for shuffle in DRAWS]
    assert all(result.global_network == results[0].global_network for result in results)
    largest = [abs(np.log(result[0].links["ratio"].dropna().iloc[0])) for result in results]
    assert np.median(largest) > np.log(2.5)
    assert sum(result[0].verdict == Verdict.STANDS_OUT for result in results) <= 3
    assert "pure chance" in illusions.shuffle_finding(results[0], 1)


def test_the_clinic_and_the_kiosks_have_the_links_that_the_lesson_says(monkeypatch):
    monkeypatch.setattr(illusions, "ROWS", 600_000)
    clinic, kiosks = illusions.clinic(10, 1), illusions.kiosks(1)
    for rows in (clinic.X["age"] <= 40, clinic.X["age"] > 40):
        assert odds_ratio(clinic.Y[rows], illusions.RARE_PAIR) == pytest.approx(
            illusions.ODDS_RATIO, rel=0.15
        )
    for _, rows in kiosks.Y[kiosks.X["temperature"].between(16, 20)].groupby(kiosks.X["temperature"]):
        assert odds_ratio(rows, illusions.SUNNY_PAIR) == pytest.approx(1, rel=0.1)


@pytest.mark.parametrize(("rarer", "fewest", "most"), [(1, 0, 0), (10, 13, 20)])
def test_a_rare_label_loses_its_link_but_is_not_said_to_change(rarer, fewest, most):
    clinics = [illusions.clinic(rarer, draw) for draw in DRAWS]
    texts = [illusions.rare_finding(illusions.examine(clinic, illusions.YOUNG)) for clinic in clinics]
    assert fewest <= sum("has lost the link" in text for text in texts) <= most
    assert sum("false alarm" in text for text in texts) <= 3
    for clinic, text in zip(clinics, texts, strict=True):
        young = clinic.Y[clinic.X["age"] <= 40]
        assert (
            f"Of the {len(young)} young patients, {(young['diabetes'] & young['heart attack']).sum()} ha"
            in text
        )


def test_a_search_of_the_clinic_seldom_stands_out():
    assert sum(searched(illusions.clinic(10, draw))[0].verdict == Verdict.STANDS_OUT for draw in DRAWS) <= 4


def test_a_shared_cause_changes_a_link_until_it_is_adjusted_for():
    tables = [illusions.kiosks(draw) for draw in DRAWS]
    crude, adjusted = (
        [illusions.cause_finding(illusions.examine(one, illusions.INLAND, adjust)) for one in tables]
        for adjust in ("none", "all")
    )
    assert sum("seems to change" in text for text in crude) >= 19
    assert sum("no evidence of a change" in text for text in adjusted) >= 17
    counted = odds_ratio(tables[0].Y[tables[0].X["kiosk"] == "inland"], illusions.SUNNY_PAIR)
    assert float(re.search(r"of ([\d.]+) inland", crude[0])[1]) == pytest.approx(counted, rel=0.05)


@pytest.mark.parametrize(
    ("make", "ending"),
    [(illusions.kiosks, "may explain it.** It may be due to temperature."), (cafe, "**Stands out.**")],
)
def test_what_survives(make, ending):
    results = [searched(make(draw)) for draw in range(1, 11)]
    texts = list(map(noise.survival_finding, results))
    assert sum(text.endswith(ending) for text in texts) >= 8
    for result, text in zip(results, texts, strict=True):
        reached, total, p_value = map(
            float, re.search(r"Adjusted, (\d+) of (\d+).*?p = ([\d.]+)", text).groups()
        )
        assert p_value == pytest.approx((1 + reached) / (1 + total)) == result[0].p_value


@pytest.mark.parametrize(("change", "agreement"), [("vanish", 0.5), ("move", 0.745), ("flip", 0.15)])
def test_planting_changes_the_links_and_no_frequency(change, agreement):
    dataset, corner = noise.plant(0.4, 1, change, 1)
    agree = dataset.Y["D"] == dataset.Y["E"]
    assert corner.mean() == pytest.approx(0.4, abs=0.04)
    assert agree[corner].mean() == pytest.approx(agreement, abs=0.06)
    assert agree[~corner].mean() == pytest.approx(0.85, abs=0.04)
    assert np.allclose(dataset.Y[corner].mean(), 0.5, atol=0.07)


def test_edit_distance_misses_a_flip_that_the_other_measures_recover():
    texts = []
    for draw in range(1, 9):
        dataset, corner = noise.plant(0.25, 1, "flip", draw)
        texts.append(noise.planted_finding(noise.attempts(dataset, corner), 0.25, 1))
    assert sum("by change in odds ratios and dependence shift**" in text for text in texts) >= 7


def test_with_nothing_planted_alarms_are_rare_and_called_false():
    draws = [noise.attempts(*noise.plant(0.25, 0, "vanish", draw)) for draw in range(1, 13)]
    alarms = [any(attempt.stands_out for attempt in found.values()) for found in draws]
    assert sum(alarms) <= 3
    assert ["false alarm" in noise.planted_finding(found, 0.25, 0) for found in draws] == alarms
    real = noise.attempts(*noise.plant(0.25, 1, "flip", 1))
    assert "false alarm" in noise.planted_finding(real, 0.25, 0)


def test_a_subgroup_below_the_smallest_coverage_is_explained():
    text = noise.planted_finding(noise.attempts(*noise.plant(0.05, 1, "flip", 1)), 0.05, 1)
    assert "no measure" in text
    assert "nothing under 10%" in text
