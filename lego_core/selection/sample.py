"""The thesis's default selector."""

import numpy as np

from lego_core.selection import SelectorEntry

RANDOM = SelectorEntry(
    "Random",
    "A seeded sample of the descriptions, as in the thesis.",
    "Every description that the search kept is as likely to be picked, whatever its quality.",
    lambda shortlist, size: np.random.default_rng(shortlist.seed).choice(
        shortlist.count, size, replace=False
    ),
    seconds_per_cell=0,
)
