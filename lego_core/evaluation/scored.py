"""Predictions beside the true labels, with the counts and ranks that the measures share."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lego_core.data.frames import as_labels
from lego_core.errors import LegoError


def label_matrix(Y: Any) -> np.ndarray:
    """Labels from a DataFrame, an array or a sparse matrix: bool (rows, labels)."""
    if isinstance(Y, np.ndarray) and Y.dtype == bool and Y.ndim == 2:
        return Y
    return as_labels(Y).to_numpy(dtype=bool)


class Confusion(NamedTuple):
    """Counts of decisions: arrays with a value for each label or row, or totals. Undefined ratios are NaN."""

    true_positives: Any
    false_positives: Any
    false_negatives: Any
    true_negatives: Any

    @property
    def support(self) -> Any:
        return self.true_positives + self.false_negatives

    @property
    def precision(self) -> Any:
        return ratio(self.true_positives, self.true_positives + self.false_positives)

    @property
    def recall(self) -> Any:
        return ratio(self.true_positives, self.support)

    @property
    def f1(self) -> Any:
        return ratio(2 * self.true_positives, self.support + self.true_positives + self.false_positives)

    @property
    def accuracy(self) -> Any:
        return ratio(self.true_positives + self.true_negatives, sum(self))


class Ranked:
    """Each row of `scores` as a ranking of its items, of which `truth` marks the true ones.

    Every measure has a value for each row, and NaN where the row has no order to get right.
    """

    def __init__(self, truth: np.ndarray, scores: np.ndarray) -> None:
        self._truth, self._scores = truth, scores
        self._true = truth.sum(1)
        self._pairs = self._true * (truth.shape[1] - self._true)
        self._rank = _ranks_from_top(scores)  # ties count against the classifier

    @cached_property
    def _rank_among_true(self) -> np.ndarray:
        return _ranks_from_top(np.where(self._truth, -self._rank, -self._truth.shape[1] - 1))

    def _where_ordered(self, values: np.ndarray) -> np.ndarray:
        return np.where(self._pairs > 0, values, np.nan)

    @property
    def ranking_loss(self) -> np.ndarray:
        return ratio(((self._rank - self._rank_among_true) * self._truth).sum(1), self._pairs)

    @property
    def average_precision(self) -> np.ndarray:
        precisions = self._rank_among_true / self._rank * self._truth
        return self._where_ordered(ratio(precisions.sum(1), self._true))

    @property
    def one_error(self) -> np.ndarray:
        return self._where_ordered(((self._rank == self._rank.min(1, keepdims=True)) & ~self._truth).any(1))

    @property
    def coverage(self) -> np.ndarray:
        return self._where_ordered((self._rank * self._truth).max(1))

    @cached_property
    def auc(self) -> np.ndarray:
        """A tie counts as half a win."""
        mean_ranks = (_ranks_from_top(-self._scores) + self._truth.shape[1] + 1 - self._rank) / 2
        return ratio((mean_ranks * self._truth).sum(1) - self._true * (self._true + 1) / 2, self._pairs)


class Scored:
    """True labels, predicted labels and scores, each of shape (rows, labels)."""

    def __init__(self, Y: Any, predicted: Any, scores: Any) -> None:
        self.truth, self.predicted = label_matrix(Y), label_matrix(predicted)
        self.scores = np.asarray(scores.toarray() if hasattr(scores, "toarray") else scores, float)
        if not self.truth.size or not self.truth.shape == self.predicted.shape == self.scores.shape:
            raise LegoError(
                "True labels, predicted labels and scores must be tables of one shape, with at least one "
                f"row, not {self.truth.shape}, {self.predicted.shape} and {self.scores.shape}."
            )
        if np.isnan(self.scores).any():
            raise LegoError("Some scores are missing (NaN), so the labels cannot be ranked.")

    def _confusion(self, axis: int) -> Confusion:
        hits = (self.truth & self.predicted).sum(axis)
        extra, missed = self.predicted.sum(axis) - hits, self.truth.sum(axis) - hits
        return Confusion(hits, extra, missed, self.truth.shape[axis] - hits - extra - missed)

    @cached_property
    def by_label(self) -> Confusion:
        return self._confusion(0)

    @cached_property
    def by_row(self) -> Confusion:
        return self._confusion(1)

    @cached_property
    def total(self) -> Confusion:
        return Confusion(*(counts.sum() for counts in self.by_label))

    @cached_property
    def labels_ranked(self) -> Ranked:
        """For each row."""
        return Ranked(self.truth, self.scores)

    @cached_property
    def rows_ranked(self) -> Ranked:
        """For each label."""
        return Ranked(self.truth.T, self.scores.T)

    @cached_property
    def cells_ranked(self) -> Ranked:
        """All decisions in one ranking."""
        return Ranked(self.truth.reshape(1, -1), self.scores.reshape(1, -1))


def ratio(part: Any, whole: Any) -> Any:
    return part / np.where(whole == 0, np.nan, whole)


def _ranks_from_top(values: np.ndarray) -> np.ndarray:
    """For each value, how many in its row are at least as large."""
    order = np.argsort(values, axis=1)
    ascending = np.take_along_axis(values, order, axis=1)
    smaller = np.zeros(values.shape, dtype=np.int64)
    smaller[:, 1:] = np.where(ascending[:, 1:] > ascending[:, :-1], np.arange(1, values.shape[1]), 0)
    counts = np.empty_like(smaller)
    np.put_along_axis(counts, order, values.shape[1] - np.maximum.accumulate(smaller, axis=1), axis=1)
    return counts
