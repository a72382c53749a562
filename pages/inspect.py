from functools import partial

import streamlit as st

from lego_core.ui.inspect import header, quality, rows, structure, what_if
from lego_core.ui.shared import address, searches, verdicts, view
from lego_core.ui.shared.datasets import require_dataset
from lego_core.ui.shared.text import empty_state

verdicts.use_styles()
dataset = require_dataset()
searches.follow_search(dataset)
search = searches.current_search(dataset)
if search is None and address.recall("rule"):
    search = searches.open_search(dataset, None)
if search is None and searches.is_searching():
    st.stop()
if search is None:
    empty_state(
        "There is no description to inspect yet. A search usually takes a second.", "mine", "Mine the data"
    )
if not len(search.result) and not address.recall("rule"):
    empty_state("This search found no description. Widen its coverage.", "mine", "Change the search")

with st.container(gap="xsmall"):
    subgroup = header.show_header(dataset, search)
    view.tabs(
        "inspect.tab",
        {
            "Networks": partial(structure.show_networks, search, subgroup),
            "Quality": partial(quality.show_quality, dataset, search, subgroup),
            "Stability": partial(structure.show_stability, subgroup),
            "Rows": partial(rows.show_rows, dataset, subgroup),
            "What if": partial(what_if.show_what_if, dataset, subgroup),
            "Compare": partial(structure.show_comparison, dataset, search, subgroup),
            "Export": partial(rows.show_exports, dataset, search.result, subgroup),
        },
    )
