"""What the methods ask of a base learner and of the models that it makes."""

from abc import ABC, abstractmethod

import numpy as np

from lego_core.classifiers.space import Sample


class Model(ABC):
    """A fitted sub-problem whose classes are 0, 1, …"""

    @abstractmethod
    def judge(self, sample: Sample) -> tuple[np.ndarray, np.ndarray]:
        """Each row's class, and a weight for each class: shape (rows, classes), rows summing to 1."""

    def predict(self, sample: Sample) -> np.ndarray:
        return self.judge(sample)[0]


class Constant(Model):
    """The answer to a sub-problem with one class."""

    def __init__(self, answer: int) -> None:
        self.answer = answer

    def judge(self, sample: Sample) -> tuple[np.ndarray, np.ndarray]:
        classes = np.full(len(sample), self.answer)
        return classes, np.eye(2)[classes]


class Learner(ABC):
    scaled = True  # whether it wants numeric attributes scaled to [0, 1]
    uses_distances = False  # whether its models need the training rows to predict
    thread_safe = True  # whether fits that run at the same time give the same models

    def fit(self, sample: Sample, classes: np.ndarray) -> Model:
        """`classes` holds either one value, or each of 0, 1, … up to its largest."""
        if classes.min() == classes.max():
            return Constant(int(classes[0]))
        return self._fit(sample, classes.astype(np.intp))

    @abstractmethod
    def _fit(self, sample: Sample, classes: np.ndarray) -> Model: ...

    def gammas(self, sample: Sample) -> list[float]:
        """The widths of the RBF kernels that fitting this sample will ask for."""
        return []

    def working_bytes(self, sample: Sample) -> int:
        """Roughly the memory that one fit needs, which limits how many run at once."""
        return 3 * 8 * len(sample) * sample.width
