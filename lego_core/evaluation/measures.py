"""The measures of one set of predictions, each one entry. An undefined measure is NaN.

They equal scikit-learn's, but share their counts and ranks, because a run has thousands of fits.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lego_core.evaluation.scored import Scored, ratio

# Ends the name of a measure from elsewhere for which lower is better, as in the tables of papers.
LOWER_IS_BETTER = " ↓"


@dataclass(frozen=True)
class Measure:
    title: str
    help: str
    compute: Callable[[Scored], Any] | None = None  # one value, or several whose defined ones are averaged
    higher_is_better: bool = True
    cost: bool = False  # recorded while running, not computed from the predictions


def _loss(title: str, help: str, compute: Callable[[Scored], Any]) -> Measure:
    return Measure(title, help, compute, higher_is_better=False)


def _cost(title: str, help: str) -> Measure:
    return Measure(title, help, higher_is_better=False, cost=True)


def _micro_precision(scored: Scored) -> Any:
    """Predicting nothing scores 0: were it undefined, that fold would drop out of every comparison."""
    return ratio(scored.total.true_positives, scored.predicted.sum() or scored.total.support)


MEASURES = {
    "micro_f1": Measure(
        "Micro F1", "The harmonic mean of micro precision and micro recall.", lambda s: s.total.f1
    ),
    "micro_precision": Measure(
        "Micro precision", "The share of all predicted labels that are right.", _micro_precision
    ),
    "micro_recall": Measure(
        "Micro recall", "The share of all true labels that are predicted.", lambda s: s.total.recall
    ),
    "subset_accuracy": Measure(
        "Subset accuracy",
        "The share of rows whose whole label set is right.",
        lambda s: s.by_row.accuracy == 1,
    ),
    "ranking_loss": _loss(
        "Ranking loss",
        "How often a row's true label fails to outscore a false one.",
        lambda s: s.labels_ranked.ranking_loss,
    ),
    "average_precision": Measure(
        "Average precision",
        "Of the labels ranked as high as a true label, the share that are true.",
        lambda s: s.labels_ranked.average_precision,
    ),
    "hamming_loss": _loss(
        "Hamming loss",
        "The share of single label decisions that are wrong.",
        lambda s: s.truth != s.predicted,
    ),
    "macro_f1": Measure(
        "Macro F1", "The mean of the labels' F1, so that rare labels count in full.", lambda s: s.by_label.f1
    ),
    "example_f1": Measure(
        "Example F1",
        "The mean of the rows' F1 between true and predicted labels.",
        lambda s: np.nan_to_num(s.by_row.f1, nan=1),
    ),
    "one_error": _loss(
        "One-error", "The share of rows whose top-ranked label is false.", lambda s: s.labels_ranked.one_error
    ),
    "coverage": _loss(
        "Coverage",
        "How many top-ranked labels it takes to include every true one.",
        lambda s: s.labels_ranked.coverage,
    ),
    "micro_auc": Measure(
        "Micro AUC",
        "How often a true label outscores a false one, over all rows and labels.",
        lambda s: s.cells_ranked.auc,
    ),
    "macro_auc": Measure(
        "Macro AUC",
        "How often a row with a label outscores a row without it, averaged over the labels.",
        lambda s: s.rows_ranked.auc,
    ),
    "macro_average_precision": Measure(
        "Macro average precision",
        "The area under each label's precision-recall curve, averaged over the labels.",
        lambda s: s.rows_ranked.average_precision,
    ),
    "fit_seconds": _cost("Fit time (s)", "Seconds to train on one fold."),
    "predict_seconds": _cost("Predict time (s)", "Seconds to predict one fold."),
    "queries": _cost("Queries per row", "The models asked to predict one row."),
    "descriptions": _cost("Descriptions", "The descriptions that the classifier was given."),
}
DEFAULT_MEASURE = "micro_f1"
QUALITY_MEASURES = tuple(name for name, measure in MEASURES.items() if not measure.cost)
THESIS_MEASURES = ("micro_precision", "micro_recall", "subset_accuracy", "ranking_loss", "average_precision")
LABEL_MEASURES = {
    "f1": Measure("F1", "The harmonic mean of the label's precision and recall.", lambda s: s.by_label.f1),
    "precision": Measure(
        "Precision", "The share of rows predicted to have the label that do.", lambda s: s.by_label.precision
    ),
    "recall": Measure(
        "Recall",
        "The share of rows with the label that are predicted to have it.",
        lambda s: s.by_label.recall,
    ),
    "accuracy": Measure(
        "Accuracy", "The share of rows on which the label is right.", lambda s: s.by_label.accuracy
    ),
    "auc": Measure(
        "AUC", "How often a row with the label outscores a row without it.", lambda s: s.rows_ranked.auc
    ),
}


def measure_named(name: str) -> Measure:
    """The entry of one of our measures, or one made for a measure from a table of scores."""
    title = name.removesuffix(LOWER_IS_BETTER)
    return MEASURES.get(name) or Measure(title, "As given in the file.", higher_is_better=title == name)


def evaluate(Y: Any, predicted: Any, scores: Any) -> dict[str, float]:
    """Compute every measure of quality for one set of predictions.

    Parameters
    ----------
    Y, predicted : DataFrame, array or sparse matrix of shape (rows, labels)
        The true and the predicted labels, as zeros and ones.
    scores : array of shape (rows, labels)
        Higher for labels that are more likely. Only their order counts.

    Returns
    -------
    dict of str to float
        By the names in docs/results.md. A measure that is undefined on these rows is NaN.

    Examples
    --------
    >>> found = evaluate([[1, 0], [0, 1]], [[1, 0], [1, 1]], [[0.9, 0.2], [0.6, 0.7]])
    >>> found["micro_f1"], found["macro_auc"]
    (0.8, 1.0)
    """
    return quality_of(Scored(Y, predicted, scores))


def quality_of(scored: Scored) -> dict[str, float]:
    return {name: _mean(m.compute(scored)) for name, m in MEASURES.items() if m.compute}


def label_quality_of(scored: Scored) -> dict[str, np.ndarray]:
    """An array (labels,) for each of `LABEL_MEASURES`, and for the support and each confusion count."""
    values = {name: measure.compute(scored) for name, measure in LABEL_MEASURES.items() if measure.compute}
    counts = {"support": scored.by_label.support, **scored.by_label._asdict()}
    return values | {name: count.astype(float) for name, count in counts.items()}


def _mean(values: Any) -> float:
    defined = np.extract(~np.isnan(values), values)
    return float(defined.mean()) if defined.size else np.nan
