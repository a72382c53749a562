"""The numbers behind the drawings: every link inside against outside, and the one that is picked."""

import time
from typing import Any

import pandas as pd
import streamlit as st

from lego_core.charts.links import forest_figure
from lego_core.mining.sentences import ratio_in_words
from lego_core.mining.subgroup import Subgroup
from lego_core.networks.network import Pair
from lego_core.networks.probabilities import probability_table
from lego_core.text.names import without_stem
from lego_core.text.phrases import p_figure, p_text, two_digits
from lego_core.ui.shared import view
from lego_core.ui.shared.listing import Heading, show_listing
from lego_core.ui.shared.networks import show_network
from lego_core.ui.shared.text import plain

_PICKED = "rank.picked"
_IN_THE_FOREST, _ON_OFFER = 8, 50  # links, strongest change first
# For a second, since the panel grows as its tables are drawn.
_SCROLL = """{
  const panel = document.querySelector(".st-key-picked");
  const watcher = new ResizeObserver(() => panel.scrollIntoView({block: "nearest", behavior: "smooth"}));
  watcher.observe(panel);
  setTimeout(() => watcher.disconnect(), 1000);
}"""
_PROBABILITIES = {
    "probability": Heading("Chance", ".1%"),
    "rows": Heading("Rows", ",d"),
    "given": Heading("Given its parents", share=75),
}


_COLUMNS = {
    "link": Heading("Link", share=22),
    "reading": Heading("What the test says", share=22),
    "odds_ratio_inside": Heading(
        "Odds ratio here", two_digits, "Above 1 they go together; below, they avoid each other."
    ),
    "odds_ratio_outside": Heading("Odds ratio elsewhere", two_digits),
    "ratio": Heading("Here ÷ elsewhere", two_digits),
    "interval": Heading("95% interval"),
    "p_value": Heading("p", p_figure, "Corrected for the number of pairs, but not for the search."),
    "both_inside": Heading("Both here", ",d", "Rows with both labels."),
    "both_outside": Heading("Both elsewhere", ",d"),
}


def pick(one: str, other: str) -> None:
    """A link, or one label twice."""
    view.put(_PICKED, (one, other))
    st.session_state["just-picked"] = True


def picked(subgroup: Subgroup) -> Pair | None:
    network = subgroup.learner.global_network
    match view.get(_PICKED):
        case [str(one), str(other)] if {one, other} <= set(network.labels):
            return network.pair(one, other)
    return None


def show_links(subgroup: Subgroup) -> None:
    links, names = subgroup.links, without_stem(subgroup.learner.labels)
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("The links, here and elsewhere", anchor=False)
        figure = forest_figure(subgroup, most=_IN_THE_FOREST, picked=picked(subgroup))
        show_network(figure, "forest", "Each link's odds ratio here and elsewhere", pick)
    with right.container(border=True, key="picked"):
        _show_picked(subgroup, names)

    def with_intervals(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(interval=[ratio_in_words(link, "ratio")[1] for link in rows.itertuples()])

    st.subheader("Every pair", anchor=False)
    show_listing(
        links.assign(link=links["label_a"].map(names) + " – " + links["label_b"].map(names)),
        "rank.links",
        _COLUMNS,
        alt="Every pair of labels, strongest change first",
        on_open=lambda row: pick(*links.loc[row, ["label_a", "label_b"]]),
        complete=with_intervals,
        download=lambda rows: rows[links.columns],
    )


def _odds_ratio(link: Any, side: str) -> str:
    """One side's ratio and interval, or its direction in words where a count is too small to give them."""
    ratio, interval = ratio_in_words(link, f"odds_ratio_{side}")
    return f"**{ratio}** ({interval})" if ratio else getattr(link, side)


def _show_picked(subgroup: Subgroup, names: dict[str, str]) -> None:
    """The link or label that the user picked; at first, the link that changed most."""
    links, chosen = subgroup.links, picked(subgroup)
    options = [
        *zip(links["label_a"][:_ON_OFFER], links["label_b"], strict=False),
        *zip(names, names, strict=True),
    ]
    if chosen:
        view.put(_PICKED, chosen)  # in the order of the options
    one, other = view.kept(
        _PICKED,
        st.selectbox,
        "Click a link or a label in a drawing, or pick one here",
        dict.fromkeys([*options, chosen or options[0]]),
        format_func=lambda pair: " – ".join(names[label] for label in dict.fromkeys(pair)),
    )
    if one == other:
        _show_label(subgroup, one, names)
    else:
        _show_link(subgroup, one, other, names)
    if st.session_state.pop("just-picked", False):
        # The time makes it a new script, which the browser runs again.
        st.html(f"<script>{_SCROLL} // {time.time()}</script>", unsafe_allow_javascript=True)


def _show_link(subgroup: Subgroup, one: str, other: str, names: dict[str, str]) -> None:
    links = subgroup.links
    link: Any = next(links[(links["label_a"] == one) & (links["label_b"] == other)].itertuples())
    test = "" if pd.isna(link.p_value) else f" ({p_text(link.p_value)})"
    text = f"**{link.reading.capitalize()}**{test}."
    if not pd.isna(link.ratio):
        text += " The odds ratio here is {} times that elsewhere ({}).".format(*ratio_in_words(link, "ratio"))
    st.markdown(text)
    sides = {"inside": subgroup.rows, "outside": len(subgroup.mask) - subgroup.rows}
    cells = {
        "both": "Both",
        "only_a": f"Only {plain(names[one])}",
        "only_b": f"Only {plain(names[other])}",
        "neither": "Neither",
    }
    lines = [["Rows", "Here", "Elsewhere"], ["---", "--:", "--:"]]
    for cell, title in cells.items():
        counts = {side: getattr(link, f"{cell}_{side}") for side in sides}
        lines.append([title, *(f"{n:,} :gray[({n / sides[side]:.0%})]" for side, n in counts.items())])
    lines.append(["Odds ratio (95% interval)", *(_odds_ratio(link, side) for side in sides)])
    st.markdown("\n".join(f"| {' | '.join(line)} |" for line in lines))
    fixed = "the other labels and the attributes" if subgroup.is_adjusted else "the other labels"
    st.caption(f"The odds ratios hold {fixed} fixed, so they are not those of these counts alone.")


def _show_label(subgroup: Subgroup, label: str, names: dict[str, str]) -> None:
    for title, network in (
        ("This subgroup", subgroup.network),
        ("All rows", subgroup.learner.global_network),
    ):
        st.markdown(f"**{title}:** {network.frequencies[label]:.1%} have {plain(names[label])}.")
        name = f"rank.probabilities-{title.split()[-1]}"
        show_listing(
            probability_table(network, label, names),
            name,
            _PROBABILITIES,
            alt=f"{title}: the label's chances",
        )
