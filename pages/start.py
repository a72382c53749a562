from pathlib import Path

import streamlit as st

from lego_core.ui.shared import address

EXAMPLES = {
    "tidepools": (
        "Try it on tide pools",
        "Eight species form a food web, in generated data. In one kind of pool the web breaks down.",
        "Find those pools",
    ),
    "nhanes": (
        "Try it on a health survey",
        "Real data, from NHANES. Do illnesses go together differently in some people, or only seem to?",
        "Search the survey",
    ),
}
STEPS = {
    "data": "Load a table, and see how its labels relate.",
    "mine": "Search for subgroups where a link changes, and test them against noise.",
    "inspect": "Compare a subgroup's network with the global one.",
    "experiment": "Train classifiers with and without the descriptions.",
    "results": "Read whether they helped, in charts fit for a paper.",
}

introduction, picture = st.columns([4, 5], gap="large", vertical_alignment="center")
with introduction:
    st.title("Where do the labels go together differently?", anchor=False)
    st.markdown(
        "In multi-label data each row has several yes-or-no labels, and they depend on each other. "
        "Multi-label LeGo finds the subgroups in which those links change, shows which link and by how "
        "much, tests whether it is more than noise, and measures whether it helps a classifier."
    )
    st.page_link(
        "pages/learn.py", label="New to this, or teaching it? Seven short lessons.", icon=":material/school:"
    )
picture.container(border=True).image(
    Path(__file__).parents[1] / "assets/inspect.png",
    alt="The Inspect page: a rule, its verdict, and two networks with the changed links marked",
    width="stretch",
)

*examples, own = (place.container(border=True, height="stretch", gap="xsmall") for place in st.columns(3))
for place, (name, (title, line, button)) in zip(examples, EXAMPLES.items(), strict=True):
    place.subheader(title, anchor=False)
    place.markdown(line)
    place.space("stretch")
    if place.button(button, type="primary", icon=":material/search:"):
        # Imported on the click, so that this page does not wait for the miner.
        from lego_core.mining.settings import MiningSettings
        from lego_core.ui.shared import datasets, searches

        datasets.choose_dataset(name)
        searches.start_search(datasets.cached_dataset(name), MiningSettings())
        address.go_to("mine")
own.subheader("Use other data", anchor=False)
own.markdown("A spreadsheet, a CSV or ARFF file, or a public benchmark. Your data stays on this computer.")
own.space("stretch")
if own.button("Choose a dataset", icon=":material/table_chart:"):
    address.go_to("data")

st.subheader("From data to an answer", anchor=False)
for number, (place, (page, line)) in enumerate(
    zip(st.columns(len(STEPS), border=True), STEPS.items(), strict=True), 1
):
    place.page_link(f"pages/{page}.py", label=f"**{number}\\. {page.capitalize()}**")
    place.caption(line)
