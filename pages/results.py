from functools import partial

import streamlit as st

from lego_core.ui.results import ranks, refit, tabs
from lego_core.ui.results.header import choose_view, show_abbreviations, show_conclusion
from lego_core.ui.shared import view

st.title("Results", anchor=False)

results = choose_view()
show_conclusion(results)
# Scores from elsewhere have no predictions, and neither they nor a run need have both O and L or S.
offers = [
    ("Effect of the descriptions", tabs.show_differences, results.tests_descriptions),
    ("Ranks", ranks.show_diagram, True),
    ("Rank tables", ranks.show_tables, True),
    ("Measures", tabs.show_measures, True),
    ("Labels", tabs.show_labels, results.is_run),
    ("Cost", tabs.show_cost, results.is_run),
    ("Make a model", refit.show_refit, results.is_run),
]
view.tabs("results.tab", {title: partial(show, results) for title, show, offered in offers if offered})
show_abbreviations(results)
