"""The Results page's tabs on ranks: critical-difference diagrams, and tables like the thesis's."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from lego_core.charts.critical_difference import critical_difference_diagram
from lego_core.evaluation.cases import Cases, levels_of, make_cases
from lego_core.evaluation.factors import FACTORS, SETTINGS
from lego_core.evaluation.ranks import rank_cases
from lego_core.evaluation.tables import rank_table, stratified, thesis_tables
from lego_core.ui.results.result_tabs import choose_measures, show_numbers
from lego_core.ui.results.result_view import View, number_columns, remembered
from lego_core.ui.shared.display import show_chart, show_table
from lego_core.ui.shared.text import plain

_CASES = {False: "Every combination", True: "One for each dataset"}
_SIGNS = (
    "Mean ranks; 1 is best. Between neighbours, > means that the left one is clearly ahead, < that the right "
    "one is, and = that they cannot be told apart. CD is the critical difference, and p is Friedman's "
    "(Wilcoxon's for two)."
)
_NOTHING_TO_RANK = "Ranks take at least two attribute sets, selectors, methods or learners with results."


def show_diagram(view: View) -> None:
    factors = [factor for factor in SETTINGS if len(levels_of(view.measures, factor)) > 1]
    if not factors:
        st.info(_NOTHING_TO_RANK)
        return
    controls = st.container(horizontal=True)
    factor = controls.selectbox(
        "Compare", factors, format_func=FACTORS.__getitem__, key="compare", bind="query-params", width=200
    )
    cases = view.computed(make_cases, factor, choose_measures())
    splits = [other for other in FACTORS if other != factor and len(cases.levels(other)) > 1]
    split = controls.selectbox(
        "Separately for each",
        splits,
        None,
        FACTORS.__getitem__,
        key="split",
        bind="query-params",
        placeholder="All together",
        width=200,
    )
    if len(cases.levels("dataset")) > 1:
        pooled = controls.segmented_control(
            "Cases",
            list(_CASES),
            default=False,
            required=True,
            format_func=_CASES.__getitem__,
            key="cases",
            persist_state="page",
            help="The thesis counts every combination of dataset, measure and settings as a case. Those "
            "are not independent: only one case for each dataset can show that a difference is significant.",
        )
        cases = replace(cases, pooled=bool(pooled))

    st.caption("In each case the best gets rank 1. An orange bar joins those that cannot be told apart.")
    strata = stratified(cases, split) if split else {"": cases}
    for number, (title, stratum) in enumerate(strata.items(), 1):
        if title:
            st.subheader(plain(title), anchor=False)
        _show_ranking(stratum, f"critical-difference-{number}" if title else "critical-difference")
    if not cases.complete().empty:
        ranking = rank_cases(cases)
        if split:
            st.caption(_SIGNS)
            _show_ranks(rank_table([("All", cases), *strata.items()], list(ranking.mean_ranks)), "ranks")
        else:
            pairs = remembered((view.key, repr(ranking)), ranking.pairs)
            show_numbers(pairs, "rank-pairs", "Each pair's gap in mean rank, and its p-value")


def _show_ranking(cases: Cases, name: str) -> None:
    if cases.complete().empty:
        st.info(cases.description())
        return
    ranking = rank_cases(cases)
    st.markdown(plain(ranking.finding()))
    show_chart(
        critical_difference_diagram(ranking),
        name,
        alt=f"Critical-difference diagram. {ranking.finding()}",
        width=960,
    )


def show_tables(view: View) -> None:
    tables = view.computed(thesis_tables, choose_measures())
    if not tables:
        st.info(_NOTHING_TO_RANK)
        return
    st.caption(
        f"{_SIGNS} As in the thesis, the cases are not independent, so a sign is no proof of significance."
    )
    for table in tables:
        st.subheader(table.title, anchor=False)
        st.caption(plain(f"Like the thesis's Table {table.thesis_number}. {table.cases_text}"))
        _show_ranks(table.table, f"ranks-of-{table.title.lower()}")


def _show_ranks(table: pd.DataFrame, name: str) -> None:
    signs = {
        column: st.column_config.TextColumn(" ", width=36, help=column, alignment="center")
        for column in table.columns
        if " vs " in column
    }
    columns = number_columns(table, "center") | signs
    show_table(table, name, alt="Mean ranks", column_config=columns, height="content", placeholder="–")
