"""Runs on the Experiment page: the one in hand, and the list of all."""

from functools import partial

import pandas as pd
import streamlit as st

from lego_core.evaluation.cases import fill_levels
from lego_core.evaluation.factors import in_order, row_titles, sorted_by, title_of
from lego_core.experiments import catalogue
from lego_core.experiments.store import Run, Status
from lego_core.ui.experiment.form_state import NEW_TAB, RUN_TAB, TAB, fill_from
from lego_core.ui.shared import address, runs, view
from lego_core.ui.shared.display import show_table
from lego_core.ui.shared.text import plain, shown_errors

_RUNS_AT_FIRST = 12


@st.cache_data(max_entries=16, show_spinner=False)
def _scores(_run: Run, identity: tuple, status: Status) -> pd.DataFrame:
    """Mean micro F1, on the folds that a classifier has finished with every attribute set shown."""
    cells = fill_levels(_run.measures().query("measure == 'micro_f1'"), "selector")
    cells = sorted_by(cells, ["dataset", "method", "learner", "selector"])
    cells = cells.assign(Dataset=cells["dataset"], Classifier=row_titles(cells))
    rows = ["Dataset", "Classifier"]
    wide = cells.pivot(index=[*rows, "fold"], columns="attributes", values="value")
    wide = wide[in_order("attributes", wide)].rename(columns=partial(title_of, "attributes"))
    has_set = wide.notna().groupby(rows).transform("any")
    groups = wide[(wide.notna() == has_set).all(axis=1)].groupby(rows)
    table = groups.mean().assign(Folds=groups.size()).rename_axis(columns=None).reset_index()
    return cells[rows].drop_duplicates().merge(table)


def show_current_run() -> None:
    """The run in the address, or else the user's newest."""
    listed, reference = catalogue.list_runs(), address.recall("run")
    if reference and reference not in listed and reference not in catalogue.list_scores():
        st.info("The run in this link is not on this computer. Choose another among the past runs.")
        return
    own = [name for name, run in listed.items() if not run.is_example]
    if not own:
        st.info(f"No run yet. Start one under **{NEW_TAB}**.", icon=":material/play_circle:")
        return
    reference = reference if reference in own else own[0]
    run, status = listed[reference], listed[reference].status()
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.subheader(plain(run.title), anchor=False)
            st.caption(plain(runs.summary(run)))
        if status.done:
            finished = status.state == "finished"
            label, kind = ("See the results", "primary") if finished else ("Results so far", "secondary")
            if st.button(label, type=kind, icon=":material/bar_chart:"):  # type: ignore[arg-type]
                address.go_to("results", run=reference)
    runs.show_replaced_data(run)
    runs.show_progress(run)
    if status.done:
        lead = f"Finished {status.done:,} fits. " if status.state == "finished" else ""
        st.caption(
            f"{lead}Mean micro F1 on held-out rows: higher is better. Results weighs it against noise."
        )
        table = _scores(run, (str(run.folder), run.created), status)
        numbers = {name: st.column_config.NumberColumn(format="%.3f") for name in table.columns[2:-1]}
        show_table(table, "micro-f1", alt="Mean micro F1 for each attribute set", column_config=numbers)
    if status.failed:
        st.error(f"{status.failed:,} of the fits failed.", icon=":material/error:")
        runs.show_failures(run)
        if status.state == "finished":
            runs.offer_to_resume(run, "Try them again")


def _show_heading(run: Run, status: Status, difference: str) -> None:
    """What tells it from every other run."""
    state = "Example" if run.is_example else status.state.capitalize()
    if status.state != "finished":
        state += f" at {status.done:,} of {status.total:,} fits"
    state += f", {status.failed:,} failed" * bool(status.failed)
    with st.container(gap=None):
        st.markdown(f"**{plain(run.title)}**" + f" · {plain(difference)}" * bool(difference))
        st.caption(plain(f"{state} · {runs.summary(run)}"))


def _open_dialog(question: str, reference: str) -> None:
    """Open a dialog. That is kept in the session, or a run's progress would close it."""
    st.session_state["run_dialog"] = question, reference


def _forget_dialog() -> None:
    st.session_state.pop("run_dialog", None)


def _close_dialog() -> None:
    _forget_dialog()
    st.rerun()


@st.dialog("Rename this run", on_dismiss=_forget_dialog)
def _rename(run: Run) -> None:
    with st.form("rename_run", border=False), shown_errors():
        title = st.text_input("Name", run.title, max_chars=200)
        if st.form_submit_button("Save", type="primary"):
            run.rename(title)
            _close_dialog()


@st.dialog("Delete this run?", on_dismiss=_forget_dialog)
def _delete(reference: str, run: Run, difference: str) -> None:
    linked = catalogue.is_linked(reference)
    _show_heading(run, run.status(), difference)
    st.markdown(
        "It leaves the list. Its folder stays." if linked else "It is deleted for good, with its predictions."
    )
    with st.container(horizontal=True), shown_errors():
        if st.button("Keep it"):
            _close_dialog()
        if st.button("Remove from the list" if linked else "Delete for good", type="primary"):
            catalogue.delete_run(reference)
            if address.recall("run") == reference:
                runs.choose_run(None)
            _close_dialog()


def _repeat(run: Run) -> None:
    with shown_errors():
        fill_from(run)


def _show_entry(reference: str, run: Run, difference: str) -> None:
    status = run.status()
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        _show_heading(run, status, difference)
        if st.button("Open", key=f"open_{reference}"):
            if status.done == status.total:
                address.go_to("results", run=reference)
            address.remember(run=reference, **{TAB: RUN_TAB})
            st.rerun()
        st.button("Repeat with changes", key=f"repeat_{reference}", on_click=_repeat, args=(run,))
        for question in ("Rename", "Delete"):
            key = f"{question}_{reference}"
            st.button(
                question, key=key, on_click=_open_dialog, args=(question, reference), disabled=run.is_example
            )
    if st.session_state.get("run_dialog") == ("Rename", reference):
        _rename(run)
    elif st.session_state.get("run_dialog") == ("Delete", reference):
        _delete(reference, run, difference)


def show_past_runs() -> None:
    listed = catalogue.list_runs(lambda sentence: st.warning(plain(sentence), icon=":material/broken_image:"))
    differences = catalogue.what_differs(listed)
    is_cut = len(listed) > _RUNS_AT_FIRST and not view.kept(
        "experiment.all-runs", st.toggle, f"Show all {len(listed):,} runs"
    )
    for reference in list(listed)[: _RUNS_AT_FIRST if is_cut else None]:
        _show_entry(reference, listed[reference], differences[reference])
    adding = view.kept("experiment.adding", st.expander, "Add a run made with `lego run` or in Python")
    with adding, st.form("link_run", border=False), shown_errors():
        folder = st.text_input(
            "Its folder", help="The folder given as `--out`. It stays where it is.", key="chosen_folder"
        )
        if st.form_submit_button("Add"):
            address.remember(run=catalogue.link_run(folder.strip().strip("\"'")), **{TAB: RUN_TAB})
            st.rerun()
