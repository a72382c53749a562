"""A subgroup's table of links, in words."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lego_core.arrays.statistics import ALPHA
from lego_core.mining.association import APART, CELLS, TOGETHER, TOO_FEW
from lego_core.mining.noise import Verdict
from lego_core.text.phrases import counted, joined, two_digits

_LINKS_NAMED = 2


def ratio_in_words(link: Any, column: str) -> tuple[str, str]:
    """A ratio in a row of the table, and its 95% interval. Both are empty for want of cases."""
    figures = [getattr(link, column + end) for end in ("", "_low", "_high")]
    ratio, low, high = map(two_digits, figures)
    return ("", "") if np.isnan(figures[0]) else (ratio, f"{low} to {high}")


def _figure(link: Any, side: str, name_it: bool) -> str:
    ratio = getattr(link, f"odds_ratio_{side}")
    if np.isnan(ratio):
        both, only_a, only_b, neither = (getattr(link, f"{cell}_{side}") for cell in CELLS)
        one = only_a + only_b
        return f"(of {both + one + neither:,} rows, {both:,} with both and {one:,} with just one)"
    return f"({'odds ratio ' if name_it else ''}{two_digits(ratio)})"


def link_clause(link: Any, names: Mapping[str, str]) -> str:
    """One row of the table: what the pair does here, and what it does elsewhere."""
    pair = f"{names[link.label_a]} and {names[link.label_b]}"
    here, there = _figure(link, "inside", True), _figure(link, "outside", np.isnan(link.odds_ratio_inside))
    if link.inside != link.outside and TOO_FEW not in (link.inside, link.outside):
        return f"{pair} {link.inside} {here}; elsewhere they {link.outside} {there}"
    if link.inside == link.outside and link.inside in (TOGETHER, APART):
        stronger = (link.z > 0) == (link.inside == TOGETHER)
        return f"{pair} {link.inside} {'more' if stronger else 'less'} strongly {here} than elsewhere {there}"
    return f"{pair} {TOGETHER} {'more' if link.z > 0 else 'less'} {here} than elsewhere {there}"


def change_sentence(
    links: pd.DataFrame, names: Mapping[str, str], verdict: Verdict, explained_by: Sequence[str]
) -> str:
    """What changed, in plain words, claiming no more than the verdict allows."""
    differing = links[links["p_value"] <= ALPHA]
    if links["p_value"].isna().all():
        return "No pair of labels has cases enough to tell whether its link changes."
    if differing.empty and verdict.differs:
        return f"No single link clearly differs. The likeliest: here {_clauses(links[:1], names)}."
    if differing.empty:
        return "No link is shown to change here."
    if verdict == Verdict.CHANCE:
        return f"Perhaps by chance, here {_clauses(differing[:1], names)}."
    # Counts take more words than ratios, and leave room for one link only.
    named = differing[: _LINKS_NAMED if differing["ratio"][:_LINKS_NAMED].notna().all() else 1]
    text, more = f"Here {_clauses(named, names)}.", len(differing) - len(named)
    if more:
        text += f" {counted(more, 'more link')} {'differs' if more == 1 else 'differ'}."
    if explained_by:
        text += f" This may be due to {joined(explained_by)}."
    elif verdict == Verdict.CRUDE:
        text += " With all attributes allowed for, it could be chance."
    return text


def _clauses(links: pd.DataFrame, names: Mapping[str, str]) -> str:
    return ". Also, ".join(link_clause(link, names) for link in links.itertuples())
