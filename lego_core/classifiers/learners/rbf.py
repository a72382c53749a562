"""The RBF SVM: scikit-learn's SVC on kernels that labels, pairs, chain links and grid points share."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from lego_core.classifiers.cost import Shape, one_against_one
from lego_core.classifiers.kernels import (
    Subproblem,
    batches,
    block,
    kernel_fits,
    rbf,
    squared_distances,
)
from lego_core.classifiers.learners.base import Learner, Submodel
from lego_core.classifiers.learners.margins import TIE, rank_weights, sigmoid_slope, sigmoid_weights
from lego_core.classifiers.learners.tuning import GAMMA_FACTORS, RBF_COSTS, inner_folds
from lego_core.classifiers.registry import LearnerEntry
from lego_core.classifiers.savable import Savable

LIBSVM_CACHE_BYTES = 200 * 2**20  # SVC's default


class Expansion(Savable):
    """The numbers of a fitted SVC. Its methods take the kernel between rows and support vectors."""

    saved_as = "support vectors"
    saved_state = ("coefficients", "intercepts", "counts")

    def __init__(self, svm: SVC) -> None:
        self.coefficients = svm.dual_coef_
        self.intercepts = svm.intercept_
        self.counts = svm.n_support_

    @property
    def binary(self) -> bool:
        return len(self.counts) == 2

    def strengths(self, kernel: np.ndarray) -> np.ndarray:
        """A margin for each row when there are two classes, otherwise each class's one-against-one votes."""
        if self.binary:
            return kernel @ self.coefficients[0] + self.intercepts[0]
        return np.vstack([self._votes(kernel[part]) for part in batches(len(kernel), len(self.counts) ** 2)])

    def winners(self, strengths: np.ndarray) -> np.ndarray:
        # As in LibSVM, a tied duel goes to the later class and tied votes to the earlier.
        return (strengths > -TIE).astype(np.intp) if self.binary else strengths.argmax(axis=1)

    def _votes(self, kernel: np.ndarray) -> np.ndarray:
        classes = len(self.counts)
        ends = np.cumsum(self.counts)
        by_vector = np.ascontiguousarray(kernel.T)
        pulls = np.empty((classes, classes - 1, len(kernel)))  # of each class's vectors against each rival
        for own, (start, end) in enumerate(zip(ends - self.counts, ends, strict=True)):
            np.dot(self.coefficients[:, start:end], by_vector[start:end], out=pulls[own])
        votes = np.zeros((classes, len(kernel)), dtype=np.int32)
        duel = 0
        for own in range(classes - 1):
            rivals = classes - 1 - own
            wins = (
                pulls[own, own:] + pulls[own + 1 :, own] > TIE - self.intercepts[duel : duel + rivals, None]
            )
            votes[own] += wins.sum(axis=0, dtype=np.int32)
            votes[own + 1 :] += ~wins
            duel += rivals
        return votes.T


class KernelMachine(Submodel):
    saved_as = "kernel machine"
    saved_state = ("expansion", "gamma", "support", "added", "slope")

    def __init__(
        self, expansion: Expansion, gamma: float, support: np.ndarray, added: np.ndarray | None, slope: float
    ) -> None:
        self.expansion = expansion
        self.gamma = gamma
        self.support = support  # positions among the training rows, which the estimator keeps once
        self.added = added  # the added columns of those rows
        self.slope = slope

    def predict(self, problem: Subproblem) -> np.ndarray:
        return self.expansion.winners(self._strengths(problem))

    def predict_with_scores(self, problem: Subproblem) -> tuple[np.ndarray, np.ndarray]:
        strengths = self._strengths(problem)
        weights = sigmoid_weights(strengths, self.slope) if self.expansion.binary else rank_weights(strengths)
        return self.expansion.winners(strengths), weights

    def _strengths(self, problem: Subproblem) -> np.ndarray:
        if self.added is None:
            return self.expansion.strengths(
                block(problem.cache.kernel(self.gamma), problem.rows, self.support)
            )
        return self.expansion.strengths(rbf(problem.distances(self.support, self.added), self.gamma))


class RbfSvm(Learner):
    """`costs` ascend. `gamma_factors` are multiples of 1 / attributes; None asks for the "scale" rule."""

    uses_distances = True

    def __init__(self, costs: Sequence[float], gamma_factors: Sequence[float] | None, seed: int) -> None:
        self.costs = costs
        self.gamma_factors = gamma_factors
        self.seed = seed

    def gammas(self, problem: Subproblem) -> list[float]:
        if self.gamma_factors is not None:
            return [factor / problem.width for factor in self.gamma_factors]
        variance = problem.variance()
        return [1.0 / (problem.width * variance) if variance > 0 else 1.0]

    def working_bytes(self, problem: Subproblem) -> int:
        # Precomputed: its own distances and kernel, and a fold of that, at 8 bytes a cell.
        kernels = 20 * len(problem) ** 2 if kernel_fits(len(problem)) else LIBSVM_CACHE_BYTES
        return super().working_bytes(problem) + kernels

    def _fit(self, problem: Subproblem, classes: np.ndarray) -> Submodel:
        gammas = self.gammas(problem)
        folds = inner_folds(classes, self.seed) if len(gammas) * len(self.costs) > 1 else []
        fit = self._fit_precomputed if kernel_fits(len(problem)) else self._fit_ordinary
        svm, gamma, margins = fit(problem, classes, gammas, folds)
        added = problem.own_added()
        return KernelMachine(
            Expansion(svm),
            gamma,
            svm.support_ if problem.rows is None else problem.rows[svm.support_],
            None if added is None else added[svm.support_],
            1.0 if margins is None else sigmoid_slope(margins, classes),
        )

    def _fit_precomputed(
        self, problem: Subproblem, classes: np.ndarray, gammas: list[float], folds: list
    ) -> tuple[SVC, float, np.ndarray | None]:
        kernel_of = _kernels(problem)
        accuracy = np.zeros((len(self.costs), len(gammas)))
        for place, gamma in enumerate(gammas if folds else []):
            kernel = kernel_of(gamma)
            for train, held_out in folds:
                accuracy[:, place] += self._accuracies(kernel, classes, train, held_out)
        best_cost, best_gamma = divmod(int(accuracy.argmax()), len(gammas))
        kernel = kernel_of(gammas[best_gamma])
        svm = _svc(self.costs[best_cost]).fit(kernel, classes)
        return svm, gammas[best_gamma], _margins(svm, kernel) if len(svm.classes_) == 2 else None

    def _accuracies(
        self, kernel: np.ndarray, classes: np.ndarray, train: np.ndarray, held_out: np.ndarray
    ) -> list[float]:
        seen, unseen = block(kernel, train, train), block(kernel, held_out, train)
        accuracies = []
        for cost in self.costs:
            svm = _svc(cost).fit(seen, classes[train])
            expansion = Expansion(svm)
            strengths = (
                _margins(svm, unseen) if expansion.binary else expansion.strengths(unseen[:, svm.support_])
            )
            accuracies.append(float(np.mean(svm.classes_[expansion.winners(strengths)] == classes[held_out])))
            if np.abs(svm.dual_coef_).max() < cost:
                break  # no row reached the cost, so the larger costs that follow give this model again
        return accuracies + accuracies[-1:] * (len(self.costs) - len(accuracies))

    def _fit_ordinary(
        self, problem: Subproblem, classes: np.ndarray, gammas: list[float], folds: list
    ) -> tuple[SVC, float, np.ndarray | None]:
        matrix = problem.matrix()
        svm = SVC(C=self.costs[0], gamma=gammas[0], random_state=0)
        if folds:
            grid = {"C": list(self.costs), "gamma": gammas}
            svm = GridSearchCV(svm, grid, cv=folds, error_score="raise").fit(matrix, classes).best_estimator_
        else:
            svm.fit(matrix, classes)
        if len(svm.classes_) > 2:
            return svm, svm.gamma, None
        margins = [
            Expansion(svm).strengths(rbf(squared_distances(matrix[part], svm.support_vectors_), svm.gamma))
            for part in batches(len(matrix), len(svm.support_))
        ]
        return svm, svm.gamma, np.concatenate(margins)


def _svc(cost: float) -> SVC:
    return SVC(C=cost, kernel="precomputed", random_state=0)


def _margins(svm: SVC, kernel: np.ndarray) -> np.ndarray:
    """A two-class SVM's margins, from the kernel against all training rows, which spares picking columns."""
    coefficients = np.zeros(kernel.shape[1])
    coefficients[svm.support_] = svm.dual_coef_[0]
    return kernel @ coefficients + svm.intercept_[0]


def _kernels(problem: Subproblem) -> Callable[[float], np.ndarray]:
    """The kernel among a problem's rows for any γ, from as much shared work as there is."""
    if not kernel_fits(len(problem.cache.matrix)):
        matrix = problem.matrix()
        distances = squared_distances(matrix, matrix)
    elif problem.added is not None:
        distances = problem.distances(problem.rows, problem.own_added())
    else:
        return lambda gamma: block(problem.cache.kernel(gamma), problem.rows, problem.rows)
    return lambda gamma: rbf(distances, gamma)


def _seconds(shape: Shape, rows: np.ndarray) -> np.ndarray:
    return 1e-3 + rows**2 * np.where(kernel_fits(rows), 6e-9, 3e-10 * (shape.width + 30))


RBF = LearnerEntry(
    "RBF SVM",
    "C = 1, with a kernel width that follows the spread of the data.",
    "γ is 1 over the number of columns times the variance of all training cells.",
    partial(RbfSvm, [1.0], None),
    _seconds,
    one_against_one,
    linear_twin="svm-linear",
)
LIBSVM = LearnerEntry(
    "RBF SVM (LibSVM defaults)",
    "C = 1 and γ = 1/attributes, which is often too smooth a kernel.",
    "The thesis's untuned RBF SVM, on attributes that are scaled to lie between 0 and 1.",
    partial(RbfSvm, [1.0], [1.0]),
    _seconds,
    one_against_one,
    linear_twin="svm-linear",
)
TUNED = LearnerEntry(
    "RBF SVM (tuned)",
    "Picks C and γ for each model by 3-fold accuracy.",
    "C is chosen from 1, 4 and 16, and γ from 1, 8 and 64 over the number of columns, on the training rows "
    "of each sub-problem.",
    partial(RbfSvm, RBF_COSTS, GAMMA_FACTORS),
    lambda shape, rows: 12 * _seconds(shape, rows),
    one_against_one,
    linear_twin="svm-linear-tuned",
)
