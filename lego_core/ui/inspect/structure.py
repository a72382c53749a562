"""The networks themselves: beside the global one, resampled, and beside another subgroup's."""

import math
from functools import lru_cache

import pandas as pd
import streamlit as st

from lego_core.charts.changes import FEW_LABELS, change_figure
from lego_core.charts.matrices import matrix_figure
from lego_core.charts.networks import pair_figure, stability_figure
from lego_core.data.dataset import Dataset
from lego_core.mining.notes import load_starred
from lego_core.mining.stability import RESAMPLES, link_stability
from lego_core.mining.subgroup import Subgroup
from lego_core.networks.comparison import Comparison
from lego_core.text.names import without_stem
from lego_core.ui.inspect import links
from lego_core.ui.shared import searches, view
from lego_core.ui.shared.display import COMPACT
from lego_core.ui.shared.listing import Heading, show_listing
from lego_core.ui.shared.networks import panel_size, show_network
from lego_core.ui.shared.searches import Search
from lego_core.ui.shared.text import plain
from lego_core.ui.shared.window import window_size

_WIDE, _CONTROLS = 1200, 48  # pixels: a window with room beside the tabs, and a row of controls
_COMPARABLE = 200  # descriptions on offer, from the top of the table
_YES = {True: "yes", False: "no"}
_STABILITY = {
    "link": Heading("Link", share=46),
    "share": Heading("Share of resamples", ".0%"),
    "own": Heading("In this subgroup", words=_YES),
    "global": Heading("In all rows", words=_YES),
}
_EDITS = {
    "label": Heading("Label", share=25),
    "other label": Heading("Other label", share=25),
    "change": Heading("In the drawings"),
    "through": Heading("Shared child", share=25),
}
_V_STRUCTURE = (
    "A v-structure is two unlinked labels that share a child: they depend on each other once the child is "
    "known."
)


def _above(subgroup: Subgroup) -> int:
    """About how many pixels the page takes above the tabs' contents, as its rule and sentence wrap."""
    width = panel_size()[0]
    rule_lines = math.ceil(len(str(subgroup.description)) * 11 / width)
    sentence_lines = math.ceil(len(subgroup.sentence) * 7.7 / width)
    return 252 + 28 * rule_lines + 26 * sentence_lines


def _views(subgroup: Subgroup) -> dict[str, str]:
    """The drawings on offer, with their titles. The first is the default."""
    if len(subgroup.learner.labels) <= FEW_LABELS:
        return {"whole": "Networks", "matrix": "Matrix"}
    near = "Near the change" if subgroup.links["changed"].any() else "Nearest to a change"
    return {"changes": near, "whole": "Whole networks", "matrix": "Matrix"}


def show_networks(search: Search, subgroup: Subgroup) -> None:
    labels, edits = subgroup.learner.labels, search.result.settings.measure.edit_based
    is_wide = window_size()[0] >= _WIDE
    with st.container(gap="xsmall"):
        with st.container(
            horizontal=True, vertical_alignment="center", key="beside-tabs" if is_wide else None
        ):
            shown = view.choice("data.drawing", st.segmented_control, "View", _views(subgroup), **COMPACT)
            focus = view.kept(
                "data.focus",
                st.selectbox,
                "Focus",
                labels,
                None,
                without_stem(labels).get,
                placeholder="One label and its neighbours",
                label_visibility="collapsed",
                disabled=shown == "matrix",
                width=250,
            )
        picked, size = links.picked(subgroup), panel_size(above=_above(subgroup) + _CONTROLS * (not is_wide))
        if shown == "matrix":
            figure = matrix_figure(subgroup, picked=picked, size=size)
        else:
            whole = shown == "whole"
            figure = change_figure(subgroup, whole=whole, edits=edits, focus=focus, picked=picked, size=size)
        alt = f"The links in all rows and in the subgroup. {subgroup.sentence}"
        show_network(figure, "networks", alt, links.pick)
    if edits:
        st.caption(
            f"The two drawings differ on {subgroup.edits} of {subgroup.learner.pairs:,} label pairs. The "
            f"measure counts those edits, whether or not a link is tested to change. {_V_STRUCTURE}"
        )
    links.show_links(subgroup)


def show_edits(comparison: Comparison, name: str) -> None:
    names, table = without_stem(comparison.before.labels), comparison.to_frame()
    if table.empty:
        st.caption("Neither network has a link.")
        return
    st.caption("Differences between two drawings are not tested: a rare label's links come and go by chance.")
    table = table.replace({"label": names, "other label": names})
    show_listing(table, f"rank.{name}", _EDITS, alt="Every pair that either network links")


_stability = lru_cache(maxsize=16)(link_stability)


def show_stability(subgroup: Subgroup) -> None:
    st.markdown(
        f"The subgroup's network was learned again on {RESAMPLES} bootstrap samples of its rows. A link that "
        "appears in few of them, or a missing link that appears in many, rests on a few rows."
    )
    with st.spinner("Resampling…"):
        shares = _stability(subgroup)
    whole, own = subgroup.learner.global_network, subgroup.network
    pairs = sorted({*shares, *whole.skeleton, *own.skeleton}, key=lambda pair: (-shares.get(pair, 0), pair))
    names = without_stem(whole.labels)
    rows = [
        (
            " – ".join(map(names.__getitem__, pair)),
            shares.get(pair, 0.0),
            pair in own.skeleton,
            pair in whole.skeleton,
        )
        for pair in pairs
    ]
    left, right = st.columns(2, gap="medium")
    with left:
        figure = stability_figure(own, shares, size=panel_size(0.5, _above(subgroup) + _CONTROLS))
        show_network(figure, "stability", "How often each link appears")
    with right:
        table = pd.DataFrame(rows, columns=list(_STABILITY))
        show_listing(table, "rank.link-stability", _STABILITY, alt="How often each link appears")


def show_comparison(dataset: Dataset, search: Search, subgroup: Subgroup) -> None:
    starred = [rule for rule in load_starred(dataset) if 0 < rule.covers(dataset.X).mean() < 1]
    ranks = search.listed().index[:_COMPARABLE] if len(search.result) else []
    offered = [("★", rule) for rule in starred] + [
        (f"{rank}.", search.result.descriptions[rank - 1]) for rank in ranks
    ]
    others: dict[str, tuple] = {}
    for mark, rule in offered:
        if rule.key != subgroup.description.key:
            others.setdefault(searches.as_rule(rule), (mark, rule))
    chosen = view.kept(
        "search.compare",
        st.selectbox,
        "Compare with",
        others,
        format_func=lambda key: "{} {}".format(*others[key]),
        help=f"Your starred rules, and the first {_COMPARABLE} rows of the Mine page's table.",
    )
    if chosen is None:
        st.info("There is no other description yet. Star one, or mine.")
        return
    other = search.subgroup(others[chosen][1])
    both = int((subgroup.mask & other.mask).sum())
    st.markdown(
        f"**Rows in both: {both:,}.** Only in this one: {subgroup.rows - both:,}. Only in the other: "
        f"{other.rows - both:,}.  \n**In the other:** {plain(other.sentence)}"
    )
    titles = [str(subgroup.description), str(other.description)]
    figure = pair_figure(
        subgroup.network, other.network, titles, size=panel_size(above=_above(subgroup) + 3 * _CONTROLS)
    )
    show_network(figure, "comparison", "The networks of the two descriptions")
    show_edits(Comparison(subgroup.network, other.network), "differences")
