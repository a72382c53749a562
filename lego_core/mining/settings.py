"""The settings of a search. The defaults are the thesis's."""

from dataclasses import dataclass, fields
from numbers import Integral

from lego_core.errors import LegoError

QUALITIES = {"weed": "Weighted edit distance", "edit": "Edit distance", "shift": "Dependence shift"}
# Whole-number settings and their ranges.
LIMITS = {"width": (1, 200), "depth": (1, 6), "bins": (2, 64), "keep": (1, 100_000)}


@dataclass(frozen=True)
class MiningSettings:
    quality: str = "weed"
    width: int = 10
    depth: int = 2
    min_coverage: float = 0.1
    max_coverage: float = 0.9
    bins: int = 8
    keep: int = 10_000
    optimal: bool = False  # optimal subgroup networks beyond 8 labels too
    diverse: bool = False  # a beam without near-duplicates
    labels: tuple[str, ...] | None = None  # those the networks span; by default the 64 most frequent

    def __post_init__(self) -> None:
        if self.quality not in QUALITIES:
            raise LegoError(f"There is no quality measure {self.quality!r}. Choose {', '.join(QUALITIES)}.")
        for name, (low, high) in LIMITS.items():
            value = getattr(self, name)
            if not isinstance(value, Integral) or not low <= int(value) <= high:
                raise LegoError(f"{name} must be a whole number from {low} to {high:,}, not {value}.")
            object.__setattr__(self, name, int(value))
        if not 0 <= self.min_coverage <= self.max_coverage <= 1:
            raise LegoError("Coverage is a share of the rows: it needs 0 ≤ minimum ≤ maximum ≤ 1.")
        # So that equal settings are written alike, however they were typed.
        object.__setattr__(self, "min_coverage", float(self.min_coverage))
        object.__setattr__(self, "max_coverage", float(self.max_coverage))
        if self.labels is not None:
            object.__setattr__(self, "labels", tuple(self.labels))

    def __str__(self) -> str:
        """The measure, width and depth, and whatever else is not at its default."""
        phrases = {
            "min_coverage": f"coverage from {self.min_coverage * 100:g}%",
            "max_coverage": f"coverage up to {self.max_coverage * 100:g}%",
            "bins": f"{self.bins} bins",
            "keep": f"best {self.keep:,} kept",
            "optimal": "optimal networks",
            "diverse": "diverse beam",
            "labels": f"{len(self.labels or ())} chosen labels",
        }
        changed = [f.name for f in fields(self) if f.name in phrases and getattr(self, f.name) != f.default]
        usual = [QUALITIES[self.quality], f"width {self.width}", f"depth {self.depth}"]
        return ", ".join(usual + [phrases[name] for name in changed])
