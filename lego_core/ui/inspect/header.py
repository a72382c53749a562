"""Which description is open, the way to its neighbours, and what was found in it."""

import json
from dataclasses import replace

import streamlit as st

from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.mining.description import Description
from lego_core.mining.noise import Verdict
from lego_core.mining.subgroup import Subgroup
from lego_core.ui.inspect.note import show_star_and_note
from lego_core.ui.inspect.rule_editor import show_editor
from lego_core.ui.shared import address, searches, verdicts, view
from lego_core.ui.shared.searches import Search
from lego_core.ui.shared.text import plain


def _addressed_rank(search: Search) -> int:
    rank = address.recall("rank") or ""
    if rank.isdecimal() and len(rank) < 10:
        return min(max(int(rank), 1), len(search.result))
    return int(search.table.index[0])


def _addressed_description(search: Search) -> Description:
    """The rule that the user wrote or edited, or else the one at the rank."""
    rule = address.recall("rule")
    if rule is None:
        return search.result.descriptions[_addressed_rank(search) - 1]
    try:
        description = Description.from_record(json.loads(rule))
        description.covers(search.result.X.head(1)), str(description)
    except ValueError, TypeError, OverflowError, RecursionError:
        address.remember(rule=None)
        raise LegoError(
            "The description in this link does not fit this dataset. Reload to see the best one."
        ) from None
    return description


def show_header(dataset: Dataset, search: Search) -> Subgroup:
    """The page ends here if the description leaves nothing to compare."""
    description = _addressed_description(search)
    rank = search.result.rank_of(description)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _show_steps(search, rank)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            show_star_and_note(dataset, description)
        editing = view.kept(searches.EDITING, st.toggle, "Edit the rule")
        if st.button("Try in an experiment", icon=":material/arrow_forward:", icon_position="right"):
            # Imported on the click, so that this page does not wait for the classifiers.
            from lego_core.ui.experiment import form

            form.open_with(replace(search.result.settings, pairs=None))
    st.header(plain(description), anchor=False)
    with st.container(border=editing, gap="xsmall"):
        if editing:
            show_editor(dataset.X, description)

    covered = description.covers(dataset.X) if rank is None else search.subgroup(description).mask
    if not covered.any():
        st.info("No row meets all of these conditions. Loosen or drop one.", icon=":material/filter_alt_off:")
        st.stop()
    if covered.all():
        st.info(f"This covers all {len(covered):,} rows. Add a condition, to compare some with the rest.")
        st.stop()
    subgroup = search.subgroup(description)
    _show_finding(dataset, search, subgroup, found=rank is not None)
    return subgroup


def _show_steps(search: Search, rank: int | None) -> None:
    """Previous and Next follow the Mine page's table, as it is filtered and sorted."""

    def step(label: str, targets: list[int], icon: str) -> None:
        to = {"rank": targets[0] if targets else None, "rule": None}
        st.button(
            label, icon=f":material/{icon}:", disabled=not targets, on_click=address.remember, kwargs=to
        )

    if not len(search.result):
        return
    if rank is None:
        step(f"Back to rank {_addressed_rank(search):,}", [_addressed_rank(search)], "undo")
        return
    ranks = search.listed().index.tolist()
    if rank not in ranks:
        ranks = sorted([rank, *ranks])
    place = ranks.index(rank)
    step("Previous", ranks[:place][-1:], "chevron_left")
    st.markdown(f"Rank {rank:,} of {len(search.result):,}", width="content")
    step("Next", ranks[place + 1 :], "chevron_right")


def _show_finding(dataset: Dataset, search: Search, subgroup: Subgroup, found: bool) -> None:
    facts = [f"{verdicts.size(subgroup)} of {plain(dataset.name)}" + ", generated data" * dataset.generated]
    with st.container(horizontal=True, vertical_alignment="center", key="facts"):
        if not found:
            meaning = "The search did not find this rule, so its noise test does not apply."
            st.badge(
                "Your own rule, not tested against noise", icon=":material/edit:", color="gray", help=meaning
            )
        elif subgroup.verdict != Verdict.UNTESTED:
            facts.insert(0, f"p = {subgroup.p_value:.2f} (crude {subgroup.p_value_crude:.2f})")
            verdicts.show_badge(subgroup)
        elif not searches.will_test(dataset, search):
            verdicts.show_badge(subgroup)
        st.caption(" · ".join(facts), width="content")
        if found and subgroup.verdict == Verdict.UNTESTED:
            searches.follow_noise_test(dataset, search, "Testing against noise…")
    st.container(key="sentence").markdown(plain(subgroup.sentence))
