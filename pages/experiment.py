import streamlit as st

from lego_core.ui.experiment.form import show_form
from lego_core.ui.experiment.form_state import NEW_TAB, PAST_TAB, RUN_TAB, TAB
from lego_core.ui.experiment.run_views import show_current_run, show_past_runs
from lego_core.ui.shared import view

st.title("Experiment", anchor=False)
st.caption("Train classifiers with and without the mined descriptions, and test them on rows they never saw.")
view.tabs(TAB, {NEW_TAB: show_form, RUN_TAB: show_current_run, PAST_TAB: show_past_runs})
