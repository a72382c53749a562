"""The quality measures: how exceptional a subgroup's network is."""

import numpy as np
from scipy.special import entr

from lego_core.networks.kernels import SCALE
from lego_core.networks.learning import NetworkLearner


def size_weight(rows: np.ndarray | float, total: int) -> np.ndarray:
    """The square root of the entropy, in bits, of the split into subgroup and rest."""
    return np.sqrt((entr(rows / total) + entr((total - rows) / total)) / np.log(2))


def shift_terms(learner: NetworkLearner, counts: np.ndarray) -> tuple[float, float, float]:
    """What links gain, in nats, in one subgroup, in the rest, and in all rows."""
    inside, outside = learner.fit(np.stack([counts, learner.counts - counts])).gains / SCALE
    return inside, outside, learner.global_fit.gains[0] / SCALE


def assess(learner: NetworkLearner, measure: str, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The quality and the edits of each subgroup in `counts`, shape (subgroups, label sets)."""
    fits = learner.fit(counts)
    edits = learner.edits(fits)
    if measure == "shift":
        outside = learner.fit(learner.counts - counts)
        return (fits.gains + outside.gains - learner.global_fit.gains) / SCALE, edits
    weight = size_weight(counts.sum(axis=1), len(learner.set_of_row)) if measure == "weed" else 1
    return weight * (edits / learner.pairs), edits
