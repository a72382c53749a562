"""Algorithms adapted to several labels, which need no base learner."""

from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from lego_core.classifiers.base import MultiLabelMethod, RawPrediction, seed_of
from lego_core.classifiers.kernels import KernelCache
from lego_core.classifiers.learners.tree import TREE, PrunedTree
from lego_core.classifiers.registry import MethodEntry
from lego_core.classifiers.training import TrainingSet
from lego_core.errors import LegoError
from lego_core.validation import check_count


class MLkNN(MultiLabelMethod):
    """Score a label by its posterior, given how many of the nearest training rows have it.

    Parameters
    ----------
    n_neighbors : int, default=10
        How many rows count as near.
    smoothing : float, default=1.0
        Imagined rows that are added to each count.

    References
    ----------
    Madjarov, G., Gjorgjevikj, D. and Džeroski, S. (2011). Two stage architecture for multi-label learning.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> lego.MLkNN().fit(data.X, data.Y).predict_proba(data.X[:3]).shape
    (3, 8)
    """

    saved_as = "mlknn"
    saved_state = (*MultiLabelMethod.saved_state, "labels_", "n_neighbors_", "posteriors_")

    def __init__(self, n_neighbors: int = 10, *, smoothing: float = 1.0) -> None:
        self.n_neighbors = n_neighbors
        self.smoothing = smoothing

    def _fit(self, training: TrainingSet) -> None:
        check_count("n_neighbors", self.n_neighbors)
        if not isinstance(self.smoothing, Real) or not 0 < self.smoothing < np.inf:
            raise LegoError(f"The smoothing must be a number above 0, not {self.smoothing!r}.")
        matrix = self._encode(training, scaled=True, keep_rows=True).matrix
        labels = training.labels
        self.labels_: np.ndarray = labels
        self.n_neighbors_: int = min(int(self.n_neighbors), len(labels) - 1)

        tallies = np.zeros((2, labels.shape[1], self.n_neighbors_ + 1))  # rows by value, label and count
        for part, cache in self._batches(matrix):
            distances = cache.distances()
            np.fill_diagonal(distances[:, part], np.inf)
            np.add.at(tallies, (labels[part], np.arange(labels.shape[1]), self._counts(distances)), 1)
            training.report(min(part.stop / len(labels), 1))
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

    def _classify(self, cache: KernelCache) -> RawPrediction:
        scores = self.posteriors_[np.arange(len(self.posteriors_)), self._counts(cache.distances())]
        return scores > 0.5, scores, 1


class MLC45(MultiLabelMethod):
    """Grow one tree whose impurity is the sum of the labels' entropies, and prune it as C4.5 does.

    Parameters
    ----------
    random_state : int, default=0
        Seeds whatever is random.

    References
    ----------
    Madjarov, G., Gjorgjevikj, D. and Džeroski, S. (2011). Two stage architecture for multi-label learning.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> lego.MLC45().fit(data.X, data.Y).predict(data.X[:3]).shape
    (3, 8)
    """

    saved_as = "mlc45"
    saved_state = (*MultiLabelMethod.saved_state, "tree_", "always_")

    def __init__(self, *, random_state: Any = 0) -> None:
        self.random_state = random_state

    def _fit(self, training: TrainingSet) -> None:
        matrix = self._encode(training, scaled=True, keep_rows=False).matrix
        self.tree_ = PrunedTree(matrix, training.labels, seed_of(self.random_state))
        self.always_ = training.labels.all(axis=0)

    def _classify(self, cache: KernelCache) -> RawPrediction:
        first_class = self.tree_.leaf_shares(cache.matrix)[:, :, 0]  # "no", unless a label is always there
        scores = np.where(self.always_, 1.0, 1.0 - first_class)
        return scores > 0.5, scores, 1


ML_KNN = MethodEntry(
    "Multi-label nearest neighbours",
    "ML-kNN",
    "Judges each label by how many of the ten nearest rows have it.",
    "The training rows show how likely each such count is with and without the label, and Bayes' rule turns "
    "a new row's count into a probability.",
    "two-stage",
    MLkNN,
    lambda shape, learner: {"neighbours": 0.01 + shape.rows**2 * (1.5e-8 + 1.5e-10 * shape.width)},
)
ML_C45 = MethodEntry(
    "Multi-label tree",
    "ML-C4.5",
    "One pruned decision tree for all labels.",
    "Splits lower the sum of the labels' entropies. A leaf predicts the labels that most of its rows have.",
    "two-stage",
    MLC45,
    lambda shape, learner: {"multi-label tree": shape.binary_seconds(TREE) * shape.labels / 2},
)
