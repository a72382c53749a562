"""Lesson 7: critical differences."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from lego_core.charts.critical_difference import critical_difference_diagram
from lego_core.evaluation.cases import Cases
from lego_core.evaluation.factors import FACTORS
from lego_core.evaluation.ranks import rank_cases
from lego_core.experiments.catalogue import open_run
from lego_core.experiments.store import Run
from lego_core.lessons import ranks
from lego_core.ui.learn.stage import Stage, Step

_FACTORS = ("attributes", "method", "learner")
_SHOWN_CASES = 5


@st.cache_resource(show_spinner="Reading the run…")
def _read_cases(folder: Path, factor: str) -> Cases:
    return ranks.thesis_cases(Run(folder).measures(), factor)


def _cases(factor: str) -> Cases:
    return _read_cases(open_run("example-thesis").folder, factor)


def _show_diagram(stage: Stage, cases: Cases) -> str:
    ranking = rank_cases(cases)
    figure = critical_difference_diagram(ranking)
    # Its small print goes under it, where it can wrap.
    figure.layout.annotations = figure.layout.annotations[:-1]
    stage.chart(figure.update_layout(margin={"b": 0}), "critical-difference", ranking.finding(), height=290)
    st.caption(f"{ranking.cases_text} {ranking.test_text()}")
    return ranks.reading(ranking)


def _show_cases(stage: Stage) -> str:
    cases = _cases("attributes")
    count = stage.count("Cases so far", 1, len(cases.losses), 1, "case")
    st.table(ranks.case_table(cases, count, _SHOWN_CASES), alt="Scores, their ranks, and the mean ranks")
    return ranks.order_finding(rank_cases(ranks.first(cases, count)))


def _choose_factor(stage: Stage, key: str) -> str:
    return stage.pick("Compare", {factor: f"{FACTORS[factor]}s" for factor in _FACTORS}, key)


def _show_growing(stage: Stage) -> str:
    factor = _choose_factor(stage, "compared")
    cases = _cases(factor)
    total = len(cases.losses)
    count = stage.slide("Cases", 2, total, min(10, total), f"cases-{factor}")
    return _show_diagram(stage, ranks.first(cases, count))


def _show_pooled(stage: Stage) -> str:
    cases = _cases(_choose_factor(stage, "pooled"))
    unit = stage.choose("A case is", ("Each combination", "Each dataset"), "unit")
    return _show_diagram(stage, replace(cases, pooled=unit == "Each dataset"))


STEPS = (
    Step(
        "From scores to ranks",
        "The thesis's experiment, repeated by this app. Each case ranks the attribute sets; 1 is best.",
        "Why average the ranks, and not the scores?",
        _show_cases,
    ),
    Step(
        "The diagram",
        "Mean ranks on a line. An orange bar joins those that the critical difference (CD) cannot part.",
        "How many more cases does it take to halve the critical difference?",
        _show_growing,
    ),
    Step(
        "What counts as a case",
        "The test needs independent cases. The thesis has one for each dataset, measure, method and learner.",
        "Five measures of the same predictions: is that five pieces of evidence?",
        _show_pooled,
    ),
)
