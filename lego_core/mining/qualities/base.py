"""What a quality measure says about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Quality:
    title: str
    help: str  # one line, for forms
    definition: str  # a clause, for a report's methods
    scorer: Callable[..., Any]  # from a `Study` and, optionally, a parallel `map` to a `beam.Scorer`
    explain: Callable[..., list[str]]  # from a `Subgroup` to the steps, in Markdown, that give its quality
    # CPU seconds of a search, given its settings, cells of attributes, labels, label sets and candidates.
    seconds: Callable[..., float]
    # What the scorer gives beside the quality: the edits to the global network, or each model's evidence,
    # which the noise test takes over and which can be narrowed to some pairs. With None, it is not read.
    details: Literal["edits", "evidence"] | None = None
    network_score: str = "bdeu"
    edit_based: bool = False  # the quality is made of those edits
    symmetric: bool = False  # a subgroup and its complement are one result
    draws: int = 0  # of the noise test, unless the caller says otherwise

    @property
    def takes_pairs(self) -> bool:
        return self.details == "evidence"
