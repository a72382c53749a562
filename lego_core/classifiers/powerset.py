"""Label powerset: one multi-class problem."""

import warnings

import numpy as np

from lego_core.classifiers.base import Answer, Reduction
from lego_core.classifiers.learners.base import Learner
from lego_core.classifiers.space import Sample, Space
from lego_core.classifiers.training import TrainingSet, fit_models


class LabelPowerset(Reduction):
    """One class for each label set seen in training. It never predicts any other set."""

    def _fit_models(self, training: TrainingSet, learner: Learner) -> None:
        space = training.prepare(learner)
        self.label_sets_, classes = np.unique(training.labels, axis=0, return_inverse=True)
        with warnings.catch_warnings():
            # With nearly a class per row, scikit-learn suspects a regression problem.
            warnings.filterwarnings("ignore", "The number of unique classes", UserWarning)
            [self.model_] = fit_models(
                learner, space, [lambda: (Sample(space), classes.ravel())], self.n_jobs
            )

    def _classify(self, space: Space) -> Answer:
        classes, weights = self.model_.judge(Sample(space))
        labels = self.label_sets_[classes]
        support = weights[:, : len(self.label_sets_)] @ self.label_sets_
        return labels, (labels + support) / 2, 1
