"""The grids of the tuned learners, and the inner folds that choose from them."""

import numpy as np

# The untuned setting comes first, and wins a tie.
LINEAR_COSTS = (1.0, 0.1, 0.01)
RBF_COSTS = (1.0, 4.0, 16.0)
GAMMA_FACTORS = (1.0, 8.0, 64.0)  # times 1 / attributes
FOLDS = 3


def inner_folds(classes: np.ndarray, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Stratified (training, held-out) positions; none unless two classes have a row for every fold.

    Dealt out here because StratifiedKFold warns about the one-row classes that label powerset always has.
    """
    if np.count_nonzero(np.bincount(classes) >= FOLDS) < 2:
        return []
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    fold_of = np.empty(len(classes), dtype=np.intp)
    fold_of[shuffled[np.argsort(classes[shuffled], kind="stable")]] = np.arange(len(classes)) % FOLDS
    return [(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(FOLDS)]
