from functools import partial

import streamlit as st

from lego_core.ui.results import result_model, result_ranks, result_tabs
from lego_core.ui.results.result_view import choose_view, show_abbreviations, show_verdict
from lego_core.ui.shared import view

st.title("Results", anchor=False)

results = choose_view()
show_verdict(results)
# Scores from elsewhere have no predictions, and neither they nor a run need have both O and L or S.
tabs = [
    ("Effect of the descriptions", result_tabs.show_differences, results.tests_descriptions),
    ("Ranks", result_ranks.show_diagram, True),
    ("Rank tables", result_ranks.show_tables, True),
    ("Measures", result_tabs.show_measures, True),
    ("Labels", result_tabs.show_labels, results.is_run),
    ("Cost", result_tabs.show_cost, results.is_run),
    ("Make a model", result_model.show_refit, results.is_run),
]
view.tabs("results.tab", {title: partial(show, results) for title, show, offered in tabs if offered})
show_abbreviations(results)
