"""The thesis's default selector."""

import numpy as np

from lego_core.selection import SelectorEntry

RANDOM = SelectorEntry(
    "Random",
    "A seeded sample of the descriptions, as in the thesis.",
    "Every description that the search kept is as likely to be picked, whatever its quality.",
    lambda candidates, size: np.random.default_rng(candidates.seed).choice(
        candidates.count, size, replace=False
    ),
    seconds_per_cell=0,
)
