"""Algorithms adapted to several labels, which need no base learner."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse

from lego_core.classifiers.base import Answer, MultiLabelMethod, seed_of
from lego_core.classifiers.learners.tree import PrunedTree
from lego_core.classifiers.space import Space
from lego_core.classifiers.training import TrainingSet
from lego_core.errors import LegoError


class MLkNN(MultiLabelMethod):
    """Scores a label by its posterior, given how many of the nearest training rows have it."""

    def __init__(self, n_neighbors: int = 10, *, smoothing: float = 1.0) -> None:
        self.n_neighbors = n_neighbors
        self.smoothing = smoothing

    def _fit(self, training: TrainingSet) -> None:
        if not isinstance(self.n_neighbors, Integral) or self.n_neighbors < 1:
            raise LegoError(f"n_neighbors must be a whole number from 1 up, not {self.n_neighbors!r}.")
        if not isinstance(self.smoothing, Real) or not 0 < self.smoothing < np.inf:
            raise LegoError(f"The smoothing must be a number above 0, not {self.smoothing!r}.")
        matrix = self._encode(training, scaled=True, keep_rows=True).matrix
        labels = training.labels
        self.labels_: np.ndarray = labels
        self.n_neighbors_: int = min(int(self.n_neighbors), len(labels) - 1)

        tallies = np.zeros((2, labels.shape[1], self.n_neighbors_ + 1))  # rows by value, label and count
        for part, space in self._spaces(matrix):
            distances = space.distances()
            np.fill_diagonal(distances[:, part], np.inf)
            np.add.at(tallies, (labels[part], np.arange(labels.shape[1]), self._counts(distances)), 1)
        totals = tallies.sum(axis=2, keepdims=True)
        likelihoods = (self.smoothing + tallies) / (self.smoothing * tallies.shape[2] + totals)
        joint = (self.smoothing + totals) * likelihoods
        # Smoothing alone could otherwise predict a label that no row has.
        self.posteriors_: np.ndarray = np.where(
            totals.all(axis=0), joint[1] / joint.sum(axis=0), totals[1] > 0
        )

    def _counts(self, distances: np.ndarray) -> np.ndarray:
        """How many of each row's neighbours have each label. Of equally near rows, the earlier count."""
        distances = distances.round(9)  # so that rounding error does not break the ties
        furthest = np.partition(distances, self.n_neighbors_ - 1, axis=1)[:, [self.n_neighbors_ - 1]]
        nearer, tied = distances < furthest, distances == furthest
        places_left = self.n_neighbors_ - nearer.sum(axis=1, keepdims=True)
        neighbours = nearer | (tied & (tied.cumsum(axis=1, dtype=np.int32) <= places_left))
        return sparse.csr_array(neighbours, dtype=np.int32) @ self.labels_

    def _classify(self, space: Space) -> Answer:
        scores = self.posteriors_[np.arange(len(self.posteriors_)), self._counts(space.distances())]
        return scores > 0.5, scores, 1


class MLC45(MultiLabelMethod):
    """One tree whose impurity is the sum of the labels' entropies, pruned as C4.5 is."""

    def __init__(self, *, random_state: Any = 0) -> None:
        self.random_state = random_state

    def _fit(self, training: TrainingSet) -> None:
        matrix = self._encode(training, scaled=True, keep_rows=False).matrix
        self.tree_ = PrunedTree(matrix, training.labels, seed_of(self.random_state))
        self.always_ = training.labels.all(axis=0)

    def _classify(self, space: Space) -> Answer:
        first_class = self.tree_.leaf_shares(space.matrix)[:, :, 0]  # "no", unless a label is always there
        scores = np.where(self.always_, 1.0, 1.0 - first_class)
        return scores > 0.5, scores, 1
