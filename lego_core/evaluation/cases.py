"""From a run's measures to the cases on which the levels of one factor are compared.

A measures table has the columns dataset, fold, attributes, selector, method, learner, measure and value.
O has the selector "", and a method without a base learner has the learner "". Folds are numbered from 1,
on through all repeats; a table of repeated folds also has the column repeat.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lego_core.errors import LegoError
from lego_core.evaluation.factors import FACTORS, SETTINGS, in_order, title_of
from lego_core.evaluation.measures import THESIS_MEASURES, measure_named
from lego_core.evaluation.significance import TIE_DECIMALS
from lego_core.text.phrases import counted, joined, mid_sentence

# Some levels of the first factor do without the second.
_OPTIONAL = {"attributes": "selector", "method": "learner"}


def levels_of(measures: pd.DataFrame, factor: str) -> list[str]:
    return [level for level in in_order(factor, measures[factor].unique()) if level]


def varied_settings(measures: pd.DataFrame) -> list[str]:
    """The factors of a configuration that have something to compare."""
    return [factor for factor in SETTINGS if len(levels_of(measures, factor)) > 1]


def quality_measures(measures: pd.DataFrame) -> list[str]:
    """Those that the table has. Costs count only in a table that has nothing else."""
    names = levels_of(measures, "measure")
    return [name for name in names if not measure_named(name).cost] or names


def choose_measure(measures: pd.DataFrame, wanted: str | None = None) -> str:
    """The table's measure of this name or title, in any letter case; by default its first."""
    if wanted is None:
        return quality_measures(measures)[0]
    names = levels_of(measures, "measure")
    for name in names:
        if wanted.casefold() in (name.casefold(), title_of("measure", name).casefold()):
            return name
    raise LegoError(f"These results have no measure {wanted!r}. Choose from {', '.join(names)}.")


def usual_measures(measures: pd.DataFrame) -> tuple[str, ...]:
    """The thesis's five if the table has them, and else all that it has."""
    names = quality_measures(measures)
    return THESIS_MEASURES if set(THESIS_MEASURES) <= set(names) else tuple(names)


def narrowed(measures: pd.DataFrame, **levels: Collection[str]) -> pd.DataFrame:
    """The rows with these levels. O goes with any selector."""
    for factor, wanted in levels.items():
        measures = measures[measures[factor].isin([*wanted, ""] if factor == "selector" else list(wanted))]
    return measures


def fill_levels(measures: pd.DataFrame, factor: str) -> pd.DataFrame:
    """Repeat the rows that have no level of `factor` for each level, so that each has its partner."""
    blank, levels = measures[factor] == "", levels_of(measures, factor)
    if not levels:
        return measures
    copies = [measures[blank].assign(**{factor: level}) for level in levels]
    return pd.concat([measures[~blank], *copies], ignore_index=True)


def side_by_side(measures: pd.DataFrame, factor: str) -> pd.DataFrame:
    """A column for each level of `factor`, and a row for each fold of each combination of the others."""
    rows = measures[measures[factor] != ""]
    if factor in _OPTIONAL:
        rows = fill_levels(rows, _OPTIONAL[factor])
    others = [name for name in FACTORS if name != factor]
    return rows.pivot(index=[*others, "fold"], columns=factor, values="value")[levels_of(rows, factor)]


@dataclass(frozen=True, eq=False)
class Cases:
    factor: str
    losses: pd.DataFrame  # a row for each case, a column for each level; lower is better; NaN if incomplete
    pooled: bool = False  # whether the rows of a dataset are ranked as one case
    folded: bool = True  # whether a loss is a mean over several folds

    def levels(self, factor: str) -> list[str]:
        return in_order(factor, self.losses.index.unique(factor))

    def where(self, **levels: Collection[str]) -> Cases:
        keep = np.ones(len(self.losses), dtype=bool)
        for factor, wanted in levels.items():
            keep &= self.losses.index.isin(list(wanted), level=factor)
        return replace(self, losses=self.losses[keep])

    def complete(self) -> pd.DataFrame:
        """The cases to rank."""
        losses = self.losses.dropna()
        if self.pooled:
            # Different measures have no common scale but their ranks.
            mixed = len(losses.index.unique("measure")) > 1
            losses = (losses.rank(axis=1) if mixed else losses).groupby(level="dataset").mean()
        return losses.round(TIE_DECIMALS)

    def description(self) -> str:
        """Names the cases: how many, what varies between them, what is fixed and what is left out."""
        whole = self.losses.dropna().index
        if whole.empty:
            return "No case has a value for everything that is compared."
        varied, fixed = {}, []
        for factor in whole.names:
            levels = [level for level in whole.unique(factor) if level]
            if len(levels) > 1:
                varied[factor] = counted(len(levels), mid_sentence(FACTORS[factor]))
            elif levels:
                fixed.append(f"{mid_sentence(FACTORS[factor])}: {title_of(factor, levels[0])}")
        averaged = ["folds"] * self.folded
        if self.pooled:
            varied.pop("dataset", None)
            each, averaged = ", one for each dataset", [*varied.values(), *averaged]
        else:
            each = f" from {joined(varied.values())}" if varied else ""
        each += f", averaged over {joined(averaged)}" if averaged else ""
        text = counted(len(self.complete()), "case") + each + (f" ({'; '.join(fixed)})." if fixed else ".")
        if missing := len(self.losses) - len(whole):
            text += f" Left out for a missing or undefined value: {counted(missing, 'combination')}."
        return text


def make_cases(measures: pd.DataFrame, factor: str, names: Collection[str], pooled: bool = False) -> Cases:
    """Arrange a table of measures for ranking the levels of one factor.

    Parameters
    ----------
    measures : DataFrame
        From `Run.measures` or `read_scores`.
    factor : {"attributes", "selector", "method", "learner"}
        What is compared.
    names : collection of str
        The measures. A case is one dataset, measure and combination of the other factors, averaged over
        the folds in which every level has a value.
    pooled : bool
        Make one case of each dataset, as a valid test needs.

    Returns
    -------
    Cases
        For `rank_cases`.

    Examples
    --------
    >>> import lego_core as lego
    >>> cases = make_cases(lego.open_run("example-thesis").measures(), "method", ["micro_f1"], pooled=True)
    >>> cases.complete().shape
    (3, 4)
    """
    folds = side_by_side(measures[measures["measure"].isin(list(names))], factor)
    folds = folds.where(folds.notna().all(axis=1), axis=0)
    means = folds.groupby(level=folds.index.names[:-1]).mean()
    signs = [
        -1 if measure_named(name).higher_is_better else 1 for name in means.index.get_level_values("measure")
    ]
    return Cases(factor, means.mul(signs, axis=0).round(TIE_DECIMALS), pooled, len(folds) > len(means))
