"""The attributes as regressors, along which the background model lets every label's frequency move."""

from collections.abc import Iterable

import numpy as np

MAX_COLUMNS = 150
_FEWEST_ROWS, _MOST_CATEGORIES = 3, 100  # for a category to get a column
_MOST_WEIGHT = 5
_QUARTILES = np.arange(4)[:, None] / 4


def expand(codes: np.ndarray, nominal: bool) -> np.ndarray:
    """One ranked attribute as centred columns, shape (columns, rows).

    A number gives its rank and a ramp between each two quartiles, so that neither its scale nor its outliers
    matter. A category gives a 0/1 column, and so does being missing.
    """
    counts = np.bincount(codes, minlength=3)
    levels = np.arange(len(counts))
    if nominal or len(counts) == 3:
        known = 1 + np.argsort(-counts[1:], kind="stable")[len(counts) == 3 : _MOST_CATEGORIES]
        table = levels == known[counts[known] >= _FEWEST_ROWS, None]
    else:
        rank = np.append(0.5, (np.cumsum(counts[1:]) - counts[1:] / 2) / counts[1:].sum())
        table = np.vstack([2 * rank, np.clip(rank - _QUARTILES, 0, 0.25) * 2])
    if counts[0] >= _FEWEST_ROWS:
        table = np.vstack([table, levels == 0])
    return (table - table @ counts[:, None] / len(codes)).astype(np.float32).take(codes, axis=1)


def association(columns: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    """For each column of `residuals`, its largest z with any of one attribute's columns."""
    norms = np.outer(np.linalg.norm(columns, axis=1), np.linalg.norm(residuals, axis=0))
    return (np.abs(columns @ residuals) / (norms + 1e-6)).max(axis=0, initial=0) * np.sqrt(len(residuals))


def regressors(expanded: Iterable[np.ndarray], labels: np.ndarray) -> np.ndarray:
    """The attributes' columns side by side, shape (rows, at most MAX_COLUMNS).

    An attribute is scaled up as far as it goes with some label by more than chance. The ridge then shrinks
    it less, and it is not lost among the rest where many columns give way to their principal components.
    """
    blocks = list(expanded)
    if not (count := sum(map(len, blocks))):
        return np.zeros((len(labels), 0), np.float32)
    centred = (labels - labels.mean(axis=0)).astype(np.float32)
    strongest = np.array([association(block, centred).max() for block in blocks])
    weights = np.clip(strongest / np.sqrt(2 * np.log(count * labels.shape[1])), 1, _MOST_WEIGHT)
    columns = np.concatenate(blocks)
    columns *= np.repeat(weights / weights.max(), list(map(len, blocks)))[:, None]
    del blocks
    if count <= MAX_COLUMNS:
        return columns.T
    # Subspace iteration, from a fixed start: its time grows with the cells, and no faster.
    directions = np.random.default_rng(0).standard_normal((count, MAX_COLUMNS), np.float32)
    for _ in range(2):
        directions = np.linalg.qr(columns @ (columns.T @ directions))[0]
    return columns.T @ directions
