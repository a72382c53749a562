"""The networks themselves: side by side, overlaid, resampled, and against another subgroup's."""

import numpy as np
import pandas as pd
import streamlit as st

from lego_core.charts.networks import READING, network_figure, overlay_figure, stability_figure
from lego_core.mining.result import MiningResult, Subgroup
from lego_core.mining.stability import RESAMPLES, link_stability
from lego_core.networks.comparison import Comparison
from lego_core.text.names import without_stem
from lego_core.ui.inspect import numbers
from lego_core.ui.shared.display import show_table
from lego_core.ui.shared.networks import show_network
from lego_core.ui.shared.text import plain

_V_STRUCTURE = (
    "A v-structure is two unlinked labels that share a child: they depend on each other once the child is "
    "known."
)
_EASY_TO_READ = 8  # labels
_COMPARABLE = 200  # descriptions on offer, from the top of the table


def show_networks(Y: pd.DataFrame, result: MiningResult, subgroup: Subgroup) -> None:
    whole = result.global_network
    comparison = Comparison(whole, subgroup.network)

    def pick(one: str, other: str) -> None:
        st.session_state["picked"] = one, other

    def pick_from_afar(one: str, other: str) -> None:
        pick(one, other)
        st.toast(
            "Its numbers are below, beside **What changed**.", icon=":material/arrow_downward:", duration=3
        )

    focus = None
    if len(whole.labels) > _EASY_TO_READ:
        focus = st.selectbox(
            "Focus",
            whole.labels,
            None,
            without_stem(whole.labels).__getitem__,
            placeholder="Show only the links of one label",
            label_visibility="collapsed",
            width=340,
        )
    left, right = st.columns(2, border=True)
    with left:
        st.markdown("**All rows**")
        show_network(
            network_figure(whole, focus=focus), "global-network", "The network on all rows", pick_from_afar
        )
    with right:
        st.markdown("**This subgroup**")
        show_network(
            network_figure(subgroup.network, focus=focus),
            "subgroup-network",
            "The subgroup's network",
            pick_from_afar,
        )
    st.caption(READING)
    left, right = st.columns(2, border=True)
    with left:
        st.markdown("**What changed**")
        show_network(overlay_figure(comparison, focus=focus), "overlay", "Kept, gained and lost links", pick)
        st.caption(f"{_V_STRUCTURE} Click the legend to show or hide a kind of change.")
    with right:
        numbers.show_picked(Y, comparison, subgroup)


@st.cache_data(max_entries=64, show_spinner="Resampling…")
def _stability(_subgroup: Subgroup, key: str) -> dict[tuple[str, str], float]:
    return link_stability(_subgroup)


def show_stability(result: MiningResult, subgroup: Subgroup, key: str) -> None:
    st.markdown(
        f"The subgroup's network was learned again on {RESAMPLES} bootstrap samples of its rows. A link that "
        "appears in few of them, or a lost link that appears in many, rests on a few rows."
    )
    shares, whole, own = _stability(subgroup, key), result.global_network, subgroup.network
    pairs = sorted({*shares, *whole.skeleton, *own.skeleton}, key=lambda pair: (-shares.get(pair, 0), pair))
    names = without_stem(whole.labels)
    table = pd.DataFrame(
        [
            (
                " – ".join(map(names.__getitem__, pair)),
                shares.get(pair, 0.0),
                pair in own.skeleton,
                pair in whole.skeleton,
            )
            for pair in pairs
        ],
        columns=["Link", "Share of resamples", "In this subgroup", "In all rows"],
    )
    left, right = st.columns(2)
    with left:
        show_network(stability_figure(own, shares), "stability", "How often each link appears")
    with right:
        share = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1)
        show_table(
            table,
            "link-stability",
            alt="How often each link appears",
            column_config={"Share of resamples": share},
        )


def show_comparison(result: MiningResult, subgroup: Subgroup, ranks: np.ndarray) -> None:
    others = [
        int(rank) for rank in ranks[:_COMPARABLE] if result.descriptions[rank - 1] != subgroup.description
    ]
    rank = st.selectbox(
        "Compare with",
        others,
        format_func=lambda rank: f"{rank}. {result.descriptions[rank - 1]}",
        help=f"The first {_COMPARABLE} rows of the table on the Mine page. Filter there to reach others.",
    )
    if rank is None:
        st.info("The table on the Mine page holds no other description.")
        return
    other = result[rank - 1]
    comparison = Comparison(subgroup.network, other.network)
    with st.container(horizontal=True):
        st.metric("Rows in both", f"{(subgroup.mask & other.mask).sum():,}")
        st.metric("Only in this one", f"{(subgroup.mask & ~other.mask).sum():,}")
        st.metric("Only in the other", f"{(~subgroup.mask & other.mask).sum():,}")
        st.metric("Label pairs that differ", f"{comparison.edits} of {subgroup.learner.pairs:,}")
    for place, shown, name in zip(
        st.columns(2, border=True), (subgroup, other), ("this", "other"), strict=True
    ):
        with place:
            st.markdown(f"**{plain(shown.description)}**")
            show_network(
                network_figure(shown.network), f"{name}-network", f"The network of {name} description"
            )
    left, right = st.columns(2, border=True)
    with left:
        st.markdown("**From this one to the other**")
        show_network(overlay_figure(comparison), "difference", "Links kept, gained and lost")
    with right:
        numbers.show_changes(comparison, "differences")
