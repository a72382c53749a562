"""Ridge logistic regression by Newton's method, with each row's left-out prediction.

scikit-learn's gives neither the leverages nor the covariance, and takes one penalty for all coefficients.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri
from scipy.special import expit

_BLOCK = 4096  # rows multiplied at a time in single precision; their sum is double
_MAX_STEPS = 50


class LogisticFit(NamedTuple):
    coefficients: np.ndarray
    log_odds: np.ndarray
    root: np.ndarray  # root @ root.T is the coefficients' covariance

    def left_out(self, design: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Each row's log odds, one Newton step towards a fit without that row."""
        whitened = design @ self.root.astype(design.dtype)
        leverage, chance = np.einsum("ij,ij->i", whitened, whitened), expit(self.log_odds)
        return self.log_odds - leverage * (y - chance) / np.maximum(
            1 - leverage * chance * (1 - chance), 0.05
        )


def log_loss(log_odds: np.ndarray, y: np.ndarray) -> float:
    return float((np.log1p(np.exp(-np.abs(log_odds))) + np.maximum(log_odds, 0) - y * log_odds).sum())


def fit_logistic(
    design: np.ndarray, y: np.ndarray, penalties: np.ndarray, start: np.ndarray, tolerance: float
) -> LogisticFit:
    """Minimise the log loss plus half of Σ penalty × coefficient², until a step gains under `tolerance`."""

    def evaluate(coefficients: np.ndarray) -> tuple[np.ndarray, float]:
        log_odds = (design @ coefficients.astype(design.dtype)).astype(float)
        return log_odds, log_loss(log_odds, y) + penalties @ coefficients**2 / 2

    coefficients = start
    log_odds, loss = evaluate(coefficients)
    for _ in range(_MAX_STEPS):
        chance, hessian = expit(log_odds), np.diag(penalties)
        spread = np.sqrt(chance * (1 - chance)).astype(design.dtype)[:, None]
        for first in range(0, len(y), _BLOCK):
            block = design[first : first + _BLOCK] * spread[first : first + _BLOCK]
            hessian += block.T @ block
        root = dtrtri(dpotrf(hessian.T, overwrite_a=True)[0], overwrite_c=True)[0]
        gradient = root.T @ ((y - chance).astype(design.dtype) @ design - penalties * coefficients)
        step, settled = root @ gradient, gradient @ gradient / 2 < tolerance
        for _ in range(_MAX_STEPS):
            log_odds, reached = evaluate(coefficients + step)
            if reached <= loss + tolerance:
                break
            step /= 2
        coefficients, loss = coefficients + step, reached
        if settled:
            break
    return LogisticFit(coefficients, log_odds, root)
