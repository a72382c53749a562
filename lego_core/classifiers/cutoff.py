"""Cut-offs: from scores that training rows got without having been seen, to the score that means yes."""

from typing import Any

import numpy as np
from sklearn.base import clone

from lego_core.classifiers.base import MultiLabelMethod, RawPrediction, seed_of
from lego_core.classifiers.cost import CUTOFF_FOLDS
from lego_core.classifiers.kernels import KernelCache
from lego_core.classifiers.training import TrainingSet
from lego_core.errors import LegoError

_EDGE = 1e-9  # keeps a cut-off inside (0, 1), where the scores on either side can be rescaled


def cardinality_cutoff(scores: np.ndarray, labels: np.ndarray) -> float:
    """The cut-off above which the number of scores comes closest to the number of labels that are present."""
    values, counts = np.unique(scores, return_counts=True)
    edges = np.r_[0, values, 1]
    above = scores.size - np.r_[0, counts.cumsum()]
    best = np.abs(above - labels.sum()).argmin()
    return float(np.clip((edges[best] + edges[best + 1]) / 2, _EDGE, 1 - _EDGE))


def f1_cutoff(probabilities: np.ndarray, labels: np.ndarray) -> float:
    """Half of the best micro F1 that any cut-off reaches: the optimum for calibrated probabilities."""
    hits = labels.ravel()[np.argsort(-probabilities, axis=None, kind="stable")].cumsum(dtype=np.int64)
    return float(max((hits / (np.arange(1, len(hits) + 1) + hits[-1])).max(), _EDGE))


def centred(scores: np.ndarray, cutoff: float) -> np.ndarray:
    """Scores from 0 to 1 in the same order, with the cut-off at ½."""
    return np.interp(scores, [0, cutoff, 1], [0, 0.5, 1])


class CardinalityCutoff(MultiLabelMethod):
    """Make any method predict as many labels, on average, as the training rows have.

    The cut-off is found on out-of-fold scores of the training rows, so a row's labels do not depend on the
    other rows that are predicted with it. It has nothing to do with the two-stage methods' threshold.

    Parameters
    ----------
    method : estimator
        One of the package's methods.
    random_state : int, default=0
        Seeds the three folds.

    Attributes
    ----------
    cutoff_ : float
        A label is predicted where the method's score is above it.
    method_ : estimator
        The method, fitted on all rows.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> model = lego.CardinalityCutoff(lego.BinaryRelevance("logistic")).fit(data.X, data.Y)
    >>> bool(abs(model.predict(data.X).mean() - data.Y.to_numpy().mean()) < 0.02)
    True
    """

    saved_as = "cardinality cut-off"
    saved_state = (*MultiLabelMethod.saved_state, "method_", "cutoff_")

    def __init__(self, method: Any, *, random_state: Any = 0) -> None:
        self.method = method
        self.random_state = random_state

    def _fit(self, training: TrainingSet) -> None:
        if not isinstance(self.method, MultiLabelMethod):
            raise LegoError("Pass another estimator to LegoClassifier, with cutoff='cardinality'.")
        folds = training.inner_folds(CUTOFF_FOLDS, seed_of(self.random_state))
        with training.stage(len(folds), len(folds) + 1):
            self.method_ = clone(self.method).fit_shared(training)
        self.encoder_, self.reference_ = self.method_.encoder_, self.method_.reference_
        scores = np.zeros(training.labels.shape)
        for place, (rest, held_out) in enumerate(folds):
            with training.stage(place, len(folds) + 1):
                fitted = clone(self.method).fit_shared(rest)
            scores[held_out] = fitted.decision_function(training.attributes.iloc[held_out])
        self.cutoff_ = cardinality_cutoff(scores, training.labels) if folds else 0.5

    def _classify(self, cache: KernelCache) -> RawPrediction:
        labels, probabilities, queries = self.method_._classify(cache)
        scores = self.method_._scores(labels, probabilities)
        return scores > self.cutoff_, scores, queries

    def _scores(self, labels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        return super()._scores(labels, centred(probabilities, self.cutoff_))
