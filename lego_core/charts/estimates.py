"""One side of a row of `Subgroup.links`, as the charts draw and word it."""

import math
from typing import Any, NamedTuple

from lego_core.charts.drawing import Stroke, signed_stroke
from lego_core.charts.style import GREY, as_text
from lego_core.mining.association import APART, NEVER, TOGETHER, TOO_FEW
from lego_core.mining.links import LinkReading
from lego_core.text.phrases import two_digits

SIDES = {"outside": "elsewhere", "inside": "here"}
NO_LINK = Stroke(GREY, 1, "2px,3px")
# Where the counts give a direction but no ratio: the strength to draw it with.
_WITHOUT_RATIO = {TOGETHER: 1.6, APART: -1.6, NEVER: -4.0}


class Estimate(NamedTuple):
    """An odds ratio and its 95% interval, which are NaN where a count is too small to give them."""

    ratio: float
    low: float
    high: float
    direction: str
    both: int  # rows with both labels

    @classmethod
    def of(cls, link: Any, side: str) -> Estimate:
        ratio, low, high = (getattr(link, f"odds_ratio_{side}{end}") for end in ("", "_low", "_high"))
        return cls(ratio, low, high, getattr(link, side), getattr(link, f"both_{side}"))

    @property
    def known(self) -> bool:
        return not math.isnan(self.ratio)

    @property
    def strength(self) -> float:
        """The log odds ratio if the labels clearly go together or avoid each other, else 0."""
        if self.direction not in _WITHOUT_RATIO:
            return 0.0
        return math.log(self.ratio) if self.known else _WITHOUT_RATIO[self.direction]

    @property
    def stroke(self) -> Stroke:
        return signed_stroke(self.strength) if self.strength else NO_LINK

    @property
    def short(self) -> str:
        return f"×{two_digits(self.ratio)}" if self.known else f"both in {self.both:,}"

    def __str__(self) -> str:
        if self.known:
            return f"odds {self.short} ({two_digits(self.low)} to {two_digits(self.high)})"
        count = "" if self.direction == NEVER else f" (both in {self.both:,})"
        return self.direction.removeprefix("are ") + count if self.direction != TOO_FEW else TOO_FEW


def brief(reading: str) -> str:
    """A reading for a key or a narrow column."""
    return {LinkReading.CHANGES: "changed", LinkReading.CRUDE: "differs, but may be explained"}.get(
        LinkReading(reading), reading
    )


def link_note(link: Any) -> str:
    """Hover text: both sides, and what the test says of their difference."""
    sides = [f"{word}: {Estimate.of(link, side)}" for side, word in reversed(SIDES.items())]
    return "<br>".join([*sides, f"<i>{as_text(link.reading)}</i>"])
