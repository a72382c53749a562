"""The measures of one set of predictions. An undefined measure is NaN.

They equal scikit-learn's, but share their counts and ranks, because a run has thousands of cells.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lego_core.errors import LegoError


@dataclass(frozen=True)
class Measure:
    title: str
    help: str
    higher_is_better: bool = True
    cost: bool = False  # recorded while running, not computed from the predictions


MEASURES = {
    "micro_f1": Measure("Micro F1", "The harmonic mean of micro precision and micro recall."),
    "micro_precision": Measure("Micro precision", "The share of all predicted labels that are right."),
    "micro_recall": Measure("Micro recall", "The share of all true labels that are predicted."),
    "subset_accuracy": Measure("Subset accuracy", "The share of rows whose whole label set is right."),
    "ranking_loss": Measure(
        "Ranking loss", "How often a row's true label fails to outscore a false one.", higher_is_better=False
    ),
    "average_precision": Measure(
        "Average precision", "Of the labels ranked as high as a true label, the share that are true."
    ),
    "hamming_loss": Measure(
        "Hamming loss", "The share of single label decisions that are wrong.", higher_is_better=False
    ),
    "macro_f1": Measure("Macro F1", "The mean of the labels' F1, so that rare labels count in full."),
    "example_f1": Measure("Example F1", "The mean of the rows' F1 between true and predicted labels."),
    "one_error": Measure(
        "One-error", "The share of rows whose top-ranked label is false.", higher_is_better=False
    ),
    "coverage": Measure(
        "Coverage", "How many top-ranked labels it takes to include every true one.", higher_is_better=False
    ),
    "fit_seconds": Measure(
        "Fit time (s)", "Seconds to train on one fold.", higher_is_better=False, cost=True
    ),
    "predict_seconds": Measure(
        "Predict time (s)", "Seconds to predict one fold.", higher_is_better=False, cost=True
    ),
    "queries": Measure(
        "Queries per row", "The models asked to predict one row.", higher_is_better=False, cost=True
    ),
}
QUALITY_MEASURES = tuple(name for name, measure in MEASURES.items() if not measure.cost)
THESIS_MEASURES = ("micro_precision", "micro_recall", "subset_accuracy", "ranking_loss", "average_precision")
LABEL_MEASURES = {
    "f1": Measure("F1", "The harmonic mean of the label's precision and recall."),
    "precision": Measure("Precision", "The share of rows predicted to have the label that do."),
    "recall": Measure("Recall", "The share of rows with the label that are predicted to have it."),
    "accuracy": Measure("Accuracy", "The share of rows on which the label is right."),
    "auc": Measure("AUC", "How often a row with the label outscores a row without it."),
}


def evaluate(Y: Any, predicted: Any, scores: Any) -> dict[str, float]:
    """Every quality measure, from true labels, predicted labels and scores, each (rows, labels)."""
    truth, said, scores = _checked(Y, predicted, scores)
    hits = truth & said
    label_f1 = _ratio(2 * hits.sum(0), truth.sum(0) + said.sum(0))
    row_f1 = _ratio(2 * hits.sum(1), truth.sum(1) + said.sum(1))
    values = {
        "micro_f1": _ratio(2 * hits.sum(), truth.sum() + said.sum()),
        # Predicting nothing scores 0: were it undefined, that fold would drop out of every comparison.
        "micro_precision": _ratio(hits.sum(), said.sum() or truth.sum()),
        "micro_recall": _ratio(hits.sum(), truth.sum()),
        "subset_accuracy": (truth == said).all(1).mean(),
        "hamming_loss": (truth != said).mean(),
        "macro_f1": _mean(label_f1[~np.isnan(label_f1)]),
        "example_f1": np.nan_to_num(row_f1, nan=1).mean(),
        **_ranking_measures(truth, scores),
    }
    return {name: float(values[name]) for name in QUALITY_MEASURES}


def evaluate_labels(Y: Any, predicted: Any, scores: Any) -> dict[str, np.ndarray]:
    """An array (labels,) for each of `LABEL_MEASURES`, and for the counts that let folds be pooled."""
    truth, said, scores = _checked(Y, predicted, scores)
    support, claimed, hits = truth.sum(0), said.sum(0), (truth & said).sum(0)
    mean_ranks = (_at_least(-scores.T) + len(truth) + 1 - _at_least(scores.T)).T / 2
    wins = (mean_ranks * truth).sum(0) - support * (support + 1) / 2
    return {
        "f1": _ratio(2 * hits, support + claimed),
        "precision": _ratio(hits, claimed),
        "recall": _ratio(hits, support),
        "accuracy": (truth == said).mean(0),
        "auc": _ratio(wins, support * (len(truth) - support)),
        "support": support.astype(float),
        "predicted": claimed.astype(float),
        "hits": hits.astype(float),
    }


def _ranking_measures(truth: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    """Ties count against the classifier. Rows with no label or every label have no order to get right."""
    ordered = truth.any(1) & ~truth.all(1)
    truth, scores = truth[ordered], scores[ordered]
    true_count, labels = truth.sum(1), truth.shape[1]
    rank = _at_least(scores)
    rank_among_true = _at_least(np.where(truth, -rank, -labels - 1))
    return {
        "ranking_loss": _mean(
            ((rank - rank_among_true) * truth).sum(1) / (true_count * (labels - true_count))
        ),
        "average_precision": _mean((rank_among_true / rank * truth).sum(1) / true_count),
        "one_error": _mean(((rank == rank.min(1, keepdims=True)) & ~truth).any(1)),
        "coverage": _mean((rank * truth).max(1)),
    }


def _at_least(values: np.ndarray) -> np.ndarray:
    """For each value, how many in its row are at least as large."""
    order = np.argsort(values, axis=1)
    ascending = np.take_along_axis(values, order, axis=1)
    smaller = np.zeros(values.shape, dtype=np.int64)
    smaller[:, 1:] = np.where(ascending[:, 1:] > ascending[:, :-1], np.arange(1, values.shape[1]), 0)
    counts = np.empty_like(smaller)
    np.put_along_axis(counts, order, values.shape[1] - np.maximum.accumulate(smaller, axis=1), axis=1)
    return counts


def _checked(Y: Any, predicted: Any, scores: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    truth, said, scores = np.asarray(Y, bool), np.asarray(predicted, bool), np.asarray(scores, float)
    if truth.ndim != 2 or not truth.size or not truth.shape == said.shape == scores.shape:
        raise LegoError(
            "True labels, predicted labels and scores must be tables of one shape, with at least one row, "
            f"not {truth.shape}, {said.shape} and {scores.shape}."
        )
    if np.isnan(scores).any():
        raise LegoError("Some scores are missing (NaN), so the labels cannot be ranked.")
    return truth, said, scores


def _ratio(part: Any, whole: Any) -> np.ndarray:
    return part / np.where(whole == 0, np.nan, whole)


def _mean(values: np.ndarray) -> float:
    return values.mean() if values.size else np.nan
