"""The run that a tab is looking at, and its progress."""

import time

import streamlit as st

from lego_core.experiments import catalogue, control
from lego_core.experiments.estimate import duration
from lego_core.experiments.store import Run, Status
from lego_core.ui.shared import address
from lego_core.ui.shared.text import empty_state, plain, shown_errors

SCHEDULER_KEY = "dask_scheduler"
_SECONDS_BETWEEN_REDRAWS = 15


def choose_run(reference: str | None) -> None:
    address.remember(run=reference)


def run_label(run: Run) -> str:
    return f"{run.title} · " + (
        "example" if run.is_example else f"{run.created.astimezone():%d %b %Y, %H:%M:%S}"
    )


def _current_reference(runs: dict[str, Run]) -> str | None:
    reference = address.recall("run") or next(iter(runs), None)
    return reference if reference in runs else None


def current_run() -> Run | None:
    """The run in the address, else the newest. None if there is none, or the address names a lost one."""
    runs = catalogue.list_runs()
    reference = _current_reference(runs)
    return runs[reference] if reference else None


def require_run() -> Run:
    """Draw the chooser, and end the page if there is nothing to show."""
    runs = catalogue.list_runs()
    if not runs:
        empty_state(
            "There are no runs yet. A first one takes a few seconds.", "experiment", "Run an experiment"
        )
    reference = _current_reference(runs)
    labels = {name: run_label(run) for name, run in runs.items()}
    st.session_state["chosen_run"] = reference
    st.selectbox(
        "Run",
        list(runs),
        index=None,
        format_func=labels.__getitem__,
        key="chosen_run",
        on_change=lambda: choose_run(st.session_state["chosen_run"]),
        width=560,
    )
    if reference is None:
        message = "The run in this link is not on this computer. Choose another above, or start one."
        empty_state(message, "experiment", "Run an experiment")
    choose_run(reference)
    return runs[reference]


def start(run: Run) -> None:
    control.launch(run.folder, st.session_state.get(SCHEDULER_KEY, "").strip())


def show_progress(run: Run) -> None:
    """A live bar with Cancel, or why the run stopped with Resume. Nothing once it has finished."""
    status = run.status()
    if status.state == "running":
        _live_progress(run, status, time.monotonic())
        return
    st.session_state.pop(f"pace:{run.folder}", None)
    if status.state == "stopped":
        warning, offer = st.columns([6, 1], vertical_alignment="center")
        warning.warning(
            f"This run stopped at {status.done:,} of {status.total:,} fits. Nothing finished is lost. "
            + plain(control.why_stopped(run.folder)),
            icon=":material/pause_circle:",
        )
        if offer.button("Resume", type="primary", icon=":material/play_arrow:", width="stretch"):
            with shown_errors():
                start(run)
                st.rerun()


@st.fragment(run_every=0.7)
def _live_progress(run: Run, drawn: Status, drawn_at: float) -> None:
    """The rest of the page shows the run as it was at `drawn`, and is redrawn now and then."""
    status = run.status()
    is_due = not drawn.done or time.monotonic() - drawn_at > _SECONDS_BETWEEN_REDRAWS
    if status.state != "running" or (status != drawn and is_due):
        st.rerun()
    settled = status.done + status.failed
    text = (
        f"{settled:,} of {status.total:,} fits{_time_left(run, status)}. You can close this page: it goes on."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(settled / status.total, 1.0), text)
        # As a callback, so that the click counts even if the page is redrawn first.
        is_stopping = control.is_cancelled(run.folder)
        st.button(
            "Cancel",
            icon=":material/stop:",
            on_click=control.cancel,
            args=(run.folder,),
            disabled=is_stopping,
        )


def _time_left(run: Run, status: Status) -> str:
    """From the pace that this tab has seen. Fits differ in cost, so it waits for a fold's worth of them."""
    if not status.done:
        return ""
    since, first = st.session_state.setdefault(f"pace:{run.folder}", (time.monotonic(), status.done))
    seen = status.done - first
    if seen < status.total / run.spec.fold_count:
        return ""
    return f", {duration((time.monotonic() - since) / seen * (status.total - status.done))} to go"
