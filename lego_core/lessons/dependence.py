"""Does one label tell us anything about another, alone or once a third is known?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lego_core.errors import LegoError
from lego_core.mining.evidence import Association


@dataclass(frozen=True)
class Contrast:
    """How often the second label occurs with the first and without it, in one group of rows."""

    group: str
    association: Association

    @property
    def shares(self) -> np.ndarray:
        table = self.association.table
        return table[:, 0] / np.maximum(table.sum(axis=1), 1)

    @property
    def gap(self) -> int:
        """In percentage points, between the shares as they are printed."""
        return int(np.ptp((100 * self.shares).round()))

    @property
    def dependent(self) -> bool:
        """Whether the 95% interval of the odds ratio leaves out 1."""
        odds = self.association.odds_ratio
        return odds is not None and not odds[1] <= 1 <= odds[2]


def contrasts(Y: pd.DataFrame, one: str, other: str, given: str | None = None) -> list[Contrast]:
    """One for all rows, and with `given` one for the rows with that label and one for those without."""
    if one == other or given in (one, other):
        raise LegoError("A label tells us everything about itself. Choose different ones.")
    groups = {"all pools": Y}
    if given:
        groups |= {f"pools with {given}": Y[Y[given] == 1], f"pools without {given}": Y[Y[given] == 0]}
    return [Contrast(name, Association.between(rows, one, other)) for name, rows in groups.items()]


def finding(found: list[Contrast], one: str, other: str, given: str | None, linked: bool) -> str:
    """`linked` says whether the network joins the two labels."""
    overall, *parts = found
    pair = f"{one.capitalize()} and {other}"
    if not parts:
        present, absent = overall.shares
        counts = f"{other.capitalize()} is in {present:.0%} of pools with {one} and {absent:.0%} of the rest"
        if not overall.dependent:
            return f"{counts}: **no more than chance** would give."
        how = "the network links them" if linked else "the network has no direct link between them"
        return f"{counts}: **they depend on each other**, {'and' if linked else 'yet'} {how}."
    where = " and in ".join(part.group for part in parts if part.dependent)
    if overall.dependent:
        gaps = f"The gap is {overall.gap} points; given {given} it is {parts[0].gap} and {parts[1].gap}."
        if where:
            return f"{gaps} **They still depend on each other** in {where}."
        return f"{gaps} **What is left could be chance.**"
    if where:
        return (
            f"Over all pools {one} says nothing clear about {other}. **Given {given} it does**: in {where}."
        )
    return f"{pair} show **no dependence beyond chance**, with or without knowing about {given}."
