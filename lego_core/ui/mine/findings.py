"""What a search found: the verdict, the best few findings, and the table of all descriptions."""

from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from lego_core.arrays.statistics import ALPHA
from lego_core.charts.card import card_html
from lego_core.data.dataset import Dataset
from lego_core.mining.noise import Verdict
from lego_core.mining.subgroup import Subgroup
from lego_core.mining.verdict import noise_summary
from lego_core.ui.shared import searches, verdicts, view
from lego_core.ui.shared.listing import Heading, show_listing
from lego_core.ui.shared.searches import Search
from lego_core.ui.shared.text import plain

COLUMNS = {
    "rank": Heading("Rank", ",d"),
    "description": Heading("Description", share=30),
    "what_changed": Heading(
        "What changed", help="The link that differs most from the other rows'.", share=30
    ),
    "verdict": verdicts.COLUMN,
    "p_value": Heading("p", ".2f", "How often the search does as well on noise, the attributes allowed for."),
    "p_value_crude": Heading("Crude p", ".2f", "The same, without adjusting for the attributes."),
    "p_value_shuffled": Heading(
        "Shuffle p", ".2f", "From an earlier test, which does not tell whether a link changes."
    ),
    "rows": Heading("Rows", ",d"),
    "coverage": Heading("Coverage", ".1%", "The share of all rows."),
    "quality": Heading(
        "Quality", lambda q: f"{q:,.0f}" if abs(q) >= 100 else f"{q:.3g}", "Higher is more exceptional."
    ),
    "distance": Heading("Distance", ".3f", "The share of label pairs on which the two networks differ."),
    "similar": Heading("Folded", ",d", "Near-duplicates folded under this description."),
}
_CARDS = 3


def show_verdict(dataset: Dataset, search: Search) -> None:
    result = search.result
    look = verdicts.LOOKS[search.table["verdict"].iloc[0]]
    with st.container(key="answer", horizontal=True, vertical_alignment="center"):
        if result.noise is not None or not searches.will_test(dataset, search):
            headline, detail = map(plain, noise_summary(result))
            st.markdown(f":{look.colour}[{look.icon}] **{headline}** {detail}", width="stretch")
        if result.noise is None:
            searches.follow_noise_test(dataset, search, "Is it real? Repeating the search on noise…")
    if result.settings.pairs:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                "Only the chosen links were searched. If you chose them after seeing results on these rows, "
                "the p-values are too small."
            )
            every = [dataset, replace(result.settings, pairs=None)]
            st.button("Search all pairs", size="small", on_click=searches.start_search, args=every)


def show_findings(search: Search) -> None:
    result = search.result
    ranks = [index + 1 for index in result.findings[:_CARDS].tolist() if _has_news(result[index])]
    for place, rank in zip(st.columns(len(ranks)) if ranks else (), ranks, strict=True):
        with place.container(border=True, height="stretch", gap="xsmall", key=f"card-{rank}"):
            _show_card(search, rank, alone=len(ranks) == 1)
    _show_table(search)


def _has_news(subgroup: Subgroup) -> bool:
    """Whether a card would say more than that no link changes."""
    return subgroup.verdict.differs or bool((subgroup.links["p_value"] <= ALPHA).any())


def _show_card(search: Search, rank: int, alone: bool) -> None:
    """A card that has the row to itself puts its drawing beside the words."""
    subgroup = search.result[rank - 1]
    words, drawing = (
        st.columns([2, 1], gap="medium", vertical_alignment="center") if alone else (nullcontext(),) * 2
    )
    with words:
        verdicts.show_badge(subgroup)
        st.markdown(f"#### {plain(subgroup.description)}", anchors=False)
        st.markdown(plain(subgroup.sentence))
    if not alone:
        st.space("stretch")
    with drawing:
        if card := card_html(subgroup):
            st.container(key=f"change-{rank}").html(card)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        st.caption(verdicts.size(subgroup))
        arrow: Any = {"icon": ":material/arrow_forward:", "icon_position": "right", "size": "small"}
        kind: Any = "primary" if subgroup.verdict == Verdict.STANDS_OUT else "secondary"
        if st.button("Inspect", key=f"inspect-{rank}", type=kind, **arrow):
            searches.inspect(rank)


def _show_filters(search: Search) -> None:
    restart = {"on_change": view.clear, "args": [f"{searches.TABLE}-page"]}
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        view.kept(
            searches.FILTER,
            st.text_input,
            "Filter",
            placeholder="Filter by attribute or value",
            label_visibility="collapsed",
            icon=":material/filter_list:",
            live=True,
            **restart,
        )
        view.kept(
            searches.FOLD,
            st.toggle,
            "Fold near-duplicates",
            True,
            help="Descriptions that share at least half of their rows count as one finding.",
            **restart,
        )
        untested = search.result.noise is None
        view.kept(
            searches.ONLY_STANDING, st.toggle, "Only those that stand out", disabled=untested, **restart
        )


def _show_table(search: Search) -> None:
    result = search.result
    st.subheader("All descriptions", anchor=False)
    _show_filters(search)
    table = search.listed()
    st.caption(
        f"**Click a row to inspect it.** {len(table):,} of {len(result):,} descriptions, from "
        f"{result.evaluated:,} candidates."
    )
    if table.empty:
        st.info("No description passes these filters.")
        return

    def with_changes(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(what_changed=result.changes(rows.index.to_numpy() - 1))

    show_listing(
        table,
        searches.TABLE,
        COLUMNS,
        alt="The descriptions",
        on_open=searches.inspect,
        complete=with_changes,
    )
