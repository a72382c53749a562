"""Label powerset: one multi-class problem."""

import warnings
from typing import Any

import numpy as np

from lego_core.arrays.bits import distinct_label_sets
from lego_core.classifiers.base import RawPrediction, Reduction
from lego_core.classifiers.kernels import KernelCache, Subproblem
from lego_core.classifiers.learners.base import Learner, Submodel
from lego_core.classifiers.registry import MethodEntry
from lego_core.classifiers.training import TrainingSet


class LabelPowerset(Reduction):
    """Make each label set seen in training one class. No other set is ever predicted.

    Parameters
    ----------
    learner, n_jobs, random_state
        As for `BinaryRelevance`.

    Attributes
    ----------
    label_sets_ : ndarray of shape (classes, labels)
        The label set of each class.

    References
    ----------
    Duivesteijn, W. (2013). Exceptional Model Mining, chapter 9.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> model = lego.LabelPowerset("tree").fit(data.X, data.Y)
    >>> len(model.label_sets_) == len(data.Y.drop_duplicates())
    True
    """

    saved_as = "lp"
    saved_state = (*Reduction.saved_state, "label_sets_", "model_")

    def label_set_weights(self, X: Any) -> np.ndarray:
        """The weight of each of `label_sets_`: shape (rows, classes), each row summing to 1."""
        cache = KernelCache(self.encoder_.transform(self._matched(X)), self.reference_)
        return self.model_.predict_with_scores(Subproblem(cache))[1][:, : len(self.label_sets_)]

    def _fit_models(self, training: TrainingSet, learner: Learner) -> None:
        [self.label_sets_], [self.model_] = fit_powersets(training, learner, [slice(None)], self.n_jobs)

    def _classify(self, cache: KernelCache) -> RawPrediction:
        return *predict_powerset(self.model_, self.label_sets_, cache), 1


def fit_powersets(
    training: TrainingSet, learner: Learner, subsets: Any, n_jobs: int | None
) -> tuple[list[np.ndarray], list[Submodel]]:
    """For each subset of the labels, the label sets that occur and the model that chooses among them."""
    cache = training.prepare(learner)
    found = [distinct_label_sets(training.labels[:, subset]) for subset in subsets]
    problems = [lambda classes=classes: (Subproblem(cache), classes) for _, classes, _ in found]
    with warnings.catch_warnings():
        # With nearly a class per row, scikit-learn suspects a regression problem.
        warnings.filterwarnings("ignore", "The number of unique classes", UserWarning)
        return [sets for sets, _, _ in found], training.fit_models(learner, cache, problems, n_jobs)


def predict_powerset(
    model: Submodel, label_sets: np.ndarray, cache: KernelCache
) -> tuple[np.ndarray, np.ndarray]:
    classes, weights = model.predict_with_scores(Subproblem(cache))
    labels = label_sets[classes]
    return labels, (labels + weights[:, : len(label_sets)] @ label_sets) / 2


LP = MethodEntry(
    "Label powerset",
    "LP",
    "Each label set seen in training is one class.",
    "One model chooses among the label sets of the training rows. It keeps their dependencies whole, but "
    "cannot predict a new set, and learns a rare set from few rows.",
    "thesis",
    LabelPowerset,
    lambda shape, learner: {
        "powerset": shape.binary_seconds(learner) * learner.powerset_factor(shape, shape.label_sets)
    },
)
