import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from lego_core.evaluation.significance import corrected_t_test, holm, wilcoxon
from lego_core.text.phrases import p_text, signed


def test_the_corrected_test_is_the_plain_one_with_a_wider_variance():
    differences = np.random.default_rng(0).normal(0.02, 0.02, 10)
    plain = stats.ttest_1samp(differences, 0)
    assert corrected_t_test(differences, 0) == pytest.approx(
        (plain.pvalue, np.ptp(plain.confidence_interval()) / 2)
    )
    shrunk = plain.statistic / np.sqrt(1 + 10 / 9)
    assert corrected_t_test(differences, 1 / 9).p_value == pytest.approx(2 * stats.t.sf(shrunk, 9))


def test_without_spread_there_is_no_test():
    assert np.isnan(corrected_t_test(np.array([0.1]), 1).p_value)
    assert np.isnan(corrected_t_test(np.array([0.1, 0.3 - 0.2]), 1).p_value)
    assert corrected_t_test(np.zeros(3), 1).p_value == 1
    assert wilcoxon(np.zeros(8)) == (1, 0)


def test_holm_equals_statsmodels_and_skips_what_was_not_tested():
    p_values = np.random.default_rng(0).random(12) ** 3
    adjusted = holm(np.insert(p_values, 3, np.nan))
    assert np.isnan(adjusted[3])
    np.testing.assert_allclose(np.delete(adjusted, 3), multipletests(p_values, method="holm")[1])


def test_rounding_never_changes_what_a_number_says():
    assert [p_text(p) for p in (0.04996, 0.0501, 0.2345, 1e-9)] == [
        "p = 0.04996",
        "p = 0.05",
        "p = 0.23",
        "p < 0.001",
    ]
    assert [signed(change) for change in (0.0213, -0.0002, 0)] == ["+0.021", "−0.0002", "0.000"]
