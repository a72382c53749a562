from functools import partial

import streamlit as st

from lego_core.ui.mine import confirmation, controls, findings, notes, overlaps, pairs
from lego_core.ui.shared import searches, verdicts, view
from lego_core.ui.shared.datasets import require_dataset

verdicts.use_styles()
heading = st.container(horizontal=True, vertical_alignment="center")
with heading:
    st.title("Mine", anchor=False, width="content")
    introduction = st.container()
with introduction:
    dataset = require_dataset("In which rows of {} do the labels go together differently?")

form, progress = st.container(), st.container()
with progress:
    searches.follow_search(dataset)
search = searches.current_search(dataset)
with heading:
    controls.show_actions(dataset, search)
with form:
    controls.show_settings(dataset, search)

if search is None:
    pairs.show_first_choice(dataset)
    notes.show_notes_without_search(dataset)
    st.stop()
if not len(search.result):
    st.warning("No condition selects a share of the rows within this coverage. Widen it, and mine again.")
    st.stop()
verdict = st.container()
view.tabs(
    "mine.tab",
    {
        "Findings": partial(findings.show_findings, search),
        "Label pairs": partial(pairs.show_pairs, dataset, search),
        "Coverage and overlap": partial(overlaps.show_charts, search),
        "Stars and notes": partial(notes.show_notes, dataset, search),
        "Confirm on held-out rows": partial(confirmation.show_confirmation, dataset, search),
    },
)
# Last, so that the results are on screen before the test takes the cores.
with verdict:
    findings.show_verdict(dataset, search)
