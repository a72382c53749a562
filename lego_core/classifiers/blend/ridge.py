"""Kernel ridge regression on all labels at once, with its exact leave-one-out predictions."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import cho_solve, cholesky, get_lapack_funcs, solve_triangular

from lego_core.classifiers.kernels import batches, squared_distances

PENALTIES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
# Coefficients (landmarks, labels), and held-out residuals (rows, labels).
type Solution = tuple[np.ndarray, np.ndarray]


def rbf_plus_one(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """The RBF kernel with γ = 1, plus a constant that serves as the intercept."""
    values = squared_distances(these, those)
    np.exp(np.negative(values, out=values), out=values)
    return np.add(values, 1, out=values)


def exact(points: np.ndarray, targets: np.ndarray, groups: np.ndarray) -> Callable[[float], Solution]:
    """The solver for any penalty, with every row as a landmark. Single precision halves its time."""
    points = (points - points.mean(axis=0)).astype(np.float32)  # centred, for less rounding error
    gram, targets = rbf_plus_one(points, points), targets.astype(np.float32)
    invert = get_lapack_funcs("trtri", [gram])

    def solve(penalty: float) -> Solution:
        system = gram.copy().T
        np.fill_diagonal(system, 2 + penalty)
        factor = cholesky(system, lower=True, overwrite_a=True, check_finite=False)
        inverse = invert(factor, lower=True, overwrite_c=True)[0]
        coefficients = inverse.T @ (inverse @ targets)
        return coefficients, _by_group(inverse, coefficients, groups, complement=False)

    return solve


def low_rank(
    points: Callable[[Any], np.ndarray],
    targets: np.ndarray,
    groups: np.ndarray,
    landmarks: np.ndarray,
    checked: np.ndarray,
) -> Callable[[float], Solution]:
    """The solver for any penalty under Nyström's approximation, with residuals for the `checked` rows.

    `points` gives those of some rows, so that there is never a copy of them all.
    """
    anchors = points(landmarks)
    products, moments = np.zeros((len(anchors),) * 2), np.zeros((len(anchors), targets.shape[1]))
    for part in batches(len(targets), max(anchors.shape)):
        values = rbf_plus_one(points(part), anchors)
        products += values.T @ values
        moments += values.T @ targets[part]
    # Landmarks that are equal, or nearly so, would make the system singular.
    products.flat[:: len(anchors) + 1] += 1e-6 + 1e-13 * products.trace()
    among_anchors, of_checked = rbf_plus_one(anchors, anchors), rbf_plus_one(points(checked), anchors)

    def solve(penalty: float) -> Solution:
        factor = cholesky(products + penalty * among_anchors, lower=True, check_finite=False)
        coefficients = cho_solve((factor, True), moments, check_finite=False)
        whitened = solve_triangular(factor, of_checked.T, lower=True, check_finite=False)
        residuals = targets[checked] - of_checked @ coefficients
        return coefficients, _by_group(whitened, residuals, groups[checked], complement=True)

    return solve


def _by_group(factor: np.ndarray, values: np.ndarray, groups: np.ndarray, complement: bool) -> np.ndarray:
    """Divide each group's `values` by its diagonal block of FᵀF, or of I − FᵀF.

    With the system's inverse, or the hat matrix, that gives the residuals of a fit without the group.
    """
    diagonal = np.einsum("ij,ij->j", factor, factor)
    residuals = values / np.maximum(1 - diagonal if complement else diagonal, 1e-9)[:, None]
    shared = np.flatnonzero(np.bincount(groups)[groups] > 1)
    for members in pd.Series(shared).groupby(groups[shared]).indices.values():
        rows = shared[members]
        block = (factor[:, rows].T @ factor[:, rows]).astype(np.float64)
        residuals[rows] = np.linalg.solve(np.eye(len(rows)) - block if complement else block, values[rows])
    return residuals


def best_solution(solver: Callable[[float], Solution], labels: np.ndarray) -> Solution:
    """Walk along the penalties while the held-out error on these rows' `labels` falls."""
    solve = cache(solver)

    def error(place: int) -> float:
        return float(np.square((labels - solve(PENALTIES[place])[1]).clip(0, 1) - labels).mean())

    place = PENALTIES.index(0.3)
    for step in (1, -1):
        while 0 <= place + step < len(PENALTIES) and error(place + step) < error(place):
            place += step
    return solve(PENALTIES[place])
