"""Gradient boosting."""

from functools import cache
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import ThreadpoolController

from lego_core.classifiers.cost import Shape
from lego_core.classifiers.kernels import Subproblem
from lego_core.classifiers.learners.base import Submodel
from lego_core.classifiers.learners.margins import from_log_odds
from lego_core.classifiers.learners.wrapped import Wrapped
from lego_core.classifiers.registry import LearnerEntry
from lego_core.classifiers.trees import LEAF, Forest


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")


class Boosting(Wrapped):
    def __init__(self, seed: int) -> None:
        # Early stopping would split the rows by class, which fails on a class of one row.
        super().__init__(HistGradientBoostingClassifier(early_stopping=False), seed, scaled=True)

    def _fit(self, problem: Subproblem, classes: np.ndarray) -> Submodel:
        with _openmp().limit(limits=1):  # for this thread alone; the sub-problems have a thread each
            return super()._fit(problem, classes)


class BoostedTrees(Submodel):
    saved_as = "boosted trees"
    saved_state = ("forest", "baseline")

    def __init__(self, classifier: HistGradientBoostingClassifier) -> None:
        # scikit-learn has no public way to these trees. Saving checks that they give its scores.
        self.baseline = classifier._baseline_prediction.ravel()
        rounds = classifier._predictors
        self.forest = Forest.joined(
            [self._tree(tree.nodes, column) for trees in rounds for column, tree in enumerate(trees)]
        )

    def _tree(self, nodes: np.ndarray, column: int) -> Forest:
        leaves = np.flatnonzero(nodes["is_leaf"])
        children = np.column_stack([nodes["left"], nodes["right"]]).astype(np.int32)
        children[leaves] = LEAF
        cells = (nodes["value"][leaves], (leaves, np.full(len(leaves), column)))
        values = sparse.coo_array(cells, (len(nodes), len(self.baseline)))
        return Forest([0], children, nodes["feature_idx"], nodes["num_threshold"], values)

    def predict_with_scores(self, problem: Subproblem) -> tuple[np.ndarray, np.ndarray]:
        return from_log_odds(self.baseline + self.forest.total(problem.matrix()))


def _savable(classifier: Any) -> Submodel | None:
    if type(classifier) is not HistGradientBoostingClassifier or classifier.is_categorical_ is not None:
        return None
    return BoostedTrees(classifier)


def _seconds(shape: Shape, rows: np.ndarray) -> np.ndarray:
    leaves = np.minimum(rows / 20, 31)
    return (
        0.03 + leaves * (4e-3 + 2e-4 * shape.numeric + 1e-4 * shape.flags) + 4e-7 * rows * (shape.width + 10)
    )


BOOSTING = LearnerEntry(
    "Gradient boosting",
    "A hundred small trees, each of which corrects those before it.",
    "scikit-learn's HistGradientBoostingClassifier, without early stopping. A leaf needs 20 rows.",
    Boosting,
    _seconds,
    lambda shape, classes: 1 + 0.3 * classes,
    savable=_savable,
)
