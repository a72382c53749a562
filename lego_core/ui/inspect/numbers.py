"""The numbers behind the networks: a link's counts, a label's table, the quality, and what-if queries."""

from typing import Any

import pandas as pd
import streamlit as st

from lego_core.charts.style import shorten
from lego_core.charts.subgroups import shares_figure
from lego_core.mining.evidence import Association, label_frequencies
from lego_core.mining.quality import shift_terms, size_weight
from lego_core.mining.result import MiningResult, Subgroup
from lego_core.networks.comparison import Comparison
from lego_core.networks.probabilities import SAMPLES, probability_table, what_if
from lego_core.text.names import without_stem
from lego_core.text.phrases import counted
from lego_core.ui.shared.display import show_chart, show_table
from lego_core.ui.shared.text import plain

_ASKED_AT_FIRST = 14


def show_picked(Y: pd.DataFrame, comparison: Comparison, subgroup: Subgroup) -> None:
    """The link or label that was clicked last; at first, a link that changed."""
    labels = comparison.before.labels
    names = without_stem(labels)
    options = [*(pair for pairs in comparison.changes.values() for pair in pairs), *comparison.kept]
    options += [(label, label) for label in labels]
    picked = st.session_state.get("picked")
    if picked is None or not set(picked) <= set(labels):
        picked = options[0]
    st.session_state["picker"] = picked
    one, other = st.selectbox(
        "**Click a link or a label** in a drawing, or pick one here",
        list(dict.fromkeys([*options, picked])),
        format_func=lambda pair: " – ".join(names[label] for label in dict.fromkeys(pair)),
        key="picker",
        on_change=lambda: st.session_state.update(picked=st.session_state["picker"]),
    )
    if one == other:
        _show_label(comparison, one, names)
    else:
        _show_link(Y, subgroup, one, other, names)


def _show_link(Y: pd.DataFrame, subgroup: Subgroup, one: str, other: str, names: dict[str, str]) -> None:
    # Side by side, the tables have room for short names only.
    places = st.columns(2) if len(names[one]) + 2 * len(names[other]) <= 27 else [st.container()] * 2
    for place, side, mask in zip(places, ("Inside", "Outside"), (subgroup.mask, ~subgroup.mask), strict=True):
        association = Association.between(Y[mask], one, other)
        with place:
            ratio = [
                f"{value:,.2f}" if value >= 0.1 else f"{value:.2g}" for value in association.odds_ratio or ()
            ]
            st.metric(f"Odds ratio {side.lower()} the subgroup", ratio[0] if ratio else "undefined")
            st.caption(
                f"95% interval {ratio[1]} to {ratio[2]}" if ratio else "One of the two is constant here."
            )
            down, across = shorten(names[one], 20), shorten(names[other], 20)
            table = pd.DataFrame(association.table, columns=[across, f"no {across}"])
            table.insert(0, "", [down, f"no {down}"], allow_duplicates=True)
            show_table(
                table, f"counts-{side.lower()}", alt=f"Rows by the two labels, {side.lower()} the subgroup"
            )
    st.caption(
        "Above 1 the two labels go together, and below 1 they avoid each other. These counts ignore the "
        "other labels, and the intervals do not allow for the search."
    )


def _show_label(comparison: Comparison, label: str, names: dict[str, str]) -> None:
    chance = {
        "Probability": st.column_config.ProgressColumn(format="percent", step=0.001, min_value=0, max_value=1)
    }
    for title, network in (("all rows", comparison.before), ("this subgroup", comparison.after)):
        st.markdown(f"The chance of {plain(names[label])} given its parents, in **{title}**")
        table = probability_table(network, label, names).rename(columns=str.capitalize)
        show_table(
            table,
            f"probabilities-{title}",
            alt=f"Probability table in {title}",
            column_config=chance,
            height=min(38 + 35 * len(table), 220),
        )


def show_changes(comparison: Comparison, name: str) -> None:
    names, table = without_stem(comparison.before.labels), comparison.to_frame()
    if table.empty:
        st.caption("Neither network has a link.")
        return
    table = table.replace({"label": names, "other label": names})
    table = table.rename(columns={"through": "shared child"}).rename(columns=str.capitalize)
    show_table(table, name, alt="Every changed and kept pair")


def show_quality(Y: pd.DataFrame, result: MiningResult, subgroup: Subgroup) -> None:
    comparison, learner = Comparison(result.global_network, subgroup.network), result.learner
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("How the quality comes about", anchor=False)
        changes = ", ".join(counted(len(pairs), name) for name, pairs in comparison.changes.items() if pairs)
        steps = [
            f"**Edit distance {subgroup.distance:.3f}**: {subgroup.edits} of {learner.pairs:,} label pairs "
            f"changed ({changes or 'none'})."
        ]
        if result.settings.quality == "weed":
            weight = size_weight(subgroup.rows, len(Y))
            steps += [
                f"**Size weight {weight:.3f}**: the square root of the entropy of splitting off "
                f"{subgroup.coverage:.1%} of the rows. It is 1 for half of them, and falls towards 0 for "
                "very few or nearly all.",
                f"**Quality {subgroup.quality:.3f}** = {subgroup.distance:.3f} × {weight:.3f}",
            ]
        elif result.settings.quality == "edit":
            steps += [f"**Quality {subgroup.quality:.3f}** is that distance itself."]
        else:
            inside, outside, whole = shift_terms(learner, learner.count(subgroup.mask))
            steps = [
                f"**{inside:,.1f} inside**: how much better the subgroup's network explains its labels than "
                "no links do, in nats (natural log units).",
                f"**{outside:,.1f} outside**: the same for a network on the other rows.",
                f"**{whole:,.1f} in all rows**: the same for the global network.",
                f"**Quality {subgroup.quality:,.1f}** = {inside:,.1f} + {outside:,.1f} − {whole:,.1f}. "
                "Below 0, a second network does not pay for itself.",
            ]
        st.markdown("\n".join(f"1. {step}" for step in steps))
        show_changes(comparison, "changes")
    with right:
        st.subheader("Label frequencies", anchor=False)
        constant = subgroup.network.constant_labels
        for value, word in ((0, "Never"), (1, "Always")):
            if names := [label for label in constant if constant[label] == value]:
                st.markdown(f"**{word} present here**, and so without links: {plain(', '.join(names))}.")
        if not constant:
            st.caption("No label is constant in this subgroup.")
        shares = label_frequencies(Y[list(learner.labels)], subgroup.mask).add_suffix(" the subgroup")
        show_chart(
            shares_figure(shares, "Rows with the label"),
            "label-frequencies",
            alt="Label frequencies inside and outside",
        )


def show_what_if(Y: pd.DataFrame, result: MiningResult, subgroup: Subgroup, key: str) -> None:
    labels = list(result.learner.labels)
    kept: dict[str, Any] = {"persist_state": "page", "format_func": without_stem(labels).__getitem__}
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.markdown("Fix some labels, and see what each network then expects of the others.")
        present = st.multiselect("Present", labels, labels[0], key=f"present-{key}", **kept)
        absent = st.multiselect(
            "Absent", [label for label in labels if label not in present], key=f"absent-{key}", **kept
        )
        asked = labels
        if len(labels) > _ASKED_AT_FIRST:
            frequent = list(Y[labels].sum().nlargest(_ASKED_AT_FIRST).index)
            asked = st.multiselect("Ask about", labels, frequent, key=f"asked-{key}", **kept)
    fixed = dict.fromkeys(present, 1) | dict.fromkeys(absent, 0)
    asked = [label for label in asked if label not in fixed]
    with right, st.spinner("Asking the networks…"):
        if not asked:
            st.info("Leave at least one label open.")
            return
        networks = {"this subgroup": subgroup.network, "all rows": result.global_network}
        answers = {name: what_if(network, fixed, asked) for name, network in networks.items()}
        if sampled := [name for name, (_, exact) in answers.items() if not exact]:
            st.caption(
                f"For {' and '.join(sampled)}, the network is too densely linked for an exact answer. It is "
                f"estimated from {SAMPLES:,} samples, and roughly so if you fix several rare labels."
            )
        chances = pd.DataFrame({name: chances for name, (chances, _) in answers.items()})
        show_chart(
            shares_figure(chances, "Probability of the label"),
            "what-if",
            alt="Probabilities under both networks",
        )
