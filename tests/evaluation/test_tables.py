import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from lego_core.evaluation.factors import title_of
from lego_core.evaluation.measures import THESIS_MEASURES, label_quality_of
from lego_core.evaluation.scored import Scored
from lego_core.evaluation.tables import (
    labels_table,
    measures_table,
    pooled_labels,
    shared_folds,
    thesis_tables,
    to_latex,
)
from lego_core.experiments.catalogue import open_run
from tests.evaluation.made_up import measures_of


def test_the_tables_have_the_thesiss_form():
    def effect(cell):
        good = {"O": 0, "L": 0.1, "S": -0.1}[cell.attributes] + 0.1 * (cell.learner == "logistic")
        return (good + 0.1 * (cell.method == "cc")) * (-1 if cell.measure == "ranking_loss" else 1)

    classifiers = [(m, learner) for m in ("br", "cc") for learner in ("tree", "logistic", "forest")]
    measures = measures_of(effect, "AB", 2, "OSL", ("random", "diverse"), classifiers, THESIS_MEASURES)
    selectors, sets, learners, methods = thesis_tables(measures)
    assert selectors.table["Cases"].tolist() == [60] and "Both (L)" in selectors.cases_text
    assert sets.table.iloc[0, :6].tolist() == ["All", 2, "<", 1, ">", 3]
    assert sets.table["Cases"].tolist() == [120, 80, *[40] * 3, *[24] * 5, *[60] * 4]
    assert learners.table.columns[1] == title_of("learner", "logistic")
    assert methods.table["Over"][6] == f"{title_of('learner', 'logistic')}: all" and len(methods.table) == 12
    assert methods.table.iloc[0, :4].tolist() == ["All", 1, ">", 2]


def test_a_run_with_nothing_to_compare_has_no_rank_table():
    assert thesis_tables(measures_of(sets="O", names=THESIS_MEASURES)) == []


def test_the_measures_table_gives_mean_and_spread():
    table = measures_table(measures_of(lambda cell: cell.fold / 10, folds=3, noise=0), ["micro_f1"])
    assert table["Attribute set"].tolist() == ["Original (O)", "Descriptions (S)", "Both (L)"]
    assert table[["Folds", "Micro F1", "Micro F1 SD"]].iloc[0].tolist() == pytest.approx([3, 0.7, 0.1])


def test_labels_are_pooled_as_if_all_folds_were_one():
    truth, said = np.random.default_rng(0).random((2, 40, 3)) < [0.1, 0.6, 0.3]
    rows = [
        (fold, "O", "", "br", "tree", label, name, value)
        for fold in range(8)
        for name, values in label_quality_of(Scored(truth[fold::8], said[fold::8], said[fold::8])).items()
        for label, value in zip("abc", values, strict=True)
    ]
    columns = ["fold", "attributes", "selector", "method", "learner", "label", "measure", "value"]
    table = labels_table(pooled_labels(pd.DataFrame(rows, columns=columns)))
    assert table["Label"].tolist() == ["b", "c", "a"]
    np.testing.assert_allclose(table["F1"], f1_score(truth, said, average=None)[[1, 2, 0]])
    assert table["FP"].tolist() == (said & ~truth).sum(0)[[1, 2, 0]].tolist()


def test_attribute_sets_are_compared_on_the_folds_that_all_have_finished():
    unfinished = measures_of(sets="OL").query("attributes == 'O' or fold in (1, 3)")
    assert shared_folds(unfinished).groupby("attributes")["fold"].agg(list).tolist() == [[1, 3], [1, 3]]


def test_a_rank_table_is_printed_narrow_and_whole_with_small_p_values_as_bounds():
    sets, *_ = (found.table for found in thesis_tables(open_run("example-thesis").measures()))
    printed = to_latex(sets)
    assert printed.count(r"\begin{tabular}") == 1 and " vs " not in printed and "0.000" not in printed
    assert r"All & 1.750 & = & 1.618 & \textgreater{} & 2.632 & 0.191 & 300 & \textless{} 0.001" in printed

    methods = [(f"Mine_{number} with a long name", "") for number in range(12)]
    (many,) = thesis_tables(measures_of(datasets="ABC", sets="O", classifiers=methods), ["micro_f1"])
    parts = to_latex(many.table).split(r"\begin{tabular}")[1:]
    assert len(parts) > 1 and all(part.count(r"Mine\_") <= 6 and "All &" in part for part in parts)
    assert sum(part.count(r"Mine\_") for part in parts) == 12
