"""One side of a row of `Subgroup.links`, as the charts draw and word it."""

import math
from typing import Any, NamedTuple

from lego_core.charts.drawing import Stroke, signed
from lego_core.charts.style import GREY, as_text, times

SIDES = {"outside": "elsewhere", "inside": "here"}
_NEVER = -4.0  # the log odds ratio at which "never together" is drawn


class Estimate(NamedTuple):
    """An odds ratio and its 95% interval, which are NaN where a count is too small to give them."""

    ratio: float
    low: float
    high: float
    never: bool  # no row has both labels, and that is more than chance

    @classmethod
    def of(cls, link: Any, side: str) -> "Estimate":
        ratio, low, high = (getattr(link, f"odds_ratio_{side}{end}") for end in ("", "_low", "_high"))
        return cls(ratio, low, high, bool(link.changed) and getattr(link, f"both_{side}") == 0)

    @property
    def known(self) -> bool:
        return not math.isnan(self.ratio)

    @property
    def strength(self) -> float:
        """The log odds ratio if it is clearly not 0, else 0."""
        if not self.known:
            return _NEVER * self.never
        return 0.0 if self.low <= 1 <= self.high else math.log(self.ratio)

    @property
    def stroke(self) -> Stroke:
        return signed(self.strength) if self.strength else Stroke(GREY, 1, "2px,3px")

    @property
    def short(self) -> str:
        return times(self.ratio) if self.known else "never" if self.never else "too few"

    def __str__(self) -> str:
        if not self.known:
            return "never together" if self.never else "too few cases to tell"
        return f"odds {times(self.ratio)} ({times(self.low)[1:]} to {times(self.high)[1:]})"


def link_note(link: Any) -> str:
    """Hover text: both sides, and what the test says of their difference."""
    sides = [f"{word}: {Estimate.of(link, side)}" for side, word in reversed(SIDES.items())]
    return "<br>".join([*sides, f"<i>{as_text(link.reading)}</i>"])
