"""From a run's scores to a critical-difference diagram, one case at a time."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from lego_core.evaluation.cases import Cases, make_cases
from lego_core.evaluation.factors import title_of
from lego_core.evaluation.measures import MEASURES, THESIS_MEASURES
from lego_core.evaluation.ranks import Ranking, rank_cases
from lego_core.text.phrases import counted, joined


def thesis_cases(measures: pd.DataFrame, factor: str) -> Cases:
    """The complete cases under the thesis's measures, in a fixed random order: any first few are a sample."""
    cases = make_cases(measures, factor, THESIS_MEASURES)
    losses = cases.losses.dropna()
    return replace(cases, losses=losses.iloc[np.random.RandomState(0).permutation(len(losses))])


def first(cases: Cases, count: int) -> Cases:
    return replace(cases, losses=cases.losses.iloc[:count])


def case_table(cases: Cases, count: int, shown: int) -> pd.DataFrame:
    """The last few of the first `count` cases, each score with its rank, and the mean ranks of them all."""
    titles = [title_of(cases.factor, level) for level in cases.losses.columns]
    rows = {}
    for number in range(max(count - shown, 0), count):
        losses = cases.losses.iloc[number]
        levels = dict(zip(cases.losses.index.names, cases.losses.index[number], strict=True))
        name = ", ".join(title_of(factor, levels[factor]) for factor in ("dataset", "method", "learner"))
        measure = MEASURES[levels["measure"]]
        name = f"{number + 1}: {name}; {measure.title}{'' if measure.higher_is_better else ' (low is good)'}"
        rows[name] = [
            f"{abs(loss):.4f} → **{rank:g}**" for loss, rank in zip(losses, losses.rank(), strict=True)
        ]
    means = rank_cases(first(cases, count)).mean_ranks
    rows[f"**Mean rank over {counted(count, 'case')}**"] = [f"**{means[title]:.2f}**" for title in titles]
    return pd.DataFrame.from_dict(rows, orient="index", columns=titles)


def order_finding(ranking: Ranking) -> str:
    order = joined(f"{title} at {rank:.2f}" for title, rank in ranking.mean_ranks.items())
    return f"After {counted(ranking.cases, 'case')}: {order}. A rank records who won, not by how much."


def reading(ranking: Ranking) -> str:
    """The widest gap against the critical difference, and how many pairs are told apart."""
    pairs = list(combinations(ranking.mean_ranks, 2))
    gap, apart = np.ptp(list(ranking.mean_ranks.values())), sum(ranking.ahead(*pair) for pair in pairs)
    text = (
        f"With {counted(ranking.cases, 'case')} the CD is {ranking.critical_difference:.3f} and the widest "
        f"gap {gap:.3f}: **{apart} of {counted(len(pairs), 'pair')} can be told apart**."
    )
    if not apart and gap > ranking.critical_difference:
        return f"{text} Friedman's test comes first, and it finds no difference."
    if apart and not ranking.independent:
        return f"{text} These cases share datasets, so that is no proof of significance."
    if not apart:
        return f"{text} That is too little evidence, not a proof that they are equal."
    return text
