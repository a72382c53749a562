"""Which description is open, the way to its neighbours, and its figures at a glance."""

import json

import numpy as np
import streamlit as st

from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.mining.description import Description
from lego_core.mining.evidence import change_sentence
from lego_core.mining.noise import ALPHA
from lego_core.mining.notes import Note, load_notes, update_note
from lego_core.mining.result import MiningResult, Subgroup
from lego_core.mining.settings import QUALITIES
from lego_core.ui.shared import address
from lego_core.ui.shared.text import plain


def current_rank(result: MiningResult) -> int:
    rank = address.recall("rank") or ""
    return min(max(int(rank), 1), len(result)) if rank.isdecimal() and len(rank) < 10 else 1


def own_rule(result: MiningResult) -> Description | None:
    """The rule that the user wrote or edited, unless it is just what the search found."""
    rule = address.recall("rule")
    if rule is None:
        return None
    try:
        description = Description.from_record(json.loads(rule))
        description.covers(result.X.head(1)), str(description)
    except (ValueError, TypeError, OverflowError, RecursionError):
        address.remember(rule=None)
        raise LegoError(
            "The description in this link does not fit this dataset. Refresh to see the best one."
        ) from None
    return None if description == result.descriptions[current_rank(result) - 1] else description


def listed_ranks(search: str, result: MiningResult) -> np.ndarray:
    """The ranks in the Mine page's table, as it was last filtered."""
    listed_search, ranks = st.session_state.get("listed", (None, ()))
    return ranks if listed_search == search and len(ranks) else result.findings + 1


def show_navigation(search: str, result: MiningResult, edited: bool) -> None:
    rank, ranks = current_rank(result), listed_ranks(search, result)

    def step(label: str, targets: np.ndarray, icon: str) -> None:
        to = {"rank": int(targets[0]) if len(targets) else None, "rule": None}
        st.button(
            label, icon=f":material/{icon}:", disabled=not len(targets), on_click=address.remember, kwargs=to
        )

    if edited:
        step(f"Back to rank {rank}", np.array([rank]), "undo")
        return
    step("Previous", ranks[ranks < rank][::-1], "chevron_left")
    st.markdown(f"Rank {rank:,} of {len(result):,}", width="content")
    step("Next", ranks[ranks > rank], "chevron_right")


def show_star_and_note(dataset: Dataset, description: Description) -> None:
    note = load_notes(dataset).get(description, Note())
    st.button(
        "Starred" if note.starred else "Star",
        icon=":material/star:",
        type="primary" if note.starred else "secondary",
        on_click=lambda: update_note(dataset, description, starred=not note.starred),
    )
    # The stored text is in the key, so that the box follows what another tab wrote.
    key = f"note-{hash((dataset.fingerprint, description, note.text))}"
    st.text_input(
        "Note",
        note.text,
        key=key,
        placeholder="Add a note",
        label_visibility="collapsed",
        icon=":material/edit_note:",
        on_change=lambda: update_note(dataset, description, text=st.session_state[key]),
    )


def show_summary(dataset: Dataset, result: MiningResult, subgroup: Subgroup, edited: bool) -> None:
    if edited:
        p_value, meaning = (
            "none",
            "Your own rule was not part of the search, so its noise test does not apply.",
        )
    elif subgroup.p_value is None:
        p_value, meaning = "not tested yet", "The noise test on the Mine page gives it."
    else:
        verdict = "stands out" if subgroup.p_value <= ALPHA else "within noise"
        p_value, meaning = (
            f"{subgroup.p_value:.2f}, {verdict}",
            "How often a search on shuffled labels does as well.",
        )
    with st.container(horizontal=True):
        st.metric("Rows", f"{subgroup.rows:,} ({subgroup.coverage:.0%})")
        st.metric("Label pairs changed", f"{subgroup.edits} of {subgroup.learner.pairs:,}")
        st.metric(
            "Quality",
            f"{subgroup.quality:.3f}",
            help=f"{QUALITIES[result.settings.quality]}. The Quality tab shows how it comes about.",
        )
        st.metric("p-value", p_value, help=meaning)
    st.markdown(plain(change_sentence(dataset.Y, subgroup)))
