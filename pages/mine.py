import streamlit as st

from lego_core.mining import store
from lego_core.mining.description import Description
from lego_core.networks.learning import MAX_LABELS
from lego_core.ui.mine import findings
from lego_core.ui.shared import address, searches, view
from lego_core.ui.shared.datasets import require_dataset
from lego_core.ui.shared.mining_settings import settings_form

st.title("Mine", anchor=False)
dataset = require_dataset("Find the subgroups of {} in which the labels depend on each other unusually.")

saved, shown = store.saved_searches(dataset), address.recall("search")
defaults = saved.get(shown or next(iter(saved), ""))
with st.container(border=True):
    form, actions = st.columns([5, 1], gap="medium")
    with form:
        settings = settings_form("search.form", defaults, list(dataset.Y.columns))
    if actions.button("Mine", type="primary", icon=":material/search:", width="stretch"):
        searches.start_search(dataset, settings)
    if dataset.Y.shape[1] > MAX_LABELS and settings.labels is None:
        st.caption(
            f"The networks span the {MAX_LABELS} most frequent of the {dataset.Y.shape[1]} labels. Pick "
            "others under More settings."
        )

search = searches.current_search(dataset)
if search is None:
    st.info("Press **Mine** to search. The settings start at those of the thesis that introduced the method.")
    st.stop()
if earlier := [key for key in saved if key != search]:
    reopened = actions.menu_button(
        "Earlier searches",
        earlier,
        # Numbered, because searches on different labels can read alike.
        format_func=lambda key: f"{len(saved) - list(saved).index(key)}: {saved[key]}",
        icon=":material/history:",
        width="stretch",
    )
    if reopened:
        address.remember(search=reopened)
        st.rerun()

result, table = searches.open_search(dataset, search)
if not len(result):
    st.warning("No condition selects a share of the rows within this coverage. Widen it, and mine again.")
    st.stop()
if actions.button("Write your own", icon=":material/edit:", width="stretch", help="A description, by hand."):
    searches.inspect(description=Description())
if settings != result.settings:
    actions.caption("Press **Mine** to apply the changed settings.")
verdict = st.container()
listing, starred, confirmation = view.kept(
    "mine.tab", st.tabs, ["Descriptions", "Stars and notes", "Confirm on held-out rows"]
)
if listing.open:
    with listing:
        findings.show_descriptions(search, result, table)
if starred.open:
    with starred:
        findings.show_notes(dataset, result)
if confirmation.open:
    with confirmation:
        findings.show_confirmation(dataset, search, result)
# Last, so that the results are on screen before the test takes the cores.
with verdict:
    searches.show_noise_test(dataset, search, result)
