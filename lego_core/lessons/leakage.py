"""What mining outside the fold does to a score, on labels that nothing can predict."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import binom

from lego_core.arrays.statistics import ALPHA
from lego_core.classifiers import SharedSplit
from lego_core.data.catalogue.teaching.dice import Dice
from lego_core.estimators import attribute_set, find_descriptions
from lego_core.evaluation.folds import make_folds
from lego_core.lessons.features import SELECTORS
from lego_core.mining.settings import MiningSettings

INSIDE, OUTSIDE = "Mined inside each fold", "Mined once, on all rows"
TABLES, ATTRIBUTES, LABELS, FOLDS = 3, 20, 3, 5


@dataclass(frozen=True, eq=False)
class Leak:
    accuracy: pd.DataFrame  # cross-validated; by selector (index) and by where the mining was done
    luck: tuple[float, float]  # the accuracies between which guessing lands 95% of the time


def coin_tosses(seed: int, rows: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    dice = Dice(seed, rows)
    X = pd.DataFrame({f"attribute {n}": dice.between(0, 100) for n in range(ATTRIBUTES)})
    return X, pd.DataFrame({f"label {n}": dice.happens(0.5) for n in range(LABELS)}).astype(np.int8)


def measure_leak(rows: int) -> Leak:
    """A linear SVM for each label on attribute set S, averaged over several tables and their folds."""
    settings, scores = (MiningSettings(), SELECTORS, None, 0, 1), []
    for seed in range(TABLES):
        X, Y = coin_tosses(seed, rows)
        leaked = find_descriptions(X, Y, *settings)
        for train, test in make_folds(Y, "random", FOLDS):
            honest = find_descriptions(X.iloc[train], Y.iloc[train], *settings)
            for where, found in ((INSIDE, honest), (OUTSIDE, leaked)):
                for selector, descriptions in found.items():
                    S = attribute_set(X, descriptions, "S")
                    said = SharedSplit(S.iloc[train], Y.iloc[train], S.iloc[test]).run("br", "svm-linear")
                    scores.append((selector, where, (said.labels == Y.to_numpy()[test]).mean()))
    table = pd.DataFrame(scores, columns=["selector", "where", "accuracy"])
    guesses = TABLES * rows * LABELS
    low, high = np.array(binom.interval(1 - ALPHA, guesses, 0.5)) / guesses
    return Leak(table.pivot_table("accuracy", "selector", "where"), (float(low), float(high)))


def finding(leak: Leak, selector: str) -> str:
    inside, outside = leak.accuracy.loc[selector, [INSIDE, OUTSIDE]]
    text = f"The truth is 50%. Mining inside each fold reports {inside:.1%}; on all rows, {outside:.1%}."
    if outside > max(leak.luck[1], inside):
        return (
            f"{text} **The leak flatters by {100 * (outside - 0.5):.1f} points**, because the test rows' "
            "labels helped to choose the descriptions."
        )
    return f"{text} **The leak is too small to see** with this selector and this many rows."
