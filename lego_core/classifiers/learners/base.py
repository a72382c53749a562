"""What the methods ask of a base learner and of the models that it makes."""

from abc import ABC, abstractmethod

import numpy as np

from lego_core.classifiers.kernels import Subproblem
from lego_core.classifiers.savable import Savable


class Submodel(Savable, ABC):
    """A fitted sub-problem whose classes are 0, 1, …"""

    @abstractmethod
    def predict_with_scores(self, problem: Subproblem) -> tuple[np.ndarray, np.ndarray]:
        """Each row's class, and a weight for each class: shape (rows, classes), rows summing to 1."""

    def predict(self, problem: Subproblem) -> np.ndarray:
        return self.predict_with_scores(problem)[0]


class Constant(Submodel):
    """The answer to a sub-problem with one class."""

    saved_as = "constant"
    saved_state = ("answer",)

    def __init__(self, answer: int) -> None:
        self.answer = answer

    def predict_with_scores(self, problem: Subproblem) -> tuple[np.ndarray, np.ndarray]:
        classes = np.full(len(problem), self.answer)
        return classes, np.eye(2)[classes]


class Learner(ABC):
    scaled = True  # whether it wants numeric attributes scaled to [0, 1]
    uses_distances = False  # whether its models need the training rows to predict
    thread_safe = True  # whether fits that run at the same time give the same models

    def fit(self, problem: Subproblem, classes: np.ndarray) -> Submodel:
        """`classes` holds either one value, or each of 0, 1, … up to its largest."""
        if classes.min() == classes.max():
            return Constant(int(classes[0]))
        return self._fit(problem, classes.astype(np.intp))

    @abstractmethod
    def _fit(self, problem: Subproblem, classes: np.ndarray) -> Submodel: ...

    def gammas(self, problem: Subproblem) -> list[float]:
        """The widths of the RBF kernels that fitting this problem will ask for."""
        return []

    def working_bytes(self, problem: Subproblem) -> int:
        """Roughly the memory that one fit needs, which limits how many run at once."""
        return 3 * 8 * len(problem) * problem.width
