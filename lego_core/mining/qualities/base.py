"""What a quality measure says about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Quality:
    key: str
    title: str
    help: str  # one line, for forms
    definition: str  # a clause, for a report's methods
    scorer: Callable[..., Any]  # from a `Study` and, optionally, a parallel `map` to a `beam.Scorer`
    explain: Callable[..., list[str]]  # from a `Subgroup` to the steps, in Markdown, that give its quality
    network_score: str = "bdeu"
    counts_edits: bool = True  # the search learns every candidate's network, and compares it with the global
    edit_based: bool = False  # the quality is that comparison
    symmetric: bool = False  # a subgroup and its complement are one result
    draws: int = 0  # of the noise test, unless the caller says otherwise
