import streamlit as st

from lego_core.ui.experiment import experiment_form
from lego_core.ui.inspect import header, numbers, rows, structure
from lego_core.ui.inspect.rule_editor import show_editor
from lego_core.ui.shared import searches, view
from lego_core.ui.shared.datasets import require_dataset
from lego_core.ui.shared.text import empty_state, plain

title, top = st.columns([1, 4], vertical_alignment="center")
title.title("Inspect", anchor=False)
dataset = require_dataset("How do the labels of {} depend on each other here, and how in all rows?")
search = searches.current_search(dataset)
if search is None:
    empty_state(
        "There is no description to inspect yet. A search usually takes a second.", "mine", "Mine the data"
    )
result = searches.open_search(dataset, search)[0]
if not len(result):
    empty_state("This search found no description. Widen its coverage.", "mine", "Change the search")

rule = header.own_rule(result)
description = result.descriptions[header.current_rank(result) - 1] if rule is None else rule
with top.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
    header.show_navigation(search, result, edited=rule is not None)
    if st.button(
        "Try in an experiment", type="primary", icon=":material/arrow_forward:", icon_position="right"
    ):
        experiment_form.open_with(result.settings)
st.header(plain(description), anchor=False)
with st.container(horizontal=True, vertical_alignment="center"):
    editing = st.toggle("Edit the description", key="editing", value=rule is not None)
    header.show_star_and_note(dataset, description)
if editing:
    with st.container(border=True):
        show_editor(dataset.X, description)

if not description.covers(dataset.X).any():
    st.info("No row meets all of these conditions. Loosen or drop one.", icon=":material/filter_alt_off:")
    st.stop()
subgroup = result[header.current_rank(result) - 1] if rule is None else result.evaluate(rule)
header.show_summary(dataset, result, subgroup, edited=rule is not None)

key = f"{dataset.fingerprint}-{search}"
views = {
    "Networks": lambda: structure.show_networks(dataset.Y, result, subgroup),
    "Quality": lambda: numbers.show_quality(dataset.Y, result, subgroup),
    "Stability": lambda: structure.show_stability(result, subgroup, key + searches.as_rule(description)),
    "Rows": lambda: rows.show_rows(dataset, subgroup),
    "What if": lambda: numbers.show_what_if(dataset.Y, result, subgroup, key),
    "Compare": lambda: structure.show_comparison(result, subgroup, header.listed_ranks(search, result)),
    "Export": lambda: rows.show_exports(dataset, result, subgroup),
}
view.tabs("inspect.tab", views)
