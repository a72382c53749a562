import streamlit as st

from lego_core.data.catalogue.benchmarks import needs_download
from lego_core.ui.data.import_step import end_import, is_importing, show_import, start_import
from lego_core.ui.data.library import offer_benchmark, show_chooser, show_gallery, show_upkeep
from lego_core.ui.data.overview import show_overview
from lego_core.ui.shared import address
from lego_core.ui.shared.datasets import choose_dataset, current_dataset

st.title("Data", anchor=False)
st.caption("Choose a dataset or import your own, and see how its labels are distributed and related.")

if is_importing():
    st.button("Back to the datasets", icon=":material/arrow_back:", on_click=end_import)
    if imported := show_import():
        end_import()
        choose_dataset(imported)
        st.rerun()
    st.stop()

reference = address.recall("data") or ""
toolbar = st.container(horizontal=True, vertical_alignment="center")
with toolbar:
    show_chooser()
    st.button("Import a file", icon=":material/upload:", on_click=start_import)
    show_upkeep(reference)

if dataset := current_dataset():
    toolbar.space("stretch")
    if toolbar.button(
        "Mine this dataset", type="primary", icon=":material/arrow_forward:", icon_position="right"
    ):
        address.go_to("mine")
    show_overview(dataset)
elif needs_download(reference):
    offer_benchmark(reference)
else:
    if reference:
        st.info("The dataset in this link is not in this workspace. Choose another, or import it.")
    show_gallery()
