from pathlib import Path

import pytest

import lego_core as lego
from benchmarks.thesis_tables import ATTRIBUTE_SETS, LEARNERS, METHODS, SELECTORS, compare, ranks_in
from lego_core.evaluation.measures import THESIS_MEASURES
from lego_core.text.phrases import signed
from tests.evaluation.made_up import measures_of


@pytest.mark.parametrize(
    "table", [SELECTORS, ATTRIBUTE_SETS, LEARNERS, METHODS], ids=lambda table: table.factor
)
def test_the_copied_ranks_add_up(table):
    levels = len(table.levels)
    for _, printed, _ in table.rows:
        assert sum(ranks_in(printed)) == pytest.approx(levels * (levels + 1) / 2, abs=0.003)


def test_disagreements_with_the_thesis_are_named():
    def effect(cell):
        return "LSO".index(cell.attributes) * (0.1 if cell.measure == "ranking_loss" else -0.1)

    classifiers = [(method, "tree") for method in ("br", "cc", "lp", "clr")]
    measures = measures_of(effect, ["Yeast"], 1, classifiers=classifiers, names=THESIS_MEASURES)
    expected = (
        "| Decision tree | 1.433 > 2.050 > 2.517 | 0.428 | 3.000 < 1.000 > 2.000 | 0.741 | 20 | **no** | "
    )
    assert expected + "Original (O) < Both (L) (thesis: >);" in compare(ATTRIBUTE_SETS, measures)
    assert "The run lacks svm-rbf-tuned" in compare(LEARNERS, measures)


def test_the_page_on_the_thesis_says_what_the_shipped_examples_do():
    page = (Path(__file__).parents[2] / "docs/thesis.md").read_text("utf-8")
    thesis, selectors = (lego.open_run(f"example-{name}").measures() for name in ("thesis", "selectors"))
    differences = lego.give_verdict(thesis).differences
    for table in (differences.best, differences.datasets):
        marks = ["**" * (outcome in ("helped", "hurt")) for outcome in table["outcome"]]
        assert " | ".join(m + signed(c) + m for m, c in zip(marks, table["change"], strict=True)) in page
    ranking = lego.rank_cases(lego.make_cases(selectors, "selector", THESIS_MEASURES))
    assert [title for title in ranking.mean_ranks if ranking.ahead(title, "Random")] == ["Diverse"]
    assert f"Diverse comes first at {ranking.mean_ranks['Diverse']:.3f}" in page
