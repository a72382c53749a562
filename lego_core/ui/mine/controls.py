"""The top of the Mine page: the settings, and the ways to other searches."""

import streamlit as st

from lego_core.data.dataset import Dataset
from lego_core.mining import store
from lego_core.mining.description import Description
from lego_core.networks import MAX_SPANNED
from lego_core.ui.shared import address, searches, view
from lego_core.ui.shared.mining_settings import settings_form
from lego_core.ui.shared.searches import FORM, Search
from lego_core.ui.shared.text import plain, shown_errors


def show_actions(dataset: Dataset, search: Search | None) -> None:
    saved = store.saved_searches(dataset)
    if earlier := [key for key in saved if search is None or key != search.id]:
        reopened = st.menu_button(
            "Earlier searches",
            earlier,
            # Numbered, because searches on different labels can read alike.
            format_func=lambda key: plain(f"{len(saved) - list(saved).index(key)}: {saved[key]}"),
            icon=":material/history:",
        )
        if reopened:
            address.remember(search=reopened)
            st.rerun()
    if st.button("Write your own", icon=":material/edit:", help="A description, by hand."):
        searches.inspect_rule(Description(), editing=True)


def show_settings(dataset: Dataset, search: Search | None) -> None:
    """After a search, the form folds to one line."""
    shown = search.result.settings if search else None
    if shown is None:
        place = st.container(border=True)
    else:
        line = f"**Settings:** {plain(shown)}" + ", adjusted for all attributes" * (shown.adjust == "all")
        place = view.kept(f"{FORM}-open", st.expander, line, icon=":material/tune:")
        if not place.open:
            return
    with place, shown_errors():
        settings = settings_form(FORM, shown, dataset)
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Mine", type="primary", icon=":material/search:", width=160):
                searches.start_search(dataset, settings)
                st.rerun()
            if shown not in (None, settings):
                st.caption("The results below are from the earlier settings.")
            elif dataset.Y.shape[1] > MAX_SPANNED and settings.labels is None:
                st.caption(
                    f"The search spans the {MAX_SPANNED} most frequent of the {dataset.Y.shape[1]} labels. "
                    "Pick others under More settings."
                )
