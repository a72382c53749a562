"""The best descriptions that cover different rows."""

import numpy as np

from lego_core.selection import SelectorEntry
from lego_core.selection.shortlist import Shortlist

_DISCOUNT = 0.5


def _pick(shortlist: Shortlist, size: int) -> np.ndarray:
    words, count = shortlist.words, shortlist.count
    # Small enough for the processor's cache, and with the longer side innermost, where numpy is quick.
    parts = [
        part.T.copy() if len(part) > part.shape[1] else part.T
        for part in np.array_split(words, 1 + words.size // 2**16)
    ]

    def shared_with(pick: np.ndarray) -> np.ndarray:
        counts = (np.bitwise_count(part & pick[:, None]) for part in parts)
        return np.concatenate([each.sum(axis=0, dtype=np.int32) for each in counts])

    sizes = np.maximum(shared_with(~np.zeros_like(words[0])), 1)
    log_weight = np.log(1 - np.arange(count) / count)
    shared = np.zeros(count, np.int64)
    picks = []
    for _ in range(size):
        picks.append(np.argmax((log_weight + np.log(_DISCOUNT) * shared / sizes).round(9)))
        log_weight[picks[-1]] = -np.inf
        shared += shared_with(words[picks[-1]])
    return np.array(picks)


DIVERSE = SelectorEntry(
    "Diverse",
    "The best descriptions, discounting those whose rows are covered already.",
    "Picks are greedy. A description's weight falls with its rank, and halves for each earlier pick that "
    "covers its average row.",
    _pick,
)
