"""The random forest."""

from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from lego_core.classifiers.cost import all_at_once
from lego_core.classifiers.kernels import Subproblem
from lego_core.classifiers.learners.base import Submodel
from lego_core.classifiers.learners.wrapped import Wrapped
from lego_core.classifiers.registry import LearnerEntry
from lego_core.classifiers.trees import Forest


class ForestModel(Submodel):
    saved_as = "forest model"
    saved_state = ("forest",)

    def __init__(self, trees: list[Any]) -> None:
        """`trees` are like the `tree_` of scikit-learn's classifiers."""
        self.forest = Forest.joined([Forest.of_tree(tree) for tree in trees])

    def predict_with_scores(self, problem: Subproblem) -> tuple[np.ndarray, np.ndarray]:
        shares = self.forest.mean(problem.matrix())
        return shares.argmax(axis=1), shares


def _savable(classifier: Any) -> Submodel | None:
    if type(classifier) not in (RandomForestClassifier, ExtraTreesClassifier, DecisionTreeClassifier):
        return None
    return ForestModel([tree.tree_ for tree in getattr(classifier, "estimators_", [classifier])])


FOREST = LearnerEntry(
    "Random forest",
    "A hundred randomised trees.",
    "scikit-learn's RandomForestClassifier, at its defaults.",
    lambda seed: Wrapped(RandomForestClassifier(), seed, scaled=True),
    lambda shape, rows: 0.08 + 2e-7 * shape.sorting_steps(rows) / np.sqrt(max(shape.width, 1)),
    all_at_once,
    savable=_savable,
)
