"""Each teaching set keeps the promises of its story, as a rate over seeds and not only on its own rows."""

import numpy as np
import pandas as pd
import pytest

from lego_core.data.catalogue import library, storage
from lego_core.data.catalogue.teaching.bicycles import bicycles
from lego_core.data.catalogue.teaching.bicycles import planted as neglected
from lego_core.data.catalogue.teaching.cafe import cafe
from lego_core.data.catalogue.teaching.cafe import planted as meal_deal
from lego_core.data.catalogue.teaching.tidepools import planted as overheated
from lego_core.data.catalogue.teaching.tidepools import tidepools
from lego_core.mining.description import Condition, Description
from lego_core.mining.noise import Verdict
from lego_core.mining.search import mine

SEEDS = range(20)


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()


def search(dataset, permutations=0, **options):
    return mine(dataset, permutations=permutations, n_jobs=1, **options)


def changed(subgroup):
    return set(map(tuple, subgroup.links.query("changed")[["label_a", "label_b"]].to_numpy()))


@pytest.mark.parametrize("name", ["cafe", "bicycles"])
def test_it_opens_by_name_with_the_same_rows_and_can_be_stored(name):
    dataset = library.open_dataset(name)
    assert dataset.generated
    assert f"{len(dataset.X):,}" in dataset.about
    assert storage.from_bytes(storage.to_bytes(dataset)).fingerprint == library.open_dataset(name).fingerprint


@pytest.mark.parametrize(
    ("make", "planted", "quality", "fewest", "most"),
    [
        (tidepools, overheated, "odds", 18, 20),
        (cafe, meal_deal, "odds", 18, 20),
        (bicycles, neglected, "odds", 13, 20),
        (tidepools, overheated, "weed", 8, 19),
        (cafe, meal_deal, "weed", 0, 1),
    ],
)
def test_how_often_the_planted_rows_come_first(make, planted, quality, fewest, most):
    found = [overlap(search(one, quality=quality)[0].mask, planted(one.X)) >= 0.8 for one in map(make, SEEDS)]
    assert fewest <= sum(found) <= most


@pytest.mark.parametrize(
    ("make", "links", "verdicts"),
    [
        (
            tidepools,
            {("sea star", "mussel"), ("urchin", "kelp"), ("kelp", "kelp crab")},
            {Verdict.STANDS_OUT},
        ),
        (cafe, {("soup", "sandwich")}, {Verdict.STANDS_OUT}),
        (bicycles, {("rust", "puncture"), ("rust", "bent wheel")}, {Verdict.STANDS_OUT, Verdict.CRUDE}),
    ],
)
def test_the_best_finding_names_the_planted_links(make, links, verdicts):
    bests = [search(make(seed), permutations=19)[0] for seed in range(10)]
    assert sum(best.verdict in verdicts and links <= changed(best) for best in bests) >= 6


@pytest.mark.parametrize(
    ("make", "description"),
    [
        (tidepools, "wave exposure = sheltered and depth (cm) ≤ 50"),
        (cafe, "branch = station and date > 2025-06-27"),
        (bicycles, "kept = outdoors and months since service is missing"),
    ],
)
def test_what_the_guide_tells_a_class_to_expect(make, description):
    assert str(search(make())[0].description) == description


def test_cold_days_sell_soup_and_change_no_link():
    cold, alarms = Description((Condition("weather", "=", "cold"),)), 0
    for dataset in map(cafe, SEEDS):
        days = search(dataset, depth=1).evaluate(cold)
        assert dataset.Y["soup"][days.mask].mean() > dataset.Y["soup"][~days.mask].mean() + 0.3
        alarms += bool(changed(days))
    assert alarms <= 3


def test_filling_the_empty_cells_would_hide_the_clue():
    overlaps = []
    for dataset in map(bicycles, range(10)):
        months = dataset.X["months since service"]
        drawn = pd.Series(months.dropna().sample(len(months), replace=True, random_state=0).to_numpy())
        filled = dataset.X.assign(**{months.name: months.fillna(drawn)})
        overlaps.append(overlap(search(filled, Y=dataset.Y)[0].mask, neglected(dataset.X)))
    assert np.max(overlaps) < 0.5
