"""The settings of a search."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from lego_core.entries import check_choice
from lego_core.errors import LegoError
from lego_core.mining.qualities import QUALITIES, Quality
from lego_core.text.phrases import counted, joined
from lego_core.validation import validate

# Whole-number settings and their ranges.
LIMITS = {"width": (1, 200), "depth": (1, 6), "bins": (2, 64), "keep": (1, 100_000)}


@dataclass(frozen=True)
class MiningSettings:
    """The settings of a search, checked and written in one way, so that equal settings compare equal.

    Parameters
    ----------
    quality : {"odds", "weed", "edit", "shift"}, default "odds"
        The quality measure. The thesis's is "weed".
    width : int, default 10
        Descriptions refined at each level, from 1 to 200.
    depth : int, default 2
        The most conditions in a description, from 1 to 6.
    min_coverage, max_coverage : float, default 0.1 and 0.9
        The share of the rows that a subgroup may hold.
    bins : int, default 8
        Equally full parts into which a number is cut, from 2 to 64.
    keep : int, default 10,000
        The best descriptions of all levels that are kept.
    optimal : bool, default False
        Learn optimal subgroup networks for 9 to 14 labels too.
    diverse : bool, default False
        Keep near-duplicates out of the beam.
    labels : sequence of str, optional
        The 2 to 64 labels that are studied. By default, the 64 most frequent.
    adjust : "all", "none" or sequence of str, default "all"
        The attributes that may move the labels' frequencies without that counting as a change in a link.
    pairs : sequence of (str, str), optional
        Look for changes in these links alone, with the "odds" measure.

    Examples
    --------
    >>> import lego_core as lego
    >>> print(lego.MiningSettings(depth=3, adjust=["age"]))
    Change in odds ratios, width 10, depth 3, adjusted for age
    """

    quality: str = "odds"
    width: int = 10
    depth: int = 2
    min_coverage: float = 0.1
    max_coverage: float = 0.9
    bins: int = 8
    keep: int = 10_000
    optimal: bool = False
    diverse: bool = False
    labels: tuple[str, ...] | None = None
    adjust: Literal["all", "none"] | tuple[str, ...] = "all"
    pairs: tuple[tuple[str, str], ...] | None = None

    def __post_init__(self) -> None:
        if isinstance(self.adjust, str) and self.adjust not in ("all", "none"):
            object.__setattr__(self, "adjust", (self.adjust,))
        if any(len(pair) != 2 or isinstance(pair, str) for pair in self.pairs or ()):
            raise LegoError("Each pair needs two labels, such as soup and sandwich.")
        validate(self)
        check_choice(QUALITIES.what, self.quality, QUALITIES)
        for name, (low, high) in LIMITS.items():
            if not low <= (value := getattr(self, name)) <= high:
                raise LegoError(f"{name} must be a whole number from {low} to {high:,}, not {value}.")
        if not 0 <= self.min_coverage <= self.max_coverage <= 1:
            raise LegoError("Coverage is a share of the rows: it needs 0 ≤ minimum ≤ maximum ≤ 1.")
        if not isinstance(self.adjust, str):
            object.__setattr__(self, "adjust", tuple(sorted(set(self.adjust))) or "none")
        pairs = sorted({(min(pair), max(pair)) for pair in self.pairs or ()})
        if any(one == other for one, other in pairs):
            raise LegoError("A pair needs two different labels.")
        if pairs and not self.measure.takes_pairs:
            raise LegoError(f"{self.quality} compares whole networks. To search for pairs, choose odds.")
        object.__setattr__(self, "pairs", tuple(pairs) or None)

    @classmethod
    def from_keywords(cls, keywords: dict[str, Any]) -> MiningSettings:
        names = [field.name for field in fields(cls)]
        if unknown := keywords.keys() - names:
            raise LegoError(f"There is no mining setting {min(unknown)!r}. There are: {', '.join(names)}.")
        return cls(**keywords)

    @property
    def measure(self) -> Quality:
        return QUALITIES[self.quality]

    def __str__(self) -> str:
        """The measure, width and depth, and whatever else is not at its default."""
        links = [" – ".join(pair) for pair in self.pairs or ()]
        phrases = {
            "min_coverage": f"coverage from {self.min_coverage * 100:g}%",
            "max_coverage": f"coverage up to {self.max_coverage * 100:g}%",
            "bins": f"{self.bins} bins",
            "keep": f"best {self.keep:,} kept",
            "optimal": "optimal networks",
            "diverse": "diverse beam",
            "labels": f"{len(self.labels or ())} chosen labels",
            "adjust": "not adjusted"
            if self.adjust == "none"
            else f"adjusted for {_few(self.adjust, 'attribute')}",
            "pairs": f"only {_few(links, 'link')}",
        }
        changed = [f.name for f in fields(self) if f.name in phrases and getattr(self, f.name) != f.default]
        usual = [self.measure.title, f"width {self.width}", f"depth {self.depth}"]
        return ", ".join(usual + [phrases[name] for name in changed])


def _few(names: Sequence[str], noun: str) -> str:
    return joined(names) if 0 < len(names) <= 3 else counted(len(names), noun)
