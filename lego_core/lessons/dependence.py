"""Does one label tell us anything about another, alone or once a third is known?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from lego_core.arrays.statistics import ALPHA
from lego_core.errors import LegoError
from lego_core.text.phrases import p_text


@dataclass(frozen=True, eq=False)
class Contrast:
    """How often the second label occurs with the first and without it, in one group of rows."""

    group: str
    table: np.ndarray  # rows with [first label yes, no] by [second label yes, no]

    @classmethod
    def count(cls, group: str, Y: pd.DataFrame, one: str, other: str) -> Contrast:
        cells = 3 - 2 * Y[one].to_numpy() - Y[other].to_numpy()
        return cls(group, np.bincount(cells, minlength=4).reshape(2, 2))

    @property
    def shares(self) -> np.ndarray:
        return self.table[:, 0] / np.maximum(self.table.sum(axis=1), 1)

    @property
    def gap(self) -> int:
        """In percentage points, between the shares as they are printed."""
        return int(np.ptp((100 * self.shares).round()))


def p_value(groups: Sequence[Contrast]) -> float:
    """Mantel and Haenszel's test that the labels are independent within each group."""
    tables = np.array([group.table for group in groups if group.table.sum() > 1], float)
    rows, columns, total = tables.sum(axis=2), tables.sum(axis=1), tables.sum(axis=(1, 2))
    excess = (tables[:, 0, 0] - rows[:, 0] * columns[:, 0] / total).sum()
    variance = (rows.prod(axis=1) * columns.prod(axis=1) / (total**2 * (total - 1))).sum()
    return float(chdtrc(1, excess**2 / variance)) if variance else 1.0


def contrasts(Y: pd.DataFrame, one: str, other: str, given: str | None = None) -> list[Contrast]:
    """One for all rows, and with `given` one for the rows with that label and one for those without."""
    if one == other or given in (one, other):
        raise LegoError("A label tells us everything about itself. Choose different ones.")
    groups = {"all pools": Y}
    if given:
        groups |= {f"pools with {given}": Y[Y[given] == 1], f"pools without {given}": Y[Y[given] == 0]}
    return [Contrast.count(name, rows, one, other) for name, rows in groups.items()]


def finding(found: list[Contrast], one: str, other: str, given: str | None, linked: bool) -> str:
    """`linked` says whether the network joins the two labels."""
    overall, *parts = found
    dependent = p_value([overall]) <= ALPHA
    if not parts:
        present, absent = overall.shares
        counts = f"{other.capitalize()} is in {present:.0%} of pools with {one} and {absent:.0%} of the rest"
        if not dependent:
            return f"{counts}: **no more than chance** would give."
        how = "the network links them" if linked else "the network has no direct link between them"
        return f"{counts}: **they depend on each other**, {'and' if linked else 'yet'} {how}."

    together = p_value(parts)
    # Gaps of opposite signs cancel when the groups are taken together, so each is tested too.
    where = " and in ".join(part.group for part in parts if p_value([part]) <= ALPHA / len(parts))
    evidence = f"in {where}" if where else f"over both groups, {p_text(together)}"
    remains = bool(where) or together <= ALPHA
    gaps = f"The gap is {overall.gap} points; given {given} it is {parts[0].gap} and {parts[1].gap}."
    if dependent and not remains:
        return f"{gaps} **These pools cannot tell what is left from chance** ({evidence})."
    if dependent and 2 * max(part.gap for part in parts) < overall.gap:
        return f"{gaps} **Most of it is gone, but what is left is more than chance** ({evidence})."
    if dependent:
        return f"{gaps} **They still depend on each other** ({evidence})."
    if remains:
        return (
            f"Over all pools {one} says nothing clear about {other}. **Given {given} it does** ({evidence})."
        )
    return f"{one.capitalize()} and {other} show **no dependence beyond chance**, given {given} or not."
