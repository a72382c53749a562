from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics

from lego_core.errors import LegoError
from lego_core.evaluation.measures import (
    LABEL_MEASURES,
    MEASURES,
    QUALITY_MEASURES,
    evaluate,
    label_quality_of,
)
from lego_core.evaluation.scored import Confusion, Scored


def predictions(seed, rows=25, labels=5):
    """With tied scores, rows that have no label or every label, and a label that never occurs."""
    rng = np.random.default_rng(seed)
    truth = rng.random((rows, labels)) < 0.4
    truth[0], truth[1], truth[2] = False, True, np.arange(labels) == 1
    said = rng.random((rows, labels)) < 0.3
    if seed % 2:
        truth[:, 0] = said[:, 0] = False
    return truth.astype(int), said.astype(int), rng.integers(-2, 3, (rows, labels)) / 2


@given(st.integers(0, 10_000))
def test_measures_equal_scikit_learns(seed):
    truth, said, scores = predictions(seed)
    ranked, occurs = truth.any(1) & ~truth.all(1), truth.any(0)
    top_is_false = [not t[s == s.max()].all() for t, s in zip(truth[ranked], scores[ranked], strict=True)]
    assert evaluate(truth, said, scores) == pytest.approx(
        {
            "micro_f1": metrics.f1_score(truth, said, average="micro"),
            "micro_precision": metrics.precision_score(truth, said, average="micro"),
            "micro_recall": metrics.recall_score(truth, said, average="micro"),
            "subset_accuracy": metrics.accuracy_score(truth, said),
            "hamming_loss": metrics.hamming_loss(truth, said),
            "macro_f1": metrics.f1_score(truth, said, average="macro", zero_division=np.nan),
            "example_f1": metrics.f1_score(truth, said, average="samples", zero_division=1),
            "ranking_loss": metrics.label_ranking_loss(truth[ranked], scores[ranked]),
            "average_precision": metrics.label_ranking_average_precision_score(truth[ranked], scores[ranked]),
            "coverage": metrics.coverage_error(truth[ranked], scores[ranked]),
            "one_error": np.mean(top_is_false),
            "micro_auc": metrics.roc_auc_score(truth, scores, average="micro"),
            "macro_auc": metrics.roc_auc_score(truth[:, occurs], scores[:, occurs]),
            "macro_average_precision": metrics.average_precision_score(truth[:, occurs], scores[:, occurs]),
        }
    )


@pytest.mark.parametrize("seed", range(6))
def test_label_measures_equal_scikit_learns(seed):
    truth, said, scores = predictions(seed)
    found = label_quality_of(Scored(truth, said, scores))
    expected = metrics.precision_recall_fscore_support(truth, said, average=None, zero_division=np.nan)
    for name, values in zip(("precision", "recall", "f1", "support"), expected, strict=True):
        np.testing.assert_allclose(found[name], values)
    np.testing.assert_allclose(
        found["auc"][1:], metrics.roc_auc_score(truth[:, 1:], scores[:, 1:], average=None)
    )
    assert np.isnan(found["auc"][0]) == (not truth[:, 0].any())
    matrices = metrics.multilabel_confusion_matrix(truth, said).reshape(-1, 4)  # TN, FP, FN, TP
    np.testing.assert_array_equal([found[name] for name in Confusion._fields], matrices.T[[3, 1, 2, 0]])


@pytest.mark.parametrize(("name", "measure"), [*MEASURES.items(), *LABEL_MEASURES.items()])
def test_every_entry_describes_itself_and_knows_which_way_is_better(name, measure):
    assert measure.title and measure.help.endswith(".") and measure.cost == (measure.compute is None)
    assert f"`{name}`" in (Path(__file__).parents[2] / "docs/results.md").read_text("utf-8")
    if measure.compute:
        truth, said, scores = predictions(0)
        perfect, poor = (
            np.nanmean(measure.compute(Scored(truth, *p))) for p in [(truth, truth), (said, scores)]
        )
        assert perfect != poor and (perfect > poor) == measure.higher_is_better
        shuffled = Scored(truth[::-1, ::-1], said[::-1, ::-1], 3 * scores[::-1, ::-1] + 1)
        assert np.nanmean(measure.compute(shuffled)) == pytest.approx(poor)


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.coo_array])
def test_sparse_labels_score_as_dense_ones(kind):
    tables = predictions(0)
    assert evaluate(*map(kind, tables)) == evaluate(*tables)


@pytest.mark.filterwarnings("error")
def test_undefined_measures_are_nan():
    nothing = np.zeros((3, 2))
    defined = {name for name, value in evaluate(nothing, nothing, nothing).items() if not np.isnan(value)}
    assert defined == {"subset_accuracy", "hamming_loss", "example_f1"}
    single = evaluate([[1], [0]], [[1], [1]], [[0.9], [0.8]])
    assert tuple(single) == QUALITY_MEASURES
    assert np.isnan(single["ranking_loss"]) and single["micro_precision"] == 0.5


def test_predicting_nothing_has_no_precision():
    assert evaluate([[1, 0]], [[0, 0]], [[0, 0]])["micro_precision"] == 0


def test_infinite_scores_rank_like_any_other():
    assert evaluate([[1, 0, 1]], [[1, 0, 0]], [[np.inf, 0, -np.inf]])["ranking_loss"] == 0.5


@pytest.mark.parametrize(("scores", "cause"), [([[0.1]], "one shape"), ([[0.1, np.nan]], "missing")])
def test_unusable_scores_are_refused(scores, cause):
    with pytest.raises(LegoError, match=cause):
        evaluate([[1, 0]], [[1, 0]], scores)
