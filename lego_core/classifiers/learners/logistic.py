"""Logistic regression."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from lego_core.classifiers.cost import one_against_rest
from lego_core.classifiers.kernels import Subproblem
from lego_core.classifiers.learners.base import Submodel
from lego_core.classifiers.learners.margins import from_log_odds
from lego_core.classifiers.learners.wrapped import Wrapped
from lego_core.classifiers.registry import LearnerEntry


class LogisticModel(Submodel):
    saved_as = "logistic model"
    saved_state = ("coefficients", "intercepts")

    def __init__(self, coefficients: np.ndarray, intercepts: np.ndarray) -> None:
        self.coefficients = coefficients  # (classes, columns), or one row for two classes
        self.intercepts = intercepts

    def predict_with_scores(self, problem: Subproblem) -> tuple[np.ndarray, np.ndarray]:
        return from_log_odds(problem.matrix() @ self.coefficients.T + self.intercepts)


def _savable(classifier: Any) -> Submodel | None:
    if type(classifier) is not LogisticRegression:
        return None
    return LogisticModel(classifier.coef_, classifier.intercept_)


LOGISTIC = LearnerEntry(
    "Logistic regression",
    "A linear model of each probability, with C = 1.",
    "scikit-learn's LogisticRegression, with up to 1,000 iterations.",
    lambda seed: Wrapped(LogisticRegression(max_iter=1000), seed, scaled=True),
    lambda shape, rows: 3e-3 + 2e-8 * rows * (shape.width + 20),
    one_against_rest,
    savable=_savable,
)
