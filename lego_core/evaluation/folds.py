"""Which rows train and which test."""

from typing import Any

import numpy as np

from lego_core.errors import LegoError

SPLITS = {
    "stratified": "Stratified folds",
    "random": "Random folds",
    "given": "The dataset's own train/test split",
}


def make_folds(
    Y: Any, split: str = "stratified", folds: int = 10, seed: int = 0, test_rows: np.ndarray | None = None
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Ascending (training rows, test rows) for each fold. scikit-learn takes the list as `cv`.

    The split "given" is one fold, which tests on the mask `test_rows`.
    """
    labels = np.asarray(Y, dtype=bool)
    if split not in SPLITS:
        raise LegoError(f"There is no split {split!r}. Choose {', '.join(SPLITS)}.")
    if split == "given":
        if test_rows is None or test_rows.all() or not test_rows.any():
            raise LegoError("This dataset has no train/test split of its own. Choose folds instead.")
        return [(np.flatnonzero(~test_rows), np.flatnonzero(test_rows))]
    if not 2 <= folds <= len(labels):
        raise LegoError(f"The folds must number from 2 to the dataset's {len(labels):,} rows, not {folds}.")
    rng = np.random.default_rng(seed)
    fold_of = rng.permutation(len(labels)) % folds if split == "random" else _stratify(labels, folds, rng)
    return [(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(folds)]


def _stratify(labels: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Iterative stratification: deal out the rows of the label with the fewest left, and repeat."""
    # Equal label sets stand together, so that dealing one label also spreads those that come with it.
    order = rng.permutation(len(labels))
    rare_first = labels[:, np.argsort(labels.sum(0), kind="stable")][order]
    order = order[np.lexsort(np.packbits(rare_first, axis=1).T[::-1])]
    # A last column stands for "no label", so that those rows are spread too.
    columns = np.asfortranarray(np.column_stack([labels, ~labels.any(1)])[order])

    fold_of = np.full(len(labels), -1)
    left = columns.sum(0)
    held = np.zeros((folds, columns.shape[1]), dtype=np.int64)
    sizes = np.zeros(folds, dtype=np.int64)
    while left.any():
        label = np.where(left > 0, left, len(labels) + 1).argmin()
        rows = np.flatnonzero(columns[:, label] & (fold_of < 0))
        fold_of[rows] = _deal(len(rows), held[:, label], sizes, rng)
        row, column = np.nonzero(columns[rows])
        np.add.at(held, (fold_of[rows[row]], column), 1)
        left -= np.bincount(column, minlength=len(left))
        sizes += np.bincount(fold_of[rows], minlength=folds)
    return fold_of[np.argsort(order)]


def _deal(rows: int, held: np.ndarray, sizes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each row in turn goes to the fold with the fewest of the label, then the fewest rows, then by lot.

    A fold's next turns are known in advance, so one sort of all turns replaces a loop over the rows.
    """
    room = np.maximum((rows + held.sum()) // len(held) + 1 - held, 0)
    fold = np.repeat(np.arange(len(held)), room)
    turn = np.arange(len(fold)) - np.repeat(np.cumsum(room) - room, room)
    return fold[np.lexsort((rng.random(len(fold)), sizes[fold] + turn, held[fold] + turn))[:rows]]
