"""Any scikit-learn classifier as a base learner."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.svm import LinearSVC

from lego_core.classifiers.learners.base import Learner, Model
from lego_core.classifiers.learners.margins import rank_weights, sigmoid_slope, sigmoid_weights
from lego_core.classifiers.space import Sample


class WrappedModel(Model):
    def __init__(self, classifier: Any, slope: float) -> None:
        self.classifier = classifier
        self.slope = slope

    def predict(self, sample: Sample) -> np.ndarray:
        return self.classifier.predict(_own_copy(sample))

    def judge(self, sample: Sample) -> tuple[np.ndarray, np.ndarray]:
        classes, count = self.predict(sample), len(self.classifier.classes_)
        if hasattr(self.classifier, "predict_proba"):
            return classes, self.classifier.predict_proba(_own_copy(sample))
        if hasattr(self.classifier, "decision_function"):
            margins = self.classifier.decision_function(_own_copy(sample))
            if count == 2:
                return classes, sigmoid_weights(margins, self.slope)
            if margins.shape[1] == count:
                return classes, rank_weights(margins)
        return classes, (classes[:, None] == np.arange(count)).astype(np.float64)


class Wrapped(Learner):
    def __init__(self, classifier: Any, seed: int, scaled: bool) -> None:
        unseeded = [
            name
            for name, value in classifier.get_params().items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]
        self.classifier = clone(classifier).set_params(**dict.fromkeys(unseeded, seed))
        self.scaled = scaled
        self.thread_safe = not any(map(_shares_random_state, [classifier, *classifier.get_params().values()]))

    def _fit(self, sample: Sample, classes: np.ndarray) -> Model:
        classifier = clone(self.classifier).fit(_own_copy(sample), classes)
        only_margins = hasattr(classifier, "decision_function") and not hasattr(classifier, "predict_proba")
        if only_margins and classes.max() == 1:
            return WrappedModel(
                classifier, sigmoid_slope(classifier.decision_function(_own_copy(sample)), classes)
            )
        return WrappedModel(classifier, 1.0)


def _own_copy(sample: Sample) -> np.ndarray:
    """A classifier may write to its input (`copy=False`), and other models share the matrix."""
    matrix = sample.matrix()
    return matrix.copy() if matrix is sample.space.matrix else matrix


def _shares_random_state(part: Any) -> bool:
    """liblinear, and LibSVM's probabilities, draw on one random state for the whole process."""
    uses_liblinear = isinstance(part, LinearSVC) or getattr(part, "solver", None) == "liblinear"
    return uses_liblinear or getattr(part, "probability", None) is True
