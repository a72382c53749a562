"""Any scikit-learn classifier as a base learner."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.svm import LinearSVC

from lego_core.classifiers.kernels import Subproblem
from lego_core.classifiers.learners.base import Learner, Submodel
from lego_core.classifiers.learners.margins import rank_weights, sigmoid_slope, sigmoid_weights
from lego_core.classifiers.registry import LEARNERS


class WrappedModel(Submodel):
    def __init__(self, classifier: Any, slope: float) -> None:
        self.classifier = classifier
        self.slope = slope

    def to_save(self) -> Any:
        forms = (entry.savable(self.classifier) for entry in LEARNERS.values())
        return next((form for form in forms if form is not None), self.classifier)

    def predict(self, problem: Subproblem) -> np.ndarray:
        return self.classifier.predict(_own_copy(problem))

    def predict_with_scores(self, problem: Subproblem) -> tuple[np.ndarray, np.ndarray]:
        classes, count = self.predict(problem), len(self.classifier.classes_)
        if hasattr(self.classifier, "predict_proba"):
            return classes, self.classifier.predict_proba(_own_copy(problem))
        if hasattr(self.classifier, "decision_function"):
            margins = self.classifier.decision_function(_own_copy(problem))
            if count == 2:
                return classes, sigmoid_weights(margins, self.slope)
            if margins.shape[1] == count:
                return classes, rank_weights(margins)
        return classes, (classes[:, None] == np.arange(count)).astype(np.float64)


class Wrapped(Learner):
    def __init__(self, classifier: Any, seed: int, scaled: bool) -> None:
        self.classifier = seeded_clone(classifier, seed)
        self.scaled = scaled
        self.thread_safe = not any(map(_shares_random_state, [classifier, *classifier.get_params().values()]))

    def _fit(self, problem: Subproblem, classes: np.ndarray) -> Submodel:
        classifier = clone(self.classifier).fit(_own_copy(problem), classes)
        only_margins = hasattr(classifier, "decision_function") and not hasattr(classifier, "predict_proba")
        if only_margins and classes.max() == 1:
            return WrappedModel(
                classifier, sigmoid_slope(classifier.decision_function(_own_copy(problem)), classes)
            )
        return WrappedModel(classifier, 1.0)


def seeded_clone(estimator: Any, seed: int) -> Any:
    """An unfitted copy, in which every `random_state` that was left at None is `seed`."""
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return clone(estimator).set_params(**dict.fromkeys(unseeded, seed))


def _own_copy(problem: Subproblem) -> np.ndarray:
    """A classifier may write to its input (`copy=False`), and other models share the matrix."""
    matrix = problem.matrix()
    return matrix.copy() if matrix is problem.cache.matrix else matrix


def _shares_random_state(part: Any) -> bool:
    """liblinear, and LibSVM's probabilities, draw on one random state for the whole process."""
    uses_liblinear = isinstance(part, LinearSVC) or getattr(part, "solver", None) == "liblinear"
    return uses_liblinear or getattr(part, "probability", None) is True
