"""The Results page's tabs on ranks: critical-difference diagrams, and tables like the thesis's."""

from dataclasses import replace

import streamlit as st

from lego_core.charts.critical_difference import critical_difference_diagram
from lego_core.evaluation.cases import Cases, make_cases, varied_settings
from lego_core.evaluation.factors import FACTORS
from lego_core.evaluation.ranks import DEFAULT_POST_HOC, POST_HOC_TESTS, Ranking, rank_cases
from lego_core.evaluation.tables import rank_table, stratified, thesis_tables
from lego_core.ui.results.header import POST_HOC, Results, remembered, show_numbers
from lego_core.ui.shared import view
from lego_core.ui.shared.display import file_stem, show_chart
from lego_core.ui.shared.text import plain

_CASES = {False: "Every combination", True: "One for each dataset"}
_SIGNS = (
    "Mean ranks; 1 is best. Between neighbours, > means that the left one is clearly ahead, < that the right "
    "one is, and = that they cannot be told apart. CD is Nemenyi's critical difference, and p is Friedman's "
    "(Wilcoxon's for two)."
)
_NOTHING_TO_RANK = "Ranks take at least two attribute sets, selectors, methods or learners with results."


def _choose_test() -> str:
    return view.choice(
        POST_HOC,
        st.segmented_control,
        "Test of pairs",
        POST_HOC_TESTS,
        help="Nemenyi's test, which the thesis uses, judges a pair by its mean ranks, and so also by what "
        "else is compared. Wilcoxon's test with Holm's correction looks at the pair's own scores.",
    )


def _download_name(results: Results, *parts: str) -> str:
    """A download's file name, which tells one diagram's files from another's."""
    return "-".join(file_stem(part[:24]).lower() for part in (results.source.title, *parts) if part)


def show_diagram(results: Results) -> None:
    factors = results.computed(varied_settings)
    if not factors:
        st.info(_NOTHING_TO_RANK)
        return
    controls = st.container(horizontal=True)
    titled = FACTORS.__getitem__
    factor = view.kept("results.compare", controls.selectbox, "Compare", factors, 0, titled, width=170)
    with controls:
        names = results.choose_measures()
    cases = results.computed(make_cases, factor, names)
    splits = [other for other in FACTORS if other != factor and len(cases.levels(other)) > 1]
    with controls:
        options = {"placeholder": "All together", "width": 190}
        split = view.kept(
            "results.split", st.selectbox, "Separately for each", splits, None, titled, **options
        )
        if "dataset" in splits and len(splits) > 1:
            cases = replace(cases, pooled=_choose_pooling())
        test = _choose_test() if len(cases.losses.columns) > 2 else DEFAULT_POST_HOC

    st.caption("In each case the best gets rank 1. The dots on an orange bar cannot be told apart.")
    about = names[0] if len(names) == 1 else f"{len(names)} measures"
    name = _download_name(
        results, f"{factor} ranks", about, "by dataset" * cases.pooled, test * (test != DEFAULT_POST_HOC)
    )
    strata = stratified(cases, split) if split else {"": cases}
    for number, (title, stratum) in enumerate(strata.items(), 1):
        if title:
            st.subheader(plain(title), anchor=False)
        key = (results.key, factor, names, cases.pooled, test, split, title)
        _show_ranking(
            stratum, test, key, f"{number}-{file_stem(title[:16])}-{name}" if title else name, not split
        )
    if split and not cases.complete().empty:
        st.subheader("Side by side", anchor=False)
        st.caption(_SIGNS)
        table = rank_table([("All", cases), *strata.items()], list(rank_cases(cases).mean_ranks), test)
        show_numbers(table, f"{name}-by-{split}", "Mean ranks", height="content")


def _choose_pooling() -> bool:
    return view.choice(
        "results.pooled",
        st.segmented_control,
        "Cases",
        _CASES,
        help="The thesis counts every combination of dataset, measure and settings as a case. Those "
        "are not independent: only one case for each dataset can show that a difference is significant.",
    )


def _show_ranking(cases: Cases, test: str, key: tuple, name: str, with_tables: bool) -> None:
    if cases.complete().empty:
        st.info(plain(cases.description()))
        return
    ranking: Ranking = remembered(key, lambda: rank_cases(cases, test))
    st.markdown(plain(ranking.finding()))
    alt = f"Critical-difference diagram. {ranking.finding()}"
    show_chart(critical_difference_diagram(ranking), f"{name}-diagram", alt=alt, width=960)
    if with_tables:
        means, pairs = st.columns([2, 3])
        with means:
            show_numbers(ranking.table(), name, "The mean ranks, and the critical difference")
        with pairs:
            table = remembered((key, "pairs"), ranking.pairs)
            show_numbers(table, f"{name}-pairs", "Each pair's gap in mean rank, and its p-value")


def show_tables(results: Results) -> None:
    with st.container(horizontal=True):
        names, test = results.choose_measures(), _choose_test()
    tables = results.computed(thesis_tables, names, test)
    if not tables:
        st.info(_NOTHING_TO_RANK)
        return
    st.caption(f"{_SIGNS} Cases from one dataset are not independent, so their signs prove no significance.")
    for table in tables:
        st.subheader(table.title, anchor=False)
        st.caption(plain(f"Like the thesis's Table {table.thesis_number}. {table.cases_text}"))
        name = _download_name(results, f"ranks of {table.title}", test * (test != DEFAULT_POST_HOC))
        show_numbers(table.table, name, "Mean ranks", height="content")
