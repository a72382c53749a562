"""A C4.5-style tree: scikit-learn grows it by entropy, and C4.5's pessimistic estimate prunes it."""

from typing import Any

import numpy as np
from scipy.special import betaincinv
from sklearn.tree import DecisionTreeClassifier

from lego_core.classifiers.cost import all_at_once
from lego_core.classifiers.kernels import Subproblem
from lego_core.classifiers.learners.base import Learner, Submodel
from lego_core.classifiers.registry import LearnerEntry
from lego_core.classifiers.savable import Savable
from lego_core.classifiers.trees import LEAF, check_nodes, descend

SMALLEST_LEAF = 2
CONFIDENCE = 0.25
LEAF_BONUS = 0.1  # errors by which C4.5 lets a leaf be worse than the branch that it replaces


class PrunedTree(Savable):
    """One tree for all columns of `targets`. Its impurity is the sum of their entropies."""

    saved_as = "pruned tree"
    saved_state = ("children", "attributes", "thresholds", "shares")

    def __init__(self, matrix: np.ndarray, targets: np.ndarray, seed: int) -> None:
        grower = DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=SMALLEST_LEAF, random_state=seed
        )
        grown = grower.fit(matrix, targets).tree_
        sizes = grown.n_node_samples[:, None, None]
        counts = np.rint(grown.value * sizes)  # (nodes, targets, classes)
        children = np.column_stack([grown.children_left, grown.children_right])
        children[_unpaid_splits(grown, matrix)] = LEAF
        _prune(children, _pessimistic_errors(counts))

        kept = _reachable(children)
        self.children = np.where(children[kept] == LEAF, LEAF, np.searchsorted(kept, children[kept]))
        self.attributes = grown.feature[kept]
        self.thresholds = grown.threshold[kept]
        # One imagined row with the overall shares orders pure leaves by size, and never overturns a majority.
        self.shares = (counts[kept] + grown.value[0]) / (sizes[kept] + 1)

    def leaf_shares(self, matrix: np.ndarray) -> np.ndarray:
        """Shape (rows, targets, classes)."""
        return self.shares[descend(self, np.zeros(1, np.intp), matrix.astype(np.float32))[:, 0]]

    def after_loading(self) -> None:
        check_nodes(self)


def _unpaid_splits(grown: Any, matrix: np.ndarray) -> np.ndarray:
    """Splits that gain fewer bits than it takes to name their threshold, which C4.5 (release 8) rejects."""
    splits = np.flatnonzero(grown.children_left != LEAF)
    bits = grown.impurity * grown.n_node_samples * grown.n_outputs
    gains = bits[splits] - bits[grown.children_left[splits]] - bits[grown.children_right[splits]]
    used, of_split = np.unique(grown.feature[splits], return_inverse=True)
    values = np.array([len(np.unique(matrix[:, attribute])) for attribute in used], dtype=np.intp)
    thresholds = np.minimum(values[of_split] - 1, grown.n_node_samples[splits] - 2 * SMALLEST_LEAF + 1)
    return splits[gains < np.log2(thresholds) - 1e-9]


def _pessimistic_errors(counts: np.ndarray) -> np.ndarray:
    """For each node as a leaf: rows × the upper confidence limit of its error rate, summed over targets."""
    sizes, right = counts.sum(axis=2), counts.max(axis=2)
    return (sizes * betaincinv(sizes - right + 1, right, 1 - CONFIDENCE)).sum(axis=1)


def _prune(children: np.ndarray, errors: np.ndarray) -> None:
    for node in np.flatnonzero(children[:, 0] != LEAF)[::-1]:  # children come after their parent
        below = errors[children[node, 0]] + errors[children[node, 1]]
        if errors[node] <= below + LEAF_BONUS:
            children[node] = LEAF
        else:
            errors[node] = below


def _reachable(children: np.ndarray) -> np.ndarray:
    reached = np.zeros(len(children), dtype=bool)
    reached[0] = True
    for node in np.flatnonzero(children[:, 0] != LEAF):
        reached[children[node]] = reached[node]
    return np.flatnonzero(reached)


class TreeModel(Submodel):
    saved_as = "tree model"
    saved_state = ("tree",)

    def __init__(self, tree: PrunedTree) -> None:
        self.tree = tree

    def predict_with_scores(self, problem: Subproblem) -> tuple[np.ndarray, np.ndarray]:
        shares = self.tree.leaf_shares(problem.matrix())[:, 0]
        return shares.argmax(axis=1), shares


class Tree(Learner):
    def __init__(self, seed: int) -> None:
        self.seed = seed

    def _fit(self, problem: Subproblem, classes: np.ndarray) -> Submodel:
        return TreeModel(PrunedTree(problem.matrix(), classes, self.seed))


TREE = LearnerEntry(
    "Decision tree",
    "A C4.5-style tree: entropy splits and pessimistic pruning.",
    "Stands in for the thesis's J48: at least 2 rows a leaf, and pruning at a confidence of 0.25.",
    Tree,
    lambda shape, rows: 1e-3 + 4e-9 * shape.sorting_steps(rows),
    all_at_once,
)
