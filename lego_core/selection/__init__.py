"""Selectors, which pick the mined descriptions that become attributes, and the attribute sets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lego_core.entries import Entries, check_choice

if TYPE_CHECKING:
    import numpy as np

    from lego_core.selection.shortlist import Covers, Shortlist

DEFAULT_SELECTOR = "random"
DEFAULT_ATTRIBUTES = "L"


@dataclass(frozen=True)
class SelectorEntry:
    title: str
    help: str
    explanation: str
    pick: Callable[[Shortlist, int], np.ndarray]  # the positions of so many of its descriptions
    seconds_per_cell: float = 3e-9

    def seconds(self, rows: float, candidates: float) -> float:
        return self.seconds_per_cell * rows * candidates


SELECTORS: Entries[SelectorEntry] = Entries(
    "selector",
    "lego_core.selection",
    {
        "random": "sample.RANDOM",
        "diverse": "diverse.DIVERSE",
        "chi2-br": "relevance.CHI2_BR",
        "chi2-lp": "relevance.CHI2_LP",
        "chi2-mc": "relevance.CHI2_MC",
        "gain-br": "relevance.GAIN_BR",
        "gain-lp": "relevance.GAIN_LP",
        "gain-mc": "relevance.GAIN_MC",
    },
)

_WORDING = {
    "O": ("Original", "the original attributes"),
    "S": ("Descriptions", "the descriptions alone"),
    "L": ("Both", "attributes and descriptions together"),
}
ATTRIBUTE_SETS = {key: title for key, (title, _) in _WORDING.items()}
ATTRIBUTE_SET_MEANINGS = {key: meaning for key, (_, meaning) in _WORDING.items()}


def attribute_set_title(key: str) -> str:
    """As in "Both (L)"."""
    check_choice("attribute set", key, _WORDING)
    return f"{_WORDING[key][0]} ({key})"


def attribute_set_phrase(key: str) -> str:
    """As in "the descriptions alone (S)"."""
    check_choice("attribute set", key, _WORDING)
    return f"{_WORDING[key][1]} ({key})"


def select(
    selectors: Sequence[str], covers: Covers, count: int, Y: np.ndarray, size: int, seed: int | None = 0
) -> dict[str, np.ndarray]:
    """For each selector, the sorted positions of `size` out of `count` descriptions, or all if fewer."""
    from lego_core.selection.shortlist import Shortlist  # here, so that the keys need no NumPy

    shortlist = Shortlist(covers, count, Y, seed)
    return {name: shortlist.picked_by(SELECTORS[name].pick, size) for name in selectors}
