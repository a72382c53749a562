"""The run that a tab is looking at: its name among the others, and its progress."""

import time
from collections.abc import Mapping

import streamlit as st

from lego_core.data.catalogue import library
from lego_core.evaluation.factors import readable, title_of
from lego_core.experiments import catalogue, control
from lego_core.experiments.forecast import progress_in_words
from lego_core.experiments.store import Run, Status
from lego_core.text.phrases import counted, joined, listed, mid_sentence
from lego_core.ui.shared import address
from lego_core.ui.shared.display import show_table
from lego_core.ui.shared.text import plain, shown_errors

# Not view state: that lives in the URL, and a link must never decide where the data is sent.
SCHEDULER_KEY = "chosen_scheduler"
_SECONDS_BETWEEN_REDRAWS = 15


def choose_run(reference: str | None) -> None:
    address.remember(run=reference)


def run_labels(runs: Mapping[str, Run]) -> dict[str, str]:
    """By reference: each run's name, what sets it apart from others of that name, and its date."""
    differences = catalogue.what_differs(runs)
    return {
        reference: " · ".join(filter(None, [run.title, differences[reference], _date(run, "%H:%M:%S")]))
        for reference, run in runs.items()
    }


def _date(run: Run, clock: str = "%H:%M") -> str:
    return "example" if run.is_example else f"{run.created.astimezone():%d %b %Y, {clock}}"


def summary(run: Run) -> str:
    """What it compared and how, on one line."""
    spec = run.spec
    learners = list(dict.fromkeys(each.learner for each in spec.configurations if each.learner))
    grouped = "grouped " * any(info.groups for info in run.manifest.datasets)
    folds = f"{spec.repeats} × " * (spec.repeats > 1) + f"{spec.folds} {grouped}{spec.split} folds"
    parts = [
        "" if run.is_example else _date(run),
        ", ".join(run.dataset_names),
        ", ".join(title_of("method", name) for name in spec.methods),
        counted(len(learners), "learner")
        if len(learners) > 2
        else ", ".join(title_of("learner", name) for name in learners),
        "own split" if spec.split == "given" else folds,
        mid_sentence(spec.mining.measure.title) * spec.mines,
        f"seed {spec.seed}",
    ]
    return " · ".join(filter(None, parts))


def show_replaced_data(run: Run) -> None:
    """Say so if a name in the run now stands for other data."""
    namesakes = {name: library.find(name) for name in run.dataset_names if not run.is_example}
    replaced = [
        name
        for name, reference in namesakes.items()
        if reference and library.fingerprint_of(reference) != run.datasets[name].fingerprint
    ]
    if replaced:
        st.caption(
            f":material/history: What the Data page now lists as {plain(joined(replaced))} is other data. "
            "This run has its own copy of the rows that it began with."
        )


def start(run: Run) -> None:
    control.launch(run.folder, st.session_state.get(SCHEDULER_KEY, "").strip())


def offer_to_resume(run: Run, label: str, **button: object) -> None:
    """The app has no way to get a user's estimator, so for those it says where to go instead."""
    if needed := run.missing_estimators():
        st.caption(f"To go on, run your script again: only it has {plain(listed(needed))}.")
    elif st.button(label, icon=":material/play_arrow:", **button):  # type: ignore[arg-type]
        with shown_errors():
            start(run)
            st.rerun()


def show_progress(run: Run) -> None:
    """A live bar with Cancel, or why the run stopped with Resume. Nothing once it has finished."""
    status = run.status()
    if status.state == "running":
        _live_progress(run, status, time.monotonic())
    elif status.state == "stopped":
        warning, offer = st.columns([6, 1], vertical_alignment="center")
        warning.warning(
            f"This run stopped at {status.done:,} of {status.total:,} fits. Nothing finished is lost. "
            + plain(control.why_stopped(run.folder)),
            icon=":material/pause_circle:",
        )
        with offer:
            offer_to_resume(run, "Resume", type="primary", width="stretch")


@st.fragment(run_every=0.7)
def _live_progress(run: Run, drawn: Status, drawn_at: float) -> None:
    """The rest of the page shows the run as it was at `drawn`, and is redrawn now and then."""
    status = run.status()
    is_due = not drawn.done or time.monotonic() - drawn_at > _SECONDS_BETWEEN_REDRAWS
    if status.state != "running" or (status != drawn and is_due):
        address.write_url()
        st.rerun()
    settled = status.done + status.failed
    text = f"{progress_in_words(run.folder, settled, status.total)}. You can close this page: it goes on."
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


def show_failures(run: Run) -> None:
    failures = readable(run.failures()).rename(columns=str.capitalize)
    show_table(failures, "failed-fits", alt="The fits that failed, with their reasons")
