import numpy as np
import pytest
import scikit_posthocs
from scipy import stats

from lego_core.errors import LegoError
from lego_core.evaluation.cases import make_cases, narrowed
from lego_core.evaluation.measures import THESIS_MEASURES
from lego_core.evaluation.ranks import critical_difference, friedman_statistic, rank_cases
from tests.evaluation.made_up import measures_of, ranking_of


@pytest.mark.parametrize(
    ("levels", "cases", "expected"),
    [(3, 300, 0.191), (3, 240, 0.214), (3, 60, 0.428), (7, 300, 0.520), (5, 180, 0.455), (4, 225, 0.313)],
)
def test_critical_differences_are_the_thesiss(levels, cases, expected):
    assert round(critical_difference(levels, cases), 3) == expected


def test_friedmans_statistic_is_the_thesiss():
    assert round(friedman_statistic(np.array([559, 539, 702]) / 300, 300), 1) == 52.7


@pytest.mark.parametrize("seed", range(5))
def test_p_values_equal_scipys_and_scikit_posthocs(seed):
    losses = np.random.default_rng(seed).integers(0, 5, (25, 5)) + np.arange(5) // 2
    ranking = ranking_of(losses)
    assert (ranking.statistic, ranking.p_value) == pytest.approx(tuple(stats.friedmanchisquare(*losses.T)))
    expected = scikit_posthocs.posthoc_nemenyi_friedman(losses).to_numpy()
    for first, second, _, p_value, told_apart in ranking.pairs().to_numpy():
        assert p_value == pytest.approx(expected["ABCDE".index(first), "ABCDE".index(second)], abs=1e-9)
        assert (told_apart == "Yes") == (p_value < 0.05)


@pytest.mark.parametrize("seed", range(3))
def test_wilcoxon_holm_equals_scikit_posthocs_and_its_bars_agree(seed):
    losses = np.random.default_rng(seed).normal(np.arange(5) / 3, [0.1, 2, 0.1, 1, 0.2], (20, 5))
    ranking = ranking_of(losses, post_hoc="wilcoxon-holm")
    expected = scikit_posthocs.posthoc_wilcoxon(losses.T.tolist(), p_adjust="holm").to_numpy()
    for first, second, _, p_value, told_apart in ranking.pairs().to_numpy():
        assert p_value == pytest.approx(expected["ABCDE".index(first), "ABCDE".index(second)])
        share_a_bar = any({first, second} <= set(group) for group in ranking.groups())
        assert (told_apart == "Yes") == (p_value < 0.05) == (not share_a_bar)
    assert "Holm" in ranking.test_text() and "CD" not in ranking.table()


def test_the_diagrams_table_has_the_mean_ranks_and_the_critical_difference():
    table = ranking_of([[2, 1, 3]] * 60).table()
    assert table[["Compared", "Mean rank"]].to_numpy().tolist() == [["B", 1], ["A", 2], ["C", 3]]
    assert table["CD"].round(3).tolist() == [0.428] * 3


def test_two_levels_get_wilcoxons_test():
    losses = np.random.default_rng(0).normal([0.9, 0], 1, (20, 2))
    ranking = ranking_of(losses)
    assert ranking.p_value == pytest.approx(stats.wilcoxon(*losses.T).pvalue)
    assert "B is significantly better than A" in ranking.finding() and "Wilcoxon" in ranking.test_text()


def test_wilcoxon_may_favour_the_worse_mean_rank_and_says_why():
    gaps = np.concatenate([np.arange(1, 32) / 1000, -np.arange(1, 30)])
    ranking = ranking_of(np.column_stack([np.zeros(60), gaps]))
    assert list(ranking.mean_ranks) == ["A", "B"] and ranking.sign("A", "B") == "<"
    assert "B is significantly better than A. The test weighs the size of each win" in ranking.finding()


def test_dependent_cases_never_claim_significance():
    ranking = ranking_of([[1, 2, 3]] * 30, independent=False)
    finding = ranking.finding()
    assert "not independent" in ranking.test_text()
    assert "A is clearly ahead of B and C" in finding and "significantly" not in finding


def test_no_pair_is_told_apart_unless_friedmans_test_passes():
    middle = np.array([[2, 3, 4, 5, 6, 7], [7, 6, 5, 4, 3, 2], [4, 7, 2, 6, 3, 5]])
    ranking = ranking_of(np.column_stack([[1, 1, 1], middle, [8, 8, 8]]))
    assert ranking.mean_ranks["H"] - ranking.mean_ranks["A"] > ranking.critical_difference
    assert ranking.p_value > 0.05 and ranking.groups() == [list(ranking.mean_ranks)]
    assert "only once Friedman's test is passed" in ranking.finding()


def test_the_thesiss_design_gives_its_numbers_of_cases():
    learners = ("tree", "svm-linear", "svm-rbf-libsvm", "svm-linear-tuned", "svm-rbf-tuned")
    classifiers = [(method, learner) for method in ("br", "cc", "lp", "clr") for learner in learners]
    measures = measures_of(datasets="ABC", folds=2, classifiers=classifiers, names=THESIS_MEASURES)
    rankings = [
        rank_cases(make_cases(measures, f, THESIS_MEASURES)) for f in ("attributes", "learner", "method")
    ]
    assert [ranking.cases for ranking in rankings] == [300, 180, 225]
    assert rankings[0].cases_text.startswith(
        "300 cases from 3 datasets, 5 measures, 4 methods and 5 learners"
    )
    assert not rankings[0].independent
    pooled = rank_cases(make_cases(measures, "attributes", THESIS_MEASURES, pooled=True))
    assert pooled.cases == 3 and pooled.independent


def test_a_loss_ranks_the_other_way_round():
    measures = measures_of(lambda cell: "OSL".index(cell.attributes) / 10, names=["micro_f1", "ranking_loss"])
    for name, order in (("micro_f1", "LSO"), ("ranking_loss", "OSL")):
        assert (
            "".join(t[-2] for t in rank_cases(make_cases(measures, "attributes", [name])).mean_ranks) == order
        )


def test_a_fold_that_one_level_lacks_counts_for_none():
    measures = measures_of(lambda cell: (cell.fold == 1) + 0.05 * (cell.attributes == "L"), sets="OL")
    partial = measures[(measures["fold"] > 1) | (measures["attributes"] == "O")]
    assert rank_cases(make_cases(partial, "attributes", ["micro_f1"])).mean_ranks["Both (L)"] == 1


def test_what_takes_no_selector_or_learner_meets_every_one():
    classifiers = [("br", "tree"), ("br", "logistic"), ("mlknn", "")]
    measures = measures_of(sets="OL", selectors=["random", "diverse"], classifiers=classifiers)
    shapes = {f: make_cases(measures, f, ["micro_f1"]).complete().shape for f in measures.columns[2:6]}
    assert shapes == {"attributes": (6, 2), "selector": (3, 2), "method": (6, 2), "learner": (3, 2)}


def test_narrowing_keeps_o_for_a_selector_but_not_ml_knn_for_a_learner():
    measures = measures_of(selectors=["random", "diverse"], classifiers=[("br", "tree"), ("mlknn", "")])
    kept = narrowed(measures, selector=["diverse"], learner=["tree"])
    assert set(kept["selector"]) == {"", "diverse"} and set(kept["method"]) == {"br"}


def test_undefined_measures_leave_nothing_to_rank():
    with pytest.raises(LegoError, match="No case"):
        rank_cases(make_cases(measures_of(lambda cell: np.nan), "attributes", ["micro_f1"]))
