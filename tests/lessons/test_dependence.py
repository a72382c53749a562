import pytest
from statsmodels.stats.contingency_tables import StratifiedTable

from lego_core.data.catalogue.teaching.tidepools import planted, tidepools
from lego_core.errors import LegoError
from lego_core.lessons.dependence import contrasts, finding, p_value

Y = tidepools().Y


def says(one, other, given=None, linked=False, Y=Y):
    return finding(contrasts(Y, one, other, given), one, other, given, linked)


def test_the_shares_are_plain_counts():
    overall, with_whelk, without = contrasts(Y, "mussel", "barnacle", "whelk")
    for contrast, rows in (
        (overall, Y),
        (with_whelk, Y.query("whelk == 1")),
        (without, Y.query("whelk == 0")),
    ):
        assert contrast.shares == pytest.approx(rows.groupby("mussel")["barnacle"].mean()[[1, 0]].tolist())


@pytest.mark.parametrize("labels", [("urchin", "sculpin", "kelp"), ("mussel", "barnacle", "sculpin")])
def test_the_p_value_is_mantel_and_haenszels(labels):
    parts = contrasts(Y, *labels)[1:]
    assert p_value(parts) == pytest.approx(StratifiedTable([p.table for p in parts]).test_null_odds().pvalue)


def test_dependence_travels_along_the_web():
    assert "depend on each other**, and the network links them" in says("sea star", "urchin", linked=True)
    assert "depend on each other**, yet the network has no direct link" in says("sea star", "kelp")


def test_kelp_hides_most_but_not_all_of_what_urchins_say_about_sculpins():
    assert "they depend on each other" in says("urchin", "sculpin")
    assert "Most of it is gone, but what is left is more than chance" in says("urchin", "sculpin", "kelp")
    assert "still depend" in says("urchin", "sculpin", "barnacle")


def test_what_is_left_comes_from_the_pools_whose_web_is_broken():
    many = tidepools(rows=200_000)
    for rows, low, high in ((many.Y, 5, 10), (many.Y[~planted(many.X)], 0, 1)):
        assert all(low <= part.gap <= high for part in contrasts(rows, "urchin", "sculpin", "kelp")[1:])
    worlds = [tidepools(seed) for seed in range(100)]
    texts = [says("urchin", "sculpin", "kelp", Y=one.Y[~planted(one.X)]) for one in worlds]
    assert sum("cannot tell what is left from chance" in text for text in texts) >= 85


def test_prey_depend_on_each_other_only_given_the_predator():
    assert "no more than chance" in says("mussel", "barnacle")
    assert "Given whelk it does" in says("mussel", "barnacle", "whelk")
    assert "no dependence beyond chance" in says("mussel", "barnacle", "sculpin")
    with_mussel, without = contrasts(Y, "mussel", "barnacle", "whelk")[1].shares
    assert without > with_mussel + 0.2


@pytest.mark.parametrize("labels", [("kelp", "kelp", None), ("kelp", "whelk", "whelk")])
def test_a_label_chosen_twice_is_refused(labels):
    with pytest.raises(LegoError, match="different"):
        contrasts(Y, *labels)
