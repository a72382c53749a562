import pytest

from benchmarks.thesis_tables import ATTRIBUTE_SETS, LEARNERS, METHODS, SELECTORS, compare, ranks_in
from lego_core.evaluation.measures import THESIS_MEASURES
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
