"""The Export and Import tabs."""

import streamlit as st

from lego_core.data.dataset import Dataset
from lego_core.experiments import catalogue
from lego_core.experiments.store import Run
from lego_core.mining import store
from lego_core.mining.notes import load_notes
from lego_core.publishing import analysis_file, sharing
from lego_core.publishing.importing import import_analysis
from lego_core.text.phrases import file_size, joined
from lego_core.ui.shared import address, view
from lego_core.ui.shared.datasets import current_dataset, require_dataset
from lego_core.ui.shared.display import file_stem, offer_file
from lego_core.ui.shared.runs import run_labels
from lego_core.ui.shared.text import plain, shown_errors


def _choose_subject() -> Dataset | Run:
    """The current dataset, or a run, which has its own copy of data that may have been removed since."""
    dataset = current_dataset()
    runs = {reference: run for reference, run in catalogue.list_runs().items() if not run.is_example}
    if not runs:
        return dataset or require_dataset()
    labels = {"": f"{dataset.name}, with its runs"} if dataset else {}
    labels |= {reference: f"{label}, with its data" for reference, label in run_labels(runs).items()}
    chosen = view.choice("data.export", st.selectbox, "Export", labels, width=560)
    return runs[chosen] if chosen else dataset or require_dataset()


def _choose_runs(dataset: Dataset) -> list[Run]:
    runs = sharing.runs_on(dataset)
    if not runs:
        return []
    private = {reference: sharing.other_own_data(run, dataset) for reference, run in runs.items()}
    labels = run_labels(runs)
    harmless = [reference for reference in runs if not private[reference]]
    chosen = view.kept(
        "data.export-runs",
        st.multiselect,
        "Runs",
        list(runs),
        harmless,
        labels.__getitem__,
        placeholder="None",
        select_all=False,
    )
    if others := dict.fromkeys(name for reference in chosen for name in private[reference]):
        st.warning(
            f"These runs also hold every row of {plain(joined(others))}.", icon=":material/visibility:"
        )
    elif len(chosen) < len(runs) and len(harmless) < len(runs):
        st.caption("Runs that also hold other data of your own are left out unless you add them.")
    return [runs[reference] for reference in chosen]


def show_export() -> None:
    st.markdown(
        "One file with **every row of the data**, its searches and noise tests, your stars and notes, and "
        "runs. Whoever imports it sees the same results, with no network and no waiting. It is a backup too."
    )
    with st.container(border=True):
        subject = _choose_subject()
        if isinstance(subject, Run):
            name, datasets, runs = subject.title, list(map(subject.dataset, subject.datasets)), [subject]
        else:
            name, datasets, runs = subject.name, [subject], _choose_runs(subject)
        counts = {
            f"Rows of {plain(joined(data.name for data in datasets))}": sum(len(data.Y) for data in datasets),
            "Searches": sum(len(store.saved_searches(data)) for data in datasets),
            "Stars and notes": sum(len(load_notes(data)) for data in datasets),
            "Runs": len(runs),
        }
        with st.container(horizontal=True, gap="large"):
            for title, count in counts.items():
                st.metric(title, f"{count:,}", width="content")
        pressed = st.button("Export the analysis", type="primary", icon=":material/archive:")
    if pressed:
        offer_analysis(name, datasets, runs)


def offer_analysis(name: str, datasets: list[Dataset], runs: list[Run]) -> None:
    """Pack them, say what had to be left out, and offer the file."""
    skipped: list[str] = []
    with st.spinner("Packing…"):
        content = analysis_file.pack(datasets, runs, address.recall("search"), skipped.append)
    if skipped:
        st.warning(plain(" ".join([*skipped, "Keep any earlier export."])), icon=":material/broken_image:")
    file = file_stem(name) + analysis_file.SUFFIX
    with st.container(horizontal=True, vertical_alignment="center"):
        offer_file("Download the analysis", content, file, "application/octet-stream", type="primary")
        st.caption(f"{plain(file)}, {file_size(len(content))}. It opens on the Publish page, under Import.")


def show_analysis_import() -> None:
    st.markdown(
        "Open an analysis that someone exported, or a backup of your own. It is added to your work and "
        "replaces only what is damaged: where you both wrote a note on one description, you keep both texts."
    )
    # Any ending, since mail programs and course sites rename files.
    upload = st.file_uploader(
        f"An analysis file ({analysis_file.SUFFIX})", max_upload_size=analysis_file.MAX_BYTES // 10**6
    )
    if upload is None:
        return
    with shown_errors():
        done = st.session_state.setdefault("imported_analyses", {})  # or a rerun would find nothing new
        if upload.file_id not in done:
            with st.spinner("Checking and importing…"):
                done[upload.file_id] = import_analysis(upload, upload.name)
        imported = done[upload.file_id]
        st.success(imported.sentence, icon=":material/check_circle:")
        if st.button(
            "Open the analysis", type="primary", icon=":material/arrow_forward:", icon_position="right"
        ):
            address.go_to(
                imported.page, **dict.fromkeys(("search", "rank", "rule", "run")) | imported.address
            )
