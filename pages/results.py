import streamlit as st

from lego_core.ui.results import result_model, result_ranks, result_tabs
from lego_core.ui.results.result_view import choose_view, show_abbreviations, show_verdict

TABS = {
    "Effect of the descriptions": result_tabs.show_differences,
    "Measures": result_tabs.show_measures,
    "Ranks": result_ranks.show_diagram,
    "Rank tables": result_ranks.show_tables,
    "Labels": result_tabs.show_labels,
    "Cost": result_tabs.show_cost,
    "Make a model": result_model.show_refit,
}

st.title("Results", anchor=False)
st.caption("Did the descriptions (the mined descriptions) help, by how much, and is that more than noise?")

view = choose_view()
show_verdict(view)
tabs = st.tabs(list(TABS), key="view", on_change="rerun", bind="query-params")
for tab, show in zip(tabs, TABS.values(), strict=True):
    if tab.open:
        with tab:
            show(view)
show_abbreviations(view)
