"""Mean ranks with Friedman's and Nemenyi's tests, or Wilcoxon's for two levels.

The diagram, the text and the tables all ask `Ranking.ahead`, so they cannot disagree.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from lego_core.errors import LegoError
from lego_core.evaluation.cases import Cases
from lego_core.evaluation.significance import ALPHA, wilcoxon
from lego_core.evaluation.wording import p_text, title_of
from lego_core.text.phrases import joined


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
    mean_ranks: dict[str, float]  # by title, best first
    cases: int
    cases_text: str
    independent: bool  # one case for each dataset: only then may a difference be called significant
    p_value: float
    statistic: float = np.nan  # Friedman's, corrected for ties; NaN for two levels
    critical_difference: float = np.nan  # NaN for two levels
    favoured: str = ""  # of two levels, the one with Wilcoxon's larger rank sum

    def ahead(self, first: str, second: str) -> bool:
        if self.p_value >= ALPHA or first == second:
            return False
        if len(self.mean_ranks) == 2:
            return first == self.favoured
        return self.mean_ranks[second] - self.mean_ranks[first] > self.critical_difference

    def sign(self, first: str, second: str) -> str:
        return ">" if self.ahead(first, second) else "<" if self.ahead(second, first) else "="

    def groups(self) -> list[list[str]]:
        """The longest runs of two or more levels that cannot be told apart."""
        titles = list(self.mean_ranks)
        runs: list[list[str]] = []
        for start, first in enumerate(titles):
            run = [title for title in titles[start:] if self.sign(first, title) == "="]
            if len(run) > 1 and not (runs and run[-1] == runs[-1][-1]):
                runs.append(run)
        return runs

    def pairs(self) -> pd.DataFrame:
        """Every pair's gap in mean rank, with Nemenyi's p-value (Wilcoxon's for two levels)."""
        levels = len(self.mean_ranks)
        first, second = zip(*combinations(self.mean_ranks, 2), strict=True)
        gaps = np.array([self.mean_ranks[b] - self.mean_ranks[a] for a, b in zip(first, second, strict=True)])
        ranges = gaps / _standard_error(levels, self.cases)
        return pd.DataFrame(
            {
                "Better rank": first,
                "Worse rank": second,
                "Gap": gaps,
                "p": stats.studentized_range.sf(ranges, levels, np.inf) if levels > 2 else self.p_value,
                "Told apart": [
                    "No" if self.sign(a, b) == "=" else "Yes" for a, b in zip(first, second, strict=True)
                ],
            }
        )

    def test_text(self) -> str:
        if self.cases == 1:
            return "One case allows no test."
        caveat = "" if self.independent else " The cases are not independent."
        if len(self.mean_ranks) == 2:
            return f"Wilcoxon's signed-rank test: {p_text(self.p_value)}.{caveat}"
        return (
            f"Friedman's test: χ² = {self.statistic:.1f}, {p_text(self.p_value)}. "
            f"Nemenyi's critical difference (CD) at α = {ALPHA}: {self.critical_difference:.3f}.{caveat}"
        )

    def finding(self) -> str:
        """What the diagram shows, in words."""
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
        if claims and self.favoured not in ("", *leaders):
            parts.append("It wins fewer cases, but by more, and the test weighs the size of each win.")
        if claims and not self.independent:
            parts.append("Cases from one dataset are not independent, so this is no proof of significance.")
        return " ".join(parts)


def rank_cases(cases: Cases) -> Ranking:
    """Rank 1 is best, and ties share the mean of their ranks."""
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
        p_value, side = wilcoxon(np.diff(losses.to_numpy()).ravel())
        return Ranking(*common, p_value, favoured=titles[side < 0])
    # Ties shrink the variance of the ranks, and the statistic is scaled up to match.
    untied = ranks.var() / ((levels**2 - 1) / 12)
    statistic = friedman_statistic(means, count) / untied if untied else 0.0
    p_value = float(stats.chi2.sf(statistic, levels - 1))
    return Ranking(*common, p_value, statistic, critical_difference(levels, count))
