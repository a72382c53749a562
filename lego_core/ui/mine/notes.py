"""The descriptions that the user starred or wrote a note on, whichever search found them."""

import pandas as pd
import streamlit as st

from lego_core.data.dataset import Dataset
from lego_core.mining.notes import load_notes
from lego_core.ui.shared import searches
from lego_core.ui.shared.listing import Heading, show_listing
from lego_core.ui.shared.searches import Search

_COLUMNS = {
    "starred": Heading("Starred", words={True: "★", False: ""}),
    "description": Heading("Description", share=45),
    "note": Heading("Note", share=45),
}


def show_notes(dataset: Dataset, search: Search | None) -> None:
    notes = load_notes(dataset)
    if not notes:
        st.info("Star a description or write a note on the Inspect page, and it is kept here.")
        return

    def inspect(row: int) -> None:
        description = list(notes)[row]
        if rank := search and search.result.rank_of(description):
            searches.inspect(rank)
        searches.inspect_rule(description)

    st.caption("**Click a row to inspect it.**")
    rows = [(note.starred, str(description), note.text) for description, note in notes.items()]
    table = pd.DataFrame(rows, columns=list(_COLUMNS))
    show_listing(table, "data.notes", _COLUMNS, alt="Starred descriptions and notes", on_open=inspect)


def show_notes_without_search(dataset: Dataset) -> None:
    """Rules of the user's own need no search, and neither do the notes on them."""
    if load_notes(dataset):
        st.subheader("Stars and notes", anchor=False)
        show_notes(dataset, None)
