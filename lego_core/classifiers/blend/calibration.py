"""From blended scores to probabilities: one logistic regression over all cells."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from lego_core.classifiers.savable import Savable

_PENALTY = 0.01
# Leave-one-out scores of noise fall where a label is present, which must not be taken for a signal.
_BOUNDS = [(0, None)] * 3 + [(None, None)] * 3


class Calibration(Savable):
    saved_as = "calibration"
    saved_state = ("log_odds", "coefficients")

    def __init__(self, scores: np.ndarray, labels: np.ndarray, frequencies: np.ndarray) -> None:
        """`scores` (rows, labels) come from models that had not seen their rows."""
        self.log_odds = logit(frequencies)
        terms, truth = self._terms(scores).reshape(len(_BOUNDS), -1), labels.ravel()

        def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
            margins, shrunk = coefficients @ terms, _PENALTY * coefficients
            total = np.logaddexp(0, margins).sum() - margins @ truth + shrunk @ coefficients / 2
            return total / len(truth), (terms @ (expit(margins) - truth) + shrunk) / len(truth)

        self.coefficients = minimize(loss, [0, 1, 0, 0, 0, 0], jac=True, bounds=_BOUNDS).x

    def _terms(self, scores: np.ndarray) -> np.ndarray:
        """The score, its logit, its gap to the row's best, the row's sum, the label's frequency, and 1."""
        own = scores, logit(scores.clip(0.005, 0.995)), scores - scores.max(axis=1, keepdims=True)
        surplus = scores.sum(axis=1, keepdims=True) - expit(self.log_odds).sum()
        return np.stack(np.broadcast_arrays(*own, surplus, self.log_odds, 1.0))

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return expit(np.tensordot(self.coefficients, self._terms(scores), 1))
