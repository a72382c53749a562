"""Methods with one model for each label."""

from functools import partial
from typing import Any

import numpy as np

from lego_core.classifiers.base import Answer, Reduction, judge_labels
from lego_core.classifiers.learners.base import Learner
from lego_core.classifiers.registry import DEFAULT_LEARNER
from lego_core.classifiers.space import Sample, Space
from lego_core.classifiers.training import TrainingSet, fit_models
from lego_core.errors import LegoError


class BinaryRelevance(Reduction):
    """One model for each label. `learner` is a name from `LEARNERS`, or any scikit-learn classifier."""

    def _fit_models(self, training: TrainingSet, learner: Learner) -> None:
        self.models_ = self._label_models(training, learner)

    def _classify(self, space: Space) -> Answer:
        return *judge_labels(self.models_, space), len(self.models_)


class ClassifierChain(Reduction):
    """Each label's model also sees the labels before it: true ones in training, predicted ones afterwards.

    `order` lists every label once, by name or position. Outputs are in column order whatever it is.
    """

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
        space, chained = training.prepare(learner, kernels=False), training.labels[:, self.order_]

        def link(place: int) -> tuple[Sample, np.ndarray]:
            return Sample(space, added=chained[:, :place]), chained[:, place]

        links = [partial(link, place) for place in range(len(self.order_))]
        self.models_ = fit_models(learner, space, links, self.n_jobs)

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

    def _classify(self, space: Space) -> Answer:
        labels, scores = np.zeros((2, len(space.matrix), len(self.order_)))
        for place, (label, model) in enumerate(zip(self.order_, self.models_, strict=True)):
            labels[:, label], weights = model.judge(Sample(space, added=labels[:, self.order_[:place]]))
            scores[:, label] = weights[:, 1]
        return labels, scores, len(self.models_)
