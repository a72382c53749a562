import streamlit as st

from lego_core.ui.experiment.experiment_form import show_form
from lego_core.ui.experiment.run_views import NEW_TAB, PAST_TAB, TAB_KEY, show_past_runs, show_run
from lego_core.ui.shared import address, runs

st.title("Experiment", anchor=False)
st.caption("Train classifiers with and without the mined descriptions, and test them on rows they never saw.")

new, past = st.tabs([NEW_TAB, PAST_TAB], key=TAB_KEY, on_change="rerun")
if past.open:
    with past:
        in_hand = st.container()
        show_past_runs()
else:
    with new:
        with st.container():
            show_form()
        in_hand = st.container()

# Unasked, only a run that still needs attention is shown.
run = runs.current_run()
if run and not run.is_example:
    is_finished = run.status().done == len(run.cells)
    if not is_finished or (address.recall("run") and not past.open):
        with in_hand:
            show_run(run)
