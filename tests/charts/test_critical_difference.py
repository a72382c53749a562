import re
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lego_core.charts.critical_difference import critical_difference_diagram
from lego_core.evaluation.cases import make_cases
from lego_core.evaluation.ranks import rank_cases
from tests.evaluation.made_up import measures_of, ranking_of


def bars(ranking):
    """The levels under each drawn bar, after checking that the text tells apart exactly the other pairs."""
    drawn = [
        [title for title, rank in ranking.mean_ranks.items() if min(bar.x) <= rank <= max(bar.x)]
        for bar in critical_difference_diagram(ranking).select_traces({"meta": "group"})
    ]
    joined = {frozenset(pair) for bar in drawn for pair in combinations(bar, 2)}
    claims = re.findall(r"(\w) is significantly better than (.*?)\.", ranking.finding())
    apart = {frozenset((first, second)) for first, others in claims for second in re.findall("[A-L]", others)}
    assert apart == set(map(frozenset, combinations(ranking.mean_ranks, 2))) - joined
    return ["".join(bar) for bar in drawn]


@pytest.mark.parametrize(
    ("losses", "expected"),
    [
        ([[1, 1, 1]] * 10, ["ABC"]),
        ([[1, 2, 3, 4]] * 40, []),
        ([[1, 2, 3, 4]] * 10, ["AB", "BC", "CD"]),
        ([[1, 1, 2]] * 20, ["AB"]),
        ([[1, 2]] * 6, []),
        ([[1, 2]] * 5, ["AB"]),
        ([[3, 1, 2]], ["BCA"]),
    ],
    ids=["all tied", "none tied", "overlapping", "equal ranks", "two apart", "two joined", "one case"],
)
def test_bars_join_what_cannot_be_told_apart(losses, expected):
    assert bars(ranking_of(losses)) == expected


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(2, 8), st.integers(1, 40))
def test_diagram_and_text_agree(seed, levels, cases):
    drawn = bars(
        ranking_of(np.random.default_rng(seed).normal(np.arange(levels) / 2, 1, (cases, levels)).round())
    )
    assert not any(a in b or b in a for a, b in combinations(drawn, 2))


def test_twelve_long_names_each_get_a_line_of_their_own():
    names = [f"<b>A very long name for a multi-label method, number {number}" for number in range(12)]
    figure = critical_difference_diagram(ranking_of([range(12)] * 30, names))
    for axis, numbers in ((figure.layout.yaxis, range(6)), (figure.layout.yaxis2, range(6, 12))):
        assert axis.automargin and np.diff(sorted(axis.tickvals)).min() >= 24
        for text, number in zip(axis.ticktext, numbers, strict=True):
            assert text.startswith("&nbsp;&lt;b&gt;A very") and text.endswith(
                f"number {number}  <b>{number + 1}.00</b>&nbsp;"
            )


def test_the_diagram_names_its_cases_and_a_missing_cell():
    measures = measures_of(datasets="ABCDEFGHIJKLM").query("dataset != 'C' or attributes != 'S'")
    ranking = rank_cases(make_cases(measures, "attributes", ["micro_f1"]))
    figure = critical_difference_diagram(ranking)
    note = figure.layout.annotations[-1].text.replace("<br>", " ")
    assert "12 cases from 12 datasets" in note and "value: 1 combination." in note and "Friedman" in note
    (ruler,) = figure.select_traces({"meta": "ruler"})
    assert np.ptp(ruler.x) == pytest.approx(2.3437 * np.sqrt(2 / 12), abs=1e-3)
