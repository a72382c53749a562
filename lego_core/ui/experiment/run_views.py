"""Runs on the Experiment page: the one in hand, and the list of all."""

import pandas as pd
import streamlit as st

from lego_core.classifiers.registry import LEARNERS, METHODS
from lego_core.experiments import catalogue
from lego_core.experiments.spec import Configuration
from lego_core.experiments.store import Run, Status
from lego_core.selection import ATTRIBUTE_SETS, SELECTORS
from lego_core.ui.experiment.experiment_form import fill_from
from lego_core.ui.shared import address, runs
from lego_core.ui.shared.display import show_table
from lego_core.ui.shared.text import plain, shown_errors

TAB_KEY, NEW_TAB, PAST_TAB = "experiment_tab", "New experiment", "Past runs"
_RUNS_AT_FIRST = 12


def _classifier(configuration: Configuration) -> str:
    learner = f" · {LEARNERS[configuration.learner].title}" if configuration.learner else ""
    return METHODS[configuration.method].title + learner


def _attribute_set(configuration: Configuration, run: Run) -> str:
    title = f"{ATTRIBUTE_SETS[configuration.attributes]} ({configuration.attributes})"
    several = configuration.selector and len(run.spec.selectors) > 1
    return f"{title}, {SELECTORS[configuration.selector].title}" if several else title


def _in_words(cells: pd.DataFrame, run: Run) -> pd.DataFrame:
    configurations = [Configuration(*row) for row in cells[list(Configuration._fields)].to_numpy()]
    return pd.DataFrame(
        {
            "Dataset": cells["dataset"],
            "Classifier": [_classifier(configuration) for configuration in configurations],
            "Attribute set": [_attribute_set(configuration, run) for configuration in configurations],
        }
    )


@st.cache_data(max_entries=16, show_spinner=False)
def _scores(folder: str, status: Status) -> pd.DataFrame:
    """Mean micro F1, on the folds that a classifier has finished with every attribute set shown."""
    run = Run(folder)
    cells = run.measures().query("measure == 'micro_f1'")
    words = _in_words(cells, run).assign(fold=cells["fold"], value=cells["value"])
    wide = words.pivot(index=["Dataset", "Classifier", "fold"], columns="Attribute set", values="value")
    wide = wide[words["Attribute set"].unique()]
    has_set = wide.notna().groupby(["Dataset", "Classifier"]).transform("any")
    groups = wide[(wide.notna() == has_set).all(axis=1)].groupby(["Dataset", "Classifier"])
    return groups.mean().round(3).assign(Folds=groups.size()).rename_axis(columns=None).reset_index()


def show_run(run: Run) -> None:
    status = run.status()
    with st.container(border=True):
        runs.show_progress(run)  # first, so that a laptop shows it without scrolling
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(plain(run.title), anchor=False)
            if status.done:
                finished = status.state == "finished"
                label, kind = ("See the results", "primary") if finished else ("Results so far", "secondary")
                if st.button(label, type=kind, icon=":material/bar_chart:"):  # type: ignore[arg-type]
                    address.go_to("results")
        if status.done:
            lead = f"Finished {status.done:,} fits. " if status.state == "finished" else ""
            st.caption(
                f"{lead}Mean micro F1 on held-out rows: higher is better. Results weighs it against noise."
            )
            table = _scores(str(run.folder), status)
            numbers = {name: st.column_config.NumberColumn(format="%.3f") for name in table.columns[2:-1]}
            show_table(table, "micro-f1", alt="Mean micro F1 for each attribute set", column_config=numbers)
        if status.failed:
            with st.expander(f"{status.failed:,} of the fits failed", expanded=True, icon=":material/error:"):
                failures = run.failures()
                table = _in_words(failures, run).assign(Fold=failures["fold"], Reason=failures["reason"])
                show_table(table, "failed-fits", alt="The fits that failed, with their reasons")
                if status.state == "finished" and st.button("Try them again"):
                    runs.start(run)
                    st.rerun()


def _summary(run: Run, status: Status) -> str:
    spec = run.spec
    state = status.state.capitalize()
    if status.state != "finished":
        state += f" at {status.done:,} of {status.total:,} fits"
    parts = [
        "Example" if run.is_example else f"{run.created.astimezone():%d %b %Y, %H:%M}",
        state + (f", {status.failed:,} failed" if status.failed else ""),
        ", ".join(run.datasets),
        ", ".join(METHODS[name].short for name in spec.methods),
        LEARNERS[spec.learners[0]].title if len(spec.learners) == 1 else f"{len(spec.learners)} learners",
        "own split" if spec.split == "given" else f"{spec.folds} folds",
    ]
    return plain(" · ".join(parts))


def _ask(question: str, reference: str) -> None:
    """Kept in the session, so that a dialog stays open when a run's progress redraws the page."""
    st.session_state["run_dialog"] = question, reference


def _forget_question() -> None:
    st.session_state.pop("run_dialog", None)


def _close_dialog() -> None:
    _forget_question()
    st.rerun()


@st.dialog("Rename this run", on_dismiss=_forget_question)
def _rename(run: Run) -> None:
    with st.form("rename_run", border=False), shown_errors():
        title = st.text_input("Name", run.title, max_chars=200)
        if st.form_submit_button("Save", type="primary"):
            run.rename(title)
            _close_dialog()


@st.dialog("Delete this run?", on_dismiss=_forget_question)
def _delete(reference: str, run: Run) -> None:
    linked = catalogue.is_linked(reference)
    fate = "leaves the list. Its folder stays" if linked else "is deleted for good, with its predictions"
    st.markdown(f"**{plain(run.title)}** {fate}.")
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
        st.session_state[TAB_KEY] = NEW_TAB


def _show_entry(reference: str, run: Run) -> None:
    status = run.status()
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.markdown(f"**{plain(run.title)}**")
            st.caption(_summary(run, status))
        if st.button("Open", key=f"open_{reference}"):
            runs.choose_run(reference)
            if status.done == status.total:
                address.go_to("results")
        st.button("Repeat with changes", key=f"repeat_{reference}", on_click=_repeat, args=(run,))
        for question in ("Rename", "Delete"):
            key = f"{question}_{reference}"
            st.button(question, key=key, on_click=_ask, args=(question, reference), disabled=run.is_example)
    if st.session_state.get("run_dialog") == ("Rename", reference):
        _rename(run)
    elif st.session_state.get("run_dialog") == ("Delete", reference):
        _delete(reference, run)


def show_past_runs() -> None:
    entries = list(catalogue.list_runs().items())
    if not entries:
        st.info(
            f"No runs yet. Start one under **{NEW_TAB}**: it will be kept here.", icon=":material/history:"
        )
    is_cut = len(entries) > _RUNS_AT_FIRST and not st.toggle(f"Show all {len(entries):,} runs")
    for reference, run in entries[: _RUNS_AT_FIRST if is_cut else None]:
        _show_entry(reference, run)
    with st.expander("Add a run made with `lego run`"), st.form("link_run", border=False), shown_errors():
        folder = st.text_input("Its folder", help="The folder given as `--out`. It stays where it is.")
        if st.form_submit_button("Add"):
            runs.choose_run(catalogue.link_run(folder.strip().strip("\"'")))
            st.rerun()
