"""Which rows train and which test."""

from typing import Any

import numpy as np

from lego_core.data.frames import group_numbers
from lego_core.entries import check_choice
from lego_core.errors import LegoError
from lego_core.evaluation.scored import label_matrix

SPLITS = {
    "stratified": "Stratified folds",
    "random": "Random folds",
    "given": "The dataset's own train/test split",
}


def make_folds(
    Y: Any,
    split: str = "stratified",
    folds: int = 10,
    seed: int = 0,
    test_rows: np.ndarray | None = None,
    *,
    groups: Any = None,
    repeats: int = 1,
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Divide the rows into folds for cross-validation.

    Parameters
    ----------
    Y : DataFrame, array or sparse matrix of shape (rows, labels)
        Zeros and ones.
    split : {"stratified", "random", "given"}
        Spread each label evenly over the folds, shuffle the rows, or test once on `test_rows`.
    folds : int
        The number of folds in one repeat.
    seed : int
        The same seed gives the same folds.
    test_rows : bool array of shape (rows,), optional
        The test part of the split "given".
    groups : array of shape (rows,), optional
        Rows with the same value stay in one fold. A row without a value is a group of its own.
    repeats : int
        How often to divide the rows, each time anew.

    Returns
    -------
    list of (array, array)
        The ascending training rows and test rows of each fold, repeat by repeat. scikit-learn takes
        the list as `cv`.

    Examples
    --------
    >>> Y = [[1, 0], [0, 1], [1, 0], [0, 1]]
    >>> sorted(test.tolist() for _, test in make_folds(Y, folds=2, groups=["ann", "ann", "bo", "bo"]))
    [[0, 1], [2, 3]]
    """
    labels = label_matrix(Y)
    check_choice("split", split, SPLITS)
    group_of = None if groups is None else group_numbers(groups, len(labels))
    if split == "given":
        return [_given_split(test_rows, group_of)]
    units, noun = (len(labels), "rows") if group_of is None else (group_of.max() + 1, "groups")
    if not 2 <= folds <= units:
        raise LegoError(f"The folds must number from 2 to the dataset's {units:,} {noun}, not {folds}.")
    if repeats < 1:
        raise LegoError(f"The folds must be made at least once, not {repeats} times.")
    rng, pairs = np.random.default_rng(seed), []
    for _ in range(repeats):
        if group_of is not None:
            fold_of = _deal_groups(labels if split == "stratified" else labels[:, :0], group_of, folds, rng)
        elif split == "random":
            fold_of = rng.permutation(len(labels)) % folds
        else:
            fold_of = _stratify(labels, folds, rng)
        pairs += [(np.flatnonzero(fold_of != k), np.flatnonzero(fold_of == k)) for k in range(folds)]
    return pairs


def _given_split(test_rows: np.ndarray | None, group_of: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    if test_rows is None or test_rows.all() or not test_rows.any():
        raise LegoError("This dataset has no train/test split of its own. Choose folds instead.")
    if group_of is not None and (shared := len(np.intersect1d(group_of[test_rows], group_of[~test_rows]))):
        raise LegoError(
            f"Its own split has {shared:,} of the groups on both sides, which would flatter every "
            "classifier. Choose folds instead: they keep each group together."
        )
    return np.flatnonzero(~test_rows), np.flatnonzero(test_rows)


def _deal_groups(
    labels: np.ndarray, group_of: np.ndarray, folds: int, rng: np.random.Generator
) -> np.ndarray:
    """Each group goes to the fold that has the least of what it brings: its rows, and each of its labels."""
    columns = (np.ones(len(labels)), *labels.T)
    counts = np.array([np.bincount(group_of, column) for column in columns], float).T.copy()
    # Scaled as in a χ² statistic, and so that the rows weigh as much as all labels together.
    counts[:, 0] *= max(labels.shape[1], 1)
    counts /= np.sqrt(np.maximum(counts.sum(0), 1))
    # Those that are hardest to balance go first; the lot varies the order, so that repeats differ.
    order = np.argsort(-np.linalg.norm(counts, axis=1) * rng.uniform(0.5, 1, len(counts)))
    held, fold_of = np.zeros((folds, counts.shape[1])), np.empty(len(counts), np.intp)
    for group in order:
        fold_of[group] = fold = (held @ counts[group]).argmin()
        held[fold] += counts[group]
    return fold_of[group_of]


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
