import numpy as np
import pytest

from lego_core.evaluation.differences import paired_differences
from lego_core.evaluation.significance import corrected_t_test, holm
from lego_core.evaluation.verdict import give_verdict
from lego_core.experiments.catalogue import open_run
from tests.evaluation.made_up import measures_of

TWO = [("br", "tree"), ("br", "logistic")]


def gain(size):
    return lambda cell: size * (cell.attributes == "L")


@pytest.mark.parametrize(
    ("size", "name", "outcome", "words"),
    [
        (
            0.1,
            "micro_f1",
            "helped",
            "helped on Reef: adding them raised micro F1 from 0.500 to 0.600 (+0.100)",
        ),
        (-0.1, "micro_f1", "hurt", "hurt on Reef: adding them lowered micro F1 from 0.500 to 0.400 (−0.100)"),
        (0.1, "ranking_loss", "hurt", "raised ranking loss from 0.500 to 0.600 (+0.100; lower is better)"),
        (-0.1, "ranking_loss", "helped", "which is more than noise (p < 0.001)"),
    ],
)
def test_a_clear_change_is_stated_with_its_size(size, name, outcome, words):
    verdict = give_verdict(measures_of(gain(size), names=[name], noise=1e-4), name)
    assert verdict.outcome == outcome and words in verdict.sentence


@pytest.mark.parametrize(("size", "words"), [(0.01, "did not clearly help"), (-0.01, "did not help")])
def test_a_change_within_noise_is_no_gain(size, words):
    measures = measures_of(lambda cell: gain(size + (cell.fold - 3) / 20)(cell))
    verdict = give_verdict(measures)
    assert verdict.outcome == "unclear" and words in verdict.sentence and "within noise" in verdict.sentence


def test_the_p_values_are_the_corrected_tests_with_holms_correction():
    measures = measures_of(gain(0.004), datasets=["Reef", "Shore"], sets="OL", classifiers=TWO)
    values = measures["value"].to_numpy().reshape(2, 5, 2, 2)  # dataset, fold, attribute set, learner
    changes = values[:, :, 1] - values[:, :, 0]
    found = paired_differences(measures, "micro_f1")
    for table, samples in ((found.datasets, changes.mean(2)), (found.classifiers, np.vstack(changes.mT))):
        expected = holm(np.array([corrected_t_test(sample, 1 / 4).p_value for sample in samples]))
        np.testing.assert_allclose(table["p_value"], expected, rtol=1e-6)


def test_a_few_datasets_are_judged_one_by_one():
    sizes = {"Reef": 0.1, "Shore": -0.05, "Deep": 0}
    verdict = give_verdict(
        measures_of(lambda cell: gain(sizes[cell.dataset])(cell), datasets=sizes, noise=1e-4)
    )
    assert verdict.outcome == "mixed" and "It takes 6 datasets" in " ".join(verdict.details)
    assert (
        "helped by more than noise on Reef (+0.100); hurt by more than noise on Shore (−0.050); "
        "made no change on Deep" in verdict.sentence
    )


@pytest.mark.parametrize(
    ("losers", "outcome", "words"), [("", "helped", "p = 0.031"), ("AB", "unclear", "worse on 2")]
)
def test_six_datasets_are_one_case_each(losers, outcome, words):
    measures = measures_of(
        lambda cell: gain(-0.1 if cell.dataset in losers else 0.1)(cell), datasets="ABCDEF", folds=1
    )
    verdict = give_verdict(measures)
    assert verdict.outcome == outcome and words in verdict.sentence


def test_a_gain_that_only_lifts_a_weak_classifier_is_shown_up():
    def effect(cell):
        return gain(0.2)(cell) - 0.3 if cell.learner == "tree" else gain(-0.05)(cell)

    verdict = give_verdict(measures_of(effect, classifiers=TWO, noise=1e-4))
    details = " ".join(verdict.details)
    assert verdict.outcome == "hurt"
    assert "lowered the best classifier's micro F1 from 0.500 to 0.450" in verdict.sentence
    assert (
        "Averaged over all classifiers, the descriptions helped by more than noise on Reef (+0.075)"
        in details
    )
    assert "1 of the 2 classifiers gained beyond noise and 1 lost" in details
    assert "from −0.050 for Logistic regression to +0.200 for Decision tree" in details


@pytest.mark.parametrize(("name", "sign"), [("micro_f1", 1), ("ranking_loss", -1)])
def test_each_side_has_its_own_best_classifier(name, sign):
    values = {("O", "tree"): 0.1, ("L", "logistic"): 0.2}
    measures = measures_of(
        lambda cell: sign * values.get((cell.attributes, cell.learner), 0), classifiers=TWO, names=[name]
    )
    best = give_verdict(measures, name).differences.best.iloc[0]
    assert (best["without"], best["with_them"]) == ("BR · Decision tree", "BR · Logistic regression")
    assert best["outcome"] == "helped" and best["change"] == pytest.approx(sign * 0.1, abs=0.005)


def test_the_thesis_example_claims_no_gain_that_its_best_classifiers_lack():
    measures = open_run("example-thesis").measures()
    means = measures.query("measure == 'micro_f1'").groupby(["dataset", "attributes", "method", "learner"])
    best = means["value"].mean().groupby(level=[0, 1]).max().unstack()
    verdict = give_verdict(measures)
    assert verdict.differences.best["change"].tolist() == pytest.approx((best["L"] - best["O"]).tolist())
    assert verdict.sentence.startswith("Best classifier with") and "helped" not in verdict.sentence


def test_a_change_too_small_to_print_is_no_change_unless_the_measure_is_small_too():
    tiny = measures_of(gain(-0.0002), noise=1e-6)
    assert "made no change on Reef: adding them left micro F1 at 0.500" in give_verdict(tiny).sentence
    small = tiny.assign(value=tiny["value"] - 0.49)
    assert "lowered micro F1 from 0.0100 to 0.0098" in give_verdict(small).sentence


def test_repeats_do_not_pass_for_more_folds():
    measures = measures_of(gain(0.002), folds=12, sets="OL")
    changes = np.diff(measures["value"].to_numpy().reshape(12, 2)).ravel()
    found = paired_differences(measures.assign(repeat=(measures["fold"] + 2) // 3), "micro_f1")
    assert found.best["p_value"][0] == pytest.approx(corrected_t_test(changes, 1 / 2).p_value)


@pytest.mark.parametrize(
    ("empty", "words"),
    [(5, "The search found no description on Reef"), (2, "no description in 2 of 5 folds")],
)
def test_a_search_that_finds_nothing_is_named(empty, words):
    measures = measures_of(names=["micro_f1", "descriptions"], sets="OL")
    measures.loc[(measures["measure"] == "descriptions") & (measures["fold"] <= empty), "value"] = 0
    assert words in give_verdict(measures).sentence


def test_holes_do_not_change_which_classifiers_a_fold_averages():
    measures = measures_of(
        lambda cell: gain(0.2 if cell.learner == "tree" else 0)(cell), classifiers=TWO, noise=1e-4
    )
    partial = measures.query("not (fold == 5 and learner == 'logistic' and attributes == 'L')")
    verdict = give_verdict(partial)
    assert verdict.differences.datasets["changes"][0] == pytest.approx([0.1] * 4, abs=1e-3)
    assert "leaves out 2 pairs" in verdict.details[0]


@pytest.mark.parametrize(
    ("measures", "outcome", "words"),
    [
        (measures_of(gain(0.1), folds=1), "unknown", "a single fold gives no measure of the noise"),
        (measures_of(gain(0.1), folds=1, datasets="AB"), "unknown", "cannot be told from noise on A"),
        (measures_of(gain(0.1), noise=0), "unknown", "the very same change"),
        (measures_of(noise=0), "unclear", "made no change on Reef"),
        (measures_of(sets="S"), "unknown", "none on the original attributes"),
        (measures_of(gain(0.1), sets="SL"), "ranked", "Both (L) has the best mean rank"),
        (measures_of(sets="O"), "unknown", "none with descriptions"),
        (measures_of(lambda cell: -0.1 * (cell.attributes == "S"), sets="OS"), "hurt", "using them alone"),
        (measures_of(lambda cell: np.nan), "unknown", "micro F1 is undefined"),
        (measures_of().query("(attributes == 'O') == (fold == 1)"), "unknown", "no fold has a result both"),
        (measures_of()[:0], "unknown", "no fit has finished"),
    ],
)
def test_thin_results_say_what_they_lack(measures, outcome, words):
    verdict = give_verdict(measures)
    assert verdict.outcome == outcome and words in verdict.sentence
