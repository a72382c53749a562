"""Each teaching set keeps the promises of its story."""

import pandas as pd
import pytest

from lego_core.data.catalogue import library, storage
from lego_core.data.catalogue.teaching.bicycles import bicycles
from lego_core.data.catalogue.teaching.bicycles import planted as neglected
from lego_core.data.catalogue.teaching.cafe import cafe
from lego_core.data.catalogue.teaching.cafe import planted as meal_deal
from lego_core.mining.evidence import Association
from lego_core.mining.search import mine
from lego_core.networks.comparison import Comparison


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()


def search(dataset, quality, **options):
    return mine(dataset.X, dataset.Y, quality=quality, n_jobs=1, **options)


@pytest.mark.parametrize("name", ["cafe", "bicycles"])
def test_it_opens_by_name_with_the_same_rows_and_can_be_stored(name):
    dataset = library.open_dataset(name)
    assert dataset.generated
    assert f"{len(dataset.X):,}" in dataset.about
    assert storage.from_bytes(storage.to_bytes(dataset)).fingerprint == library.open_dataset(name).fingerprint


@pytest.mark.parametrize(("make", "planted"), [(cafe, meal_deal), (bicycles, neglected)])
def test_the_dependence_shift_finds_the_planted_rows_whatever_the_seed(make, planted):
    for dataset in [make(), *map(make, range(20, 25))]:
        best = search(dataset, "shift", permutations=19)[0]
        assert overlap(best.mask, planted(dataset.X)) > 0.85
        assert best.p_value == 0.05


def test_the_meal_deal_flips_a_link_which_edit_distance_cannot_see():
    dataset = cafe()
    deal, result = meal_deal(dataset.X), search(dataset, "shift")
    assert str(result[0].description) == "branch = station and date > 2025-06-27"
    assert result.global_network.skeleton == {
        ("coffee", "tea"),
        ("coffee", "croissant"),
        ("tea", "cake"),
        ("soup", "sandwich"),
    }
    assert result[0].edits == 0
    assert Association.between(dataset.Y[deal], "soup", "sandwich").odds_ratio[1] > 5
    assert Association.between(dataset.Y[~deal], "soup", "sandwich").odds_ratio[2] < 1 / 5
    for quality in ("weed", "edit"):
        assert overlap(search(dataset, quality)[0].mask, deal) < 0.5


def test_cold_days_sell_soup_and_change_no_link():
    dataset = cafe()
    cold = (dataset.X["weather"] == "cold").to_numpy()
    assert dataset.Y["soup"][cold].mean() > dataset.Y["soup"][~cold].mean() + 0.3
    result = search(dataset, "shift")
    assert result.learner.network(cold).skeleton == result.global_network.skeleton
    assert "weather" not in result[0].description.attributes


def test_two_links_appear_where_the_service_is_missing():
    dataset = bicycles()
    result = search(dataset, "shift")
    assert str(result[0].description) == "kept = outdoors and months since service is missing"
    change = Comparison(result.global_network, result[0].network)
    assert change.kept == [("worn chain", "skipping gears"), ("bent wheel", "rubbing brakes")]
    assert change.gained == [("rust", "bent wheel"), ("rust", "puncture")]
    assert not change.lost


def test_filling_the_empty_cells_would_hide_the_clue():
    dataset = bicycles()
    months = dataset.X["months since service"]
    drawn = pd.Series(months.dropna().sample(len(months), replace=True, random_state=0).to_numpy())
    filled = dataset.X.assign(**{months.name: months.fillna(drawn)})
    assert overlap(mine(filled, dataset.Y, quality="shift", n_jobs=1)[0].mask, neglected(dataset.X)) < 0.5
