"""Descriptions as attributes: what they give a linear model, and what they give a tree."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lego_core.classifiers import SharedSplit
from lego_core.data.catalogue.teaching.dice import Dice
from lego_core.data.dataset import Dataset
from lego_core.estimators import attribute_set, find_descriptions
from lego_core.evaluation.factors import title_of
from lego_core.mining.association import Z_95
from lego_core.mining.description import Description
from lego_core.mining.settings import MiningSettings
from lego_core.selection import ATTRIBUTE_SETS
from lego_core.text.phrases import mid_sentence

COMPARED = ("svm-linear", "tree")
SELECTORS = ("random", "chi2-br")
RANGES = {"heat": (10, 35), "humidity": (30, 100)}
MUGGY = {"heat": 22, "humidity": 62}  # mould thrives above both
TRAINING_ROWS, FRESH_ROWS, FRESH_SEED, MAP_SIDE = 600, 2000, 1000, 50


def greenhouses(seed: int, rows: int) -> Dataset:
    """Two attributes only, so that a map can show all that a model has learned."""
    dice = Dice(seed, rows)
    X = pd.DataFrame({name: dice.between(*limits, 1) for name, limits in RANGES.items()})
    muggy = X.gt(pd.Series(MUGGY)).all(axis=1).to_numpy()
    mould = dice.happens(np.where(muggy, 0.9, 0.1))
    rot = dice.happens(np.where(muggy, 0.88, np.where(mould, 0.8, 0.08)))
    aphids = dice.happens(np.where(muggy, 0.88, 0.15))
    ants = dice.happens(np.where(aphids & ~muggy, 0.85, 0.1))
    Y = pd.DataFrame({"mould": mould, "rot": rot, "aphids": aphids, "ants": ants}).astype(np.int8)
    return Dataset("greenhouses", X, Y, generated=True)


def chosen_descriptions(training: Dataset, selector: str, size: int) -> list[Description]:
    return find_descriptions(training.X, training.Y, MiningSettings(), [selector], size, 0, 1)[selector]


@dataclass(frozen=True, eq=False)
class Fit:
    right: np.ndarray  # for each fresh row, the share of its labels that the model gets right
    mould: pd.DataFrame  # what it predicts, by humidity (index) and heat (columns)

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())


def fit_all(training: Dataset, descriptions: list[Description]) -> dict[tuple[str, str], Fit]:
    """Binary relevance by learner and attribute set, judged on rows that nothing has seen."""
    fresh = greenhouses(FRESH_SEED, FRESH_ROWS)
    heat, humidity = (np.linspace(*limits, MAP_SIDE) for limits in RANGES.values())
    grid = pd.DataFrame({"heat": np.tile(heat, MAP_SIDE), "humidity": humidity.repeat(MAP_SIDE)})
    asked = pd.concat([fresh.X, grid], ignore_index=True)
    fits = {}
    for attributes in ATTRIBUTE_SETS:
        seen, unseen = (attribute_set(X, descriptions, attributes) for X in (training.X, asked))
        split = SharedSplit(seen, training.Y, unseen)
        for learner in COMPARED:
            on_fresh, on_grid = np.split(split.run("br", learner).labels, [FRESH_ROWS])
            mould = pd.DataFrame(on_grid[:, 0].reshape(MAP_SIDE, MAP_SIDE), humidity, heat)
            fits[learner, attributes] = Fit((on_fresh == fresh.Y.to_numpy()).mean(axis=1), mould)
    return fits


def gain(before: Fit, after: Fit) -> float:
    """The change in accuracy, or 0 if its 95% interval over the fresh rows includes 0."""
    changes = after.right - before.right
    margin = Z_95 * changes.std(ddof=1) / np.sqrt(len(changes))
    return float(changes.mean()) if abs(changes.mean()) > margin else 0.0


def finding(fits: dict[tuple[str, str], Fit], attributes: str) -> str:
    if attributes == "O":
        line, tree = (fits[learner, "O"].accuracy for learner in COMPARED)
        return (
            f"The linear model must draw one straight line, and gets **{line:.1%}** of all labels right. "
            f"The tree can cut out a corner, and gets **{tree:.1%}**."
        )
    sentences = []
    for learner in COMPARED:
        before, after = fits[learner, "O"], fits[learner, attributes]
        change = gain(before, after)
        verb = f"{'gains' if change > 0 else 'loses'} {100 * abs(change):.1f} points"
        outcome = verb if change else "stays level"
        title = mid_sentence(title_of("learner", learner))
        sentences.append(f"the {title} **{outcome}** ({before.accuracy:.1%} to {after.accuracy:.1%})")
    reason = {
        "S": "Descriptions alone can only cut where one of them does.",
        "L": "A description is a box: new to a linear model, but a tree can draw its own.",
    }
    return f"Against O, {' and '.join(sentences)}. {reason[attributes]}"
