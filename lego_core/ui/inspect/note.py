"""A description's star and note."""

import streamlit as st

from lego_core.data.dataset import Dataset
from lego_core.mining.description import Description
from lego_core.mining.notes import note_on, update_note
from lego_core.ui.shared.text import shown_errors


def show_star_and_note(dataset: Dataset, description: Description) -> None:
    """The note is saved at every pause in the typing."""
    note, state = note_on(dataset, description), st.session_state
    key = f"note-{hash((dataset.fingerprint, description.key))}"
    seen = f"{key}-seen"  # the stored text that the box started from

    def star() -> None:
        with shown_errors():
            update_note(dataset, description, starred=not note.starred)

    def save() -> None:
        with shown_errors():
            saved = update_note(dataset, description, text=state[key], seen=state[seen])
            if saved.text != state[key]:
                st.toast("Another tab changed this note too. Both texts are kept.", icon=":material/merge:")
            state[seen], state["note-saved"] = state[key], key

    if key not in state or state.get(seen) != note.text:
        state[key] = state[seen] = note.text
    st.button(
        "Starred" if note.starred else "Star",
        icon=":material/star:",
        type="primary" if note.starred else "secondary",
        on_click=star,
    )
    st.text_input(
        "Note",
        key=key,
        placeholder="Add a note",
        label_visibility="collapsed",
        icon=":material/edit_note:",
        live="400ms",
        on_change=save,
    )
    if state.get("note-saved") == key and state[key] == note.text:
        st.caption(":material/check: Saved", width="content")
