"""The linear SVM: liblinear's model (squared hinge loss, one class against the rest), tuned or not."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dpotrs
from sklearn.svm import LinearSVC

from lego_core.classifiers.cost import Shape, one_against_rest
from lego_core.classifiers.kernels import LARGEST_SYSTEM, Subproblem
from lego_core.classifiers.learners.base import Learner, Submodel
from lego_core.classifiers.learners.margins import TIE, rank_weights, sigmoid_slope, sigmoid_weights
from lego_core.classifiers.learners.tuning import LINEAR_COSTS, inner_folds
from lego_core.classifiers.registry import LearnerEntry

SPARSE_SHARE = 0.05  # with fewer non-zero cells than this, liblinear's iterations are cheaper
MOST_STEPS = 100


class Hyperplanes(Submodel):
    saved_as = "hyperplanes"
    saved_state = ("weights", "slope")

    def __init__(self, weights: np.ndarray, slope: float) -> None:
        self.weights = weights  # (attributes + 1, classes), or one column for two classes; intercept last
        self.slope = slope

    def predict(self, problem: Subproblem) -> np.ndarray:
        return _winners(_margins(problem.matrix(), self.weights))

    def predict_with_scores(self, problem: Subproblem) -> tuple[np.ndarray, np.ndarray]:
        margins = _margins(problem.matrix(), self.weights)
        binary = margins.shape[1] == 1
        return _winners(margins), sigmoid_weights(margins[:, 0], self.slope) if binary else rank_weights(
            margins
        )


class LinearSvm(Learner):
    def __init__(self, costs: Sequence[float], seed: int) -> None:
        self.costs = costs
        self.seed = seed

    def _fit(self, problem: Subproblem, classes: np.ndarray) -> Submodel:
        matrix = problem.matrix()
        [weights] = _solve(matrix, classes, [self._best_cost(matrix, classes)])
        binary = weights.shape[1] == 1
        return Hyperplanes(
            weights, sigmoid_slope(_margins(matrix, weights)[:, 0], classes) if binary else 1.0
        )

    def _best_cost(self, matrix: np.ndarray, classes: np.ndarray) -> float:
        accuracy = np.zeros(len(self.costs))
        for train, held_out in inner_folds(classes, self.seed) if len(self.costs) > 1 else []:
            present, renumbered = np.unique(classes[train], return_inverse=True)
            unseen = matrix[held_out]
            for place, weights in enumerate(_solve(matrix[train], renumbered, self.costs)):
                accuracy[place] += np.mean(present[_winners(_margins(unseen, weights))] == classes[held_out])
        return self.costs[int(accuracy.argmax())]


def _margins(matrix: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return matrix @ weights[:-1] + weights[-1]


def _winners(margins: np.ndarray) -> np.ndarray:
    if margins.shape[1] == 1:
        return (margins[:, 0] > TIE).astype(np.intp)
    return (margins >= margins.max(axis=1, keepdims=True) - TIE).argmax(axis=1)


def _solve(matrix: np.ndarray, classes: np.ndarray, costs: Sequence[float]) -> list[np.ndarray]:
    """The weights for each cost. The optimum is unique, so either solver finds the same model."""
    is_sparse = matrix.size > 50_000 and np.count_nonzero(matrix) < SPARSE_SHARE * matrix.size
    if is_sparse or min(matrix.shape) > LARGEST_SYSTEM:
        rows = sparse.csr_array(matrix) if is_sparse else matrix
        # The dual solver draws on one random state for all threads, so its results would vary.
        fitted = (LinearSVC(C=cost, dual=False, random_state=0).fit(rows, classes) for cost in costs)
        return [np.vstack([svm.coef_.T, svm.intercept_]) for svm in fitted]

    newton = _Newton(np.hstack([matrix, np.ones((len(matrix), 1))]))
    positives = [1] if classes.max() == 1 else range(classes.max() + 1)
    solutions = np.empty((len(costs), matrix.shape[1] + 1, len(positives)))
    for column, positive in enumerate(positives):
        signs = np.where(classes == positive, 1.0, -1.0)
        weights = np.zeros(matrix.shape[1] + 1)
        for place in np.argsort(costs):  # each solution is a good start for the next larger cost
            weights = solutions[place, :, column] = newton.minimise(signs, costs[place], weights)
    return list(solutions)


class _Newton:
    """Minimises ½|w|² + C Σ max(0, 1 − sign × row·w)² exactly.

    On the rows inside the margin this is ridge regression: solve that until those rows stay the same.
    """

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix = matrix
        self.summed = np.zeros(len(matrix), dtype=bool)  # the rows whose products are in `gram`
        self.gram = np.empty((0, 0))
        self.full_gram: np.ndarray | None = None

    def minimise(self, signs: np.ndarray, cost: float, weights: np.ndarray) -> np.ndarray:
        def objective(weights: np.ndarray, slack: np.ndarray) -> float:
            losses = np.maximum(slack, 0.0)
            return 0.5 * (weights @ weights) + cost * (losses @ losses)

        slack = 1.0 - signs * (self.matrix @ weights)
        for _ in range(MOST_STEPS):
            inside = slack > 0
            target = self._ridge(inside, signs, 0.5 / cost)
            target_slack = 1.0 - signs * (self.matrix @ target)
            if np.abs(target_slack[inside != (target_slack > 0)]).max(initial=0.0) < TIE:
                return target
            before = objective(weights, slack)
            for _ in range(30):
                if objective(target, target_slack) < before:
                    break
                target, target_slack = (weights + target) / 2, (slack + target_slack) / 2
            weights, slack = target, target_slack
        return weights

    def _ridge(self, inside: np.ndarray, signs: np.ndarray, penalty: float) -> np.ndarray:
        count = int(np.count_nonzero(inside))
        if count == 0:
            return np.zeros(self.matrix.shape[1])
        if count < self.matrix.shape[1]:  # fewer rows than attributes: the dual system is the smaller
            rows = self.matrix[inside]
            return _solve_shifted(rows @ rows.T, penalty, signs[inside]) @ rows
        return _solve_shifted(self._gram(inside, count).copy(), penalty, (signs * inside) @ self.matrix)

    def _gram(self, inside: np.ndarray, count: int) -> np.ndarray:
        if count == len(inside):  # where every class of a powerset starts
            if self.full_gram is None:
                self.full_gram = self._products(inside)
            self.gram = self.full_gram.copy()
        elif np.count_nonzero(inside != self.summed) >= count:
            self.gram = self._products(inside)
        else:
            if (entered := inside & ~self.summed).any():
                self.gram += self._products(entered)
            if (left := self.summed & ~inside).any():
                self.gram -= self._products(left)
        self.summed = inside
        return self.gram

    def _products(self, chosen: np.ndarray) -> np.ndarray:
        rows = self.matrix[chosen]
        return rows.T @ rows


def _solve_shifted(symmetric: np.ndarray, shift: float, right_side: np.ndarray) -> np.ndarray:
    symmetric.flat[:: len(symmetric) + 1] += shift
    return dpotrs(np.linalg.cholesky(symmetric.T).T, right_side)[0]


def _seconds(shape: Shape, rows: np.ndarray) -> np.ndarray:
    unknowns = (
        0 if shape.rare_flags > 0.9 * shape.width else np.minimum(rows, min(shape.width, LARGEST_SYSTEM))
    )
    return 5e-4 + 6e-9 * rows * (shape.width + 20) * (1 + unknowns / 150)


LINEAR = LearnerEntry(
    "Linear SVM",
    "A linear support vector machine with C = 1.",
    "liblinear's model: squared hinge loss, and each class against the rest.",
    partial(LinearSvm, [1.0]),
    _seconds,
    one_against_rest,
)
TUNED = LearnerEntry(
    "Linear SVM (tuned)",
    "Picks C for each model by 3-fold accuracy.",
    "The linear SVM, with C chosen from 1, 0.1 and 0.01 on the training rows of each sub-problem.",
    partial(LinearSvm, LINEAR_COSTS),
    lambda shape, rows: 4 * _seconds(shape, rows),
    one_against_rest,
)
