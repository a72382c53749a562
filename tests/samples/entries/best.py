import numpy as np

from lego_core.selection import SelectorEntry

BEST = SelectorEntry("Best first", "The best.", "Rank alone decides.", lambda _, size: np.arange(size), 1.0)
