import streamlit as st

from lego_core.mining.settings import MiningSettings
from lego_core.ui.shared import address

st.title("Where do the labels behave differently?", anchor=False)
st.markdown(
    "In multi-label data each row has several yes-or-no labels, and they depend on each other. Multi-label "
    "LeGo finds the subgroups in which those dependencies change, shows what changed, tests whether it is "
    "more than noise, and measures whether it helps a classifier.",
    width=820,
)

example, own = st.columns(2, border=True)
with example:
    st.subheader("Try it on tide pools", anchor=False)
    st.markdown("Eight species form a food web, in generated data. In one kind of pool the web breaks down.")
    if st.button("Find those pools", type="primary", icon=":material/search:"):
        # Imported on the click, so that this page does not wait for the miner.
        from lego_core.ui.shared import datasets, searches

        datasets.choose_dataset("tidepools")
        searches.start_search(datasets.cached_dataset("tidepools"), MiningSettings())
        address.go_to("mine")
with own:
    st.subheader("Use other data", anchor=False)
    st.markdown("A spreadsheet, a CSV or ARFF file, or a public benchmark. Your data stays on this computer.")
    if st.button("Choose a dataset", icon=":material/table_chart:"):
        address.go_to("data")

st.page_link(
    "pages/learn.py",
    label="New to this, or teaching it? Seven short lessons explain each idea.",
    icon=":material/school:",
)

st.subheader("From data to an answer", anchor=False)
STEPS = {
    "data": "Load a table, and see how its labels relate.",
    "mine": "Search for unusual subgroups, and test them against noise.",
    "inspect": "Compare a subgroup's network with the global one.",
    "experiment": "Train classifiers with and without the descriptions.",
    "results": "Read whether they helped, in charts fit for a paper.",
}
for number, (place, (page, line)) in enumerate(
    zip(st.columns(len(STEPS), border=True), STEPS.items(), strict=True), 1
):
    place.page_link(f"pages/{page}.py", label=f"**{number}\\. {page.capitalize()}**")
    place.caption(line)
