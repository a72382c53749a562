"""Mean ranks with Friedman's test and then Nemenyi's or Wilcoxon–Holm, or with Wilcoxon's for two levels.

The diagram, the text and the tables all ask `Ranking.ahead`, so they cannot disagree.
"""

from dataclasses import dataclass, field
from functools import cache
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
from scipy import stats

from lego_core.arrays.statistics import ALPHA
from lego_core.entries import check_choice
from lego_core.errors import LegoError
from lego_core.evaluation.cases import Cases
from lego_core.evaluation.factors import title_of
from lego_core.evaluation.significance import holm, wilcoxon
from lego_core.text.phrases import joined, p_text

POST_HOC_TESTS = {"nemenyi": "Nemenyi", "wilcoxon-holm": "Wilcoxon–Holm"}
DEFAULT_POST_HOC = "nemenyi"


@cache
def _range_quantile(levels: int) -> float:
    return float(stats.studentized_range.ppf(1 - ALPHA, levels, np.inf))


def _standard_error(levels: int, cases: int) -> float:
    return float(np.sqrt(levels * (levels + 1) / (12 * cases)))


def critical_difference(levels: int, cases: int) -> float:
    return _range_quantile(levels) * _standard_error(levels, cases)


def friedman_statistic(mean_ranks: np.ndarray, cases: int) -> float:
    """χ²_F, before any correction for ties."""
    levels = len(mean_ranks)
    return float(12 * cases / (levels * (levels + 1)) * ((mean_ranks - (levels + 1) / 2) ** 2).sum())


@dataclass(frozen=True)
class Ranking:
    """The mean ranks of what is compared, and which pairs can be told apart."""

    mean_ranks: dict[str, float]  # by title, best first
    cases: int
    cases_text: str
    independent: bool  # one case for each dataset: only then may a difference be called significant
    p_value: float
    statistic: float = np.nan  # Friedman's, corrected for ties; NaN for two levels
    critical_difference: float = np.nan  # Nemenyi's; NaN where Wilcoxon's test judges the pairs
    # Its Holm-corrected p-value for each pair, with the side of the larger rank sum first.
    signed_ranks: dict[tuple[str, str], float] = field(default_factory=dict)

    def ahead(self, first: str, second: str) -> bool:
        if self.p_value >= ALPHA:
            return False
        if self.signed_ranks:
            return self.signed_ranks.get((first, second), 1) < ALPHA
        return self.mean_ranks[second] - self.mean_ranks[first] > self.critical_difference

    def sign(self, first: str, second: str) -> str:
        return ">" if self.ahead(first, second) else "<" if self.ahead(second, first) else "="

    def groups(self) -> list[list[str]]:
        """The largest sets of two or more levels of which no pair can be told apart, best first."""
        titles = list(self.mean_ranks)
        pairs = combinations(range(len(titles)), 2)
        alike = nx.Graph([(a, b) for a, b in pairs if self.sign(titles[a], titles[b]) == "="])
        return [[titles[place] for place in group] for group in sorted(map(sorted, nx.find_cliques(alike)))]

    def table(self) -> pd.DataFrame:
        """The numbers in the diagram: each mean rank, the critical difference and the overall p-value."""
        table = pd.DataFrame(self.mean_ranks.items(), columns=["Compared", "Mean rank"])
        p_value = self.p_value if self.cases > 1 else np.nan
        return table.assign(CD=self.critical_difference, Cases=self.cases, p=p_value).dropna(axis=1)

    def pairs(self) -> pd.DataFrame:
        """Every pair's gap in mean rank, and its p-value."""
        levels, pairs = len(self.mean_ranks), list(combinations(self.mean_ranks, 2))
        gaps = np.array([self.mean_ranks[b] - self.mean_ranks[a] for a, b in pairs])
        if self.signed_ranks:
            p_values = [self.signed_ranks.get(pair, self.signed_ranks.get(pair[::-1])) for pair in pairs]
        else:
            p_values = stats.studentized_range.sf(gaps / _standard_error(levels, self.cases), levels, np.inf)
        apart = ["No" if self.sign(*pair) == "=" else "Yes" for pair in pairs]
        table = pd.DataFrame(pairs, columns=["Better rank", "Worse rank"])
        return table.assign(**{"Gap": gaps, "p": p_values, "Told apart": apart})

    def test_text(self) -> str:
        if self.cases == 1:
            return "One case allows no test."
        caveat = "" if self.independent else " The cases are not independent."
        if len(self.mean_ranks) == 2:
            return f"Wilcoxon's signed-rank test: {p_text(self.p_value)}.{caveat}"
        pairs = f"Nemenyi's critical difference (CD) at α = {ALPHA}: {self.critical_difference:.3f}."
        if self.signed_ranks:
            pairs = f"Each pair: Wilcoxon's signed-rank test with Holm's correction, at α = {ALPHA}."
        return f"Friedman's test: χ² = {self.statistic:.1f}, {p_text(self.p_value)}. {pairs}{caveat}"

    def finding(self) -> str:
        """What the diagram shows, in words."""
        return " ".join(self.sentences())

    def sentences(self) -> list[str]:
        best = min(self.mean_ranks.values())
        leaders = [title for title, rank in self.mean_ranks.items() if rank == best]
        if len(leaders) == len(self.mean_ranks):
            parts = [f"All have the same mean rank, {best:.2f}."]
        else:
            parts = [f"{joined(leaders)} {'share' if leaders[1:] else 'has'} the best mean rank, {best:.2f}."]
        beaten = {a: [b for b in self.mean_ranks if self.ahead(a, b)] for a in self.mean_ranks}
        relation = "is significantly better than" if self.independent else "is clearly ahead of"
        claims = [f"{title} {relation} {joined(others)}." for title, others in beaten.items() if others]
        parts += claims or ["No two can be told apart."]
        if not claims and max(self.mean_ranks.values()) - best > self.critical_difference:
            parts.append("A gap beyond the critical difference counts only once Friedman's test is passed.")
        if not claims and self.signed_ranks and 2.0 ** (1 - self.cases) * len(self.signed_ranks) >= ALPHA:
            parts.append("With so few cases, Wilcoxon's test could not tell any two apart.")
        if any(self.mean_ranks[a] > self.mean_ranks[b] for a in beaten for b in beaten[a]):
            parts.append("The test weighs the size of each win, so it can favour the worse mean rank.")
        if claims and not self.independent:
            parts.append("Cases from one dataset are not independent, so this is no proof of significance.")
        return parts


def rank_cases(cases: Cases, post_hoc: str = DEFAULT_POST_HOC) -> Ranking:
    """Rank what is compared within each case, and test the mean ranks.

    Parameters
    ----------
    cases : Cases
        From `make_cases`. Rank 1 is best, and ties share the mean of their ranks.
    post_hoc : {"nemenyi", "wilcoxon-holm"}
        The test of each pair, once Friedman's test is passed. Two levels always get Wilcoxon's.

    Returns
    -------
    Ranking
        Its `finding()` is the result in words, and its `table()` and `pairs()` are the numbers.

    Examples
    --------
    >>> import lego_core as lego
    >>> measures = lego.open_run("example-thesis").measures()
    >>> ranking = rank_cases(lego.make_cases(measures, "attributes", ["micro_f1"]))
    >>> ranking.cases, list(ranking.mean_ranks)[-1]
    (60, 'Descriptions (S)')
    """
    check_choice("post-hoc test", post_hoc, POST_HOC_TESTS)
    losses = cases.complete()
    count, levels = losses.shape
    if levels < 2:
        raise LegoError("Ranking takes at least two things to compare.")
    if not count:
        raise LegoError(cases.description())
    titles = [title_of(cases.factor, level) for level in losses.columns]
    ranks = stats.rankdata(losses.to_numpy(), axis=1)
    means = ranks.mean(axis=0)
    ordered = {titles[index]: float(means[index]) for index in np.argsort(means, kind="stable")}
    common = (ordered, count, cases.description(), losses.index.get_level_values("dataset").is_unique)
    if levels == 2:
        signed_ranks = _signed_ranks(losses.to_numpy(), titles)
        return Ranking(*common, min(signed_ranks.values()), signed_ranks=signed_ranks)
    # Ties shrink the variance of the ranks, and the statistic is scaled up to match.
    untied = ranks.var() / ((levels**2 - 1) / 12)
    statistic = friedman_statistic(means, count) / untied if untied else 0.0
    p_value = float(stats.chi2.sf(statistic, levels - 1))
    if post_hoc == "nemenyi":
        return Ranking(*common, p_value, statistic, critical_difference(levels, count))
    return Ranking(*common, p_value, statistic, signed_ranks=_signed_ranks(losses.to_numpy(), titles))


def _signed_ranks(losses: np.ndarray, titles: list[str]) -> dict[tuple[str, str], float]:
    p_values = {}
    for a, b in combinations(range(len(titles)), 2):
        p_value, side = wilcoxon(losses[:, b] - losses[:, a])
        p_values[(titles[b], titles[a]) if side < 0 else (titles[a], titles[b])] = p_value
    return dict(zip(p_values, holm(np.array(list(p_values.values()))).tolist(), strict=True))
