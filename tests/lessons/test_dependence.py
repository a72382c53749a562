import pytest
from scipy.stats import fisher_exact

from lego_core.data.catalogue.teaching.tidepools import tidepools
from lego_core.errors import LegoError
from lego_core.lessons.dependence import contrasts, finding

Y = tidepools().Y


def says(one, other, given=None, linked=False):
    return finding(contrasts(Y, one, other, given), one, other, given, linked)


def test_the_shares_are_plain_counts():
    overall, with_whelk, without = contrasts(Y, "mussel", "barnacle", "whelk")
    for contrast, rows in (
        (overall, Y),
        (with_whelk, Y.query("whelk == 1")),
        (without, Y.query("whelk == 0")),
    ):
        assert contrast.shares == pytest.approx(rows.groupby("mussel")["barnacle"].mean()[[1, 0]].tolist())
        assert contrast.dependent == (fisher_exact(contrast.association.table).pvalue < 0.05)


def test_dependence_travels_along_the_web():
    assert "depend on each other**, and the network links them" in says("sea star", "urchin", linked=True)
    assert "depend on each other**, yet the network has no direct link" in says("sea star", "kelp")


def test_kelp_screens_urchins_off_from_sculpins():
    assert "they depend on each other" in says("urchin", "sculpin")
    assert says("urchin", "sculpin", "kelp").endswith("What is left could be chance.**")
    assert "still depend" in says("urchin", "sculpin", "barnacle")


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
