"""From a model's margins to class weights."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, softmax
from scipy.stats import rankdata

TIE = 1e-9  # a margin this small is rounding error, whose sign may change with the batch of rows
FLATTEST, STEEPEST = 0.1, 20.0


def sigmoid_slope(margins: np.ndarray, classes: np.ndarray) -> float:
    """The `a` of P = 1 / (1 + exp(−a × margin)), fitted to Platt's softened targets.

    Those keep it finite for a single positive row. It has no intercept, so P > ½ where the model says yes.
    """
    positives = int(classes.sum())
    targets = np.where(classes, (positives + 1) / (positives + 2), 1 / (len(classes) - positives + 2))

    def gradient(slope: float) -> float:
        return float((expit(slope * margins) - targets) @ margins)

    if gradient(FLATTEST) >= 0:
        return FLATTEST
    return STEEPEST if gradient(STEEPEST) <= 0 else float(brentq(gradient, FLATTEST, STEEPEST, xtol=1e-6))


def sigmoid_weights(margins: np.ndarray, slope: float) -> np.ndarray:
    return expit(np.multiply.outer(margins, [-slope, slope]))


def from_log_odds(margins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Classes and probabilities, from a column of margins for each class, or from one for two classes."""
    if margins.shape[1] == 1:
        return (margins[:, 0] > 0).astype(np.intp), sigmoid_weights(margins[:, 0], 1.0)
    return margins.argmax(axis=1), softmax(margins, axis=1)


def rank_weights(strengths: np.ndarray) -> np.ndarray:
    """For margins or votes of many classes, which have no common scale: each place halves the weight."""
    weights = 0.5 ** rankdata(-strengths, method="min", axis=1)
    return weights / weights.sum(axis=1, keepdims=True)
