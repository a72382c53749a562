"""Methods with one model for each label."""

from functools import partial
from typing import Any

import numpy as np

from lego_core.classifiers.base import RawPrediction, Reduction, predict_labels
from lego_core.classifiers.kernels import KernelCache, Subproblem, block
from lego_core.classifiers.learners.base import Learner, Submodel
from lego_core.classifiers.registry import DEFAULT_LEARNER, MethodEntry
from lego_core.classifiers.training import LazyProblem, TrainingSet
from lego_core.errors import LegoError


class BinaryRelevance(Reduction):
    """Fit one model for each label.

    Parameters
    ----------
    learner : str or classifier, default="svm-rbf"
        A base learner's key, or any scikit-learn classifier.
    n_jobs : int, default=-1
        Threads; -1 for all cores. The result is the same for any number.
    random_state : int, default=0
        Seeds whatever is random.

    References
    ----------
    Duivesteijn, W. (2013). Exceptional Model Mining, chapter 9.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> lego.BinaryRelevance("logistic").fit(data.X, data.Y).predict(data.X[:3]).shape
    (3, 8)
    """

    saved_as = "br"
    saved_state = (*Reduction.saved_state, "models_")

    def _fit_models(self, training: TrainingSet, learner: Learner) -> None:
        self.models_ = self._label_models(training, learner)

    def _classify(self, cache: KernelCache) -> RawPrediction:
        return *predict_labels(self.models_, cache), len(self.models_)


class ClassifierChain(Reduction):
    """Fit a model for each label that also sees the labels before it.

    Those are the true ones in training, and the predicted ones afterwards.

    Parameters
    ----------
    learner, n_jobs, random_state
        As for `BinaryRelevance`.
    order : list, optional
        Every label once, by name or position. Outputs are in column order whatever it is.

    Attributes
    ----------
    order_ : ndarray of shape (labels,)
        The labels' positions, in the chain's order.

    References
    ----------
    Duivesteijn, W. (2013). Exceptional Model Mining, chapter 9.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> chain = lego.ClassifierChain("logistic", order=data.Y.columns[::-1]).fit(data.X, data.Y)
    >>> chain.order_.tolist()
    [7, 6, 5, 4, 3, 2, 1, 0]
    """

    saved_as = "cc"
    saved_state = (*Reduction.saved_state, "order_", "models_")

    def __init__(
        self,
        learner: Any = DEFAULT_LEARNER,
        *,
        order: Any = None,
        n_jobs: int | None = -1,
        random_state: Any = 0,
    ) -> None:
        super().__init__(learner, n_jobs=n_jobs, random_state=random_state)
        self.order = order

    def _fit_models(self, training: TrainingSet, learner: Learner) -> None:
        self.order_ = self._positions(training.label_names)
        cache = training.prepare(learner, kernels=False)
        links = chain_links(cache, training.labels[:, self.order_])
        self.models_ = training.fit_models(learner, cache, links, self.n_jobs)

    def _positions(self, names: list[str]) -> np.ndarray:
        columns = list(range(len(names)))
        if self.order is None:
            return np.array(columns)
        known: dict[Any, int] = dict(zip([*names, *columns], columns * 2, strict=True))
        positions = [known.get(label, -1) for label in self.order] if np.ndim(self.order) == 1 else []
        if sorted(positions) != columns:
            raise LegoError(
                f"The chain's order must list each of the {len(names)} labels once, "
                "by name or by position from 0."
            )
        return np.array(positions)

    def _classify(self, cache: KernelCache) -> RawPrediction:
        return *predict_chain(self.models_, self.order_, cache), len(self.models_)


def chain_links(cache: KernelCache, chained: np.ndarray, rows: np.ndarray | None = None) -> list[LazyProblem]:
    """The sub-problems of a chain on `rows` (None: all), whose labels are in the chain's order."""

    def link(place: int) -> tuple[Subproblem, np.ndarray]:
        return Subproblem(cache, rows, chained[:, :place]), block(chained, rows, None)[:, place]

    return [partial(link, place) for place in range(chained.shape[1])]


def predict_chain(
    models: list[Submodel], order: np.ndarray, cache: KernelCache
) -> tuple[np.ndarray, np.ndarray]:
    """Label sets and probabilities, both of shape (rows, labels) and in column order."""
    labels, probabilities = np.zeros((2, len(cache.matrix), len(order)))
    for place, (label, model) in enumerate(zip(order, models, strict=True)):
        labels[:, label], weights = model.predict_with_scores(
            Subproblem(cache, added=labels[:, order[:place]])
        )
        probabilities[:, label] = weights[:, 1]
    return labels, probabilities


BR = MethodEntry(
    "Binary relevance",
    "BR",
    "One model for each label, each on its own.",
    "Each label is a yes-or-no problem of its own, so dependencies between the labels play no part.",
    "thesis",
    BinaryRelevance,
    lambda shape, learner: {"labels": shape.labels * shape.binary_seconds(learner)},
)
CC = MethodEntry(
    "Classifier chain",
    "CC",
    "Each label's model also sees the labels before it.",
    "The labels are predicted in column order. Each model learns from the attributes and the true earlier "
    "labels, and is later given the predicted ones.",
    "thesis",
    ClassifierChain,
    lambda shape, learner: {"chain": shape.labels * shape.binary_seconds(learner)},
)
