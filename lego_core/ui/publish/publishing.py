"""The Publish page's tabs: writing a report, exporting an analysis, and importing one."""

from functools import partial
from typing import Any

import streamlit as st

from lego_core.data.dataset import Dataset
from lego_core.evaluation.factors import title_of
from lego_core.evaluation.measures import QUALITY_MEASURES
from lego_core.experiments import catalogue
from lego_core.experiments.store import Run
from lego_core.mining import noise, store
from lego_core.mining.beam import Progress
from lego_core.mining.notes import load_notes
from lego_core.mining.settings import MiningSettings
from lego_core.publishing import analysis_file, contents, sources
from lego_core.publishing.importing import import_analysis
from lego_core.publishing.report import to_bytes
from lego_core.text.phrases import joined
from lego_core.ui.shared import address, jobs
from lego_core.ui.shared.datasets import current_dataset, require_dataset
from lego_core.ui.shared.display import file_stem
from lego_core.ui.shared.runs import run_label
from lego_core.ui.shared.text import plain, shown_errors

_KEPT: dict[str, Any] = {"persist_state": "session"}


def _choose_run(dataset: Dataset | None) -> Run | None:
    """The run that this tab has open if it is about this dataset, or else the newest that is."""
    runs, own = catalogue.list_runs(), sources.runs_on(dataset) if dataset else {}
    labels = {reference: run_label(run) for reference, run in (own | runs).items()}
    if dataset:
        labels = {"": f"{dataset.name}, without an experiment"} | labels
    opened = address.recall("run") or ""
    if opened not in runs or (dataset and not sources.includes(runs[opened], dataset)):
        opened = next(iter(own or labels))
    key = f"report-on-{dataset and dataset.fingerprint}-{opened}"
    return runs.get(
        st.selectbox("Report on", list(labels), list(labels).index(opened), labels.__getitem__, key=key)
    )


def _choose_search(dataset: Dataset | None, run: Run | None) -> str | None:
    if dataset is None or (run and not sources.includes(run, dataset)):
        return None
    searches = store.saved_searches(dataset)
    if run or not searches:
        settings = run.spec.mining if run else MiningSettings()
        searches[store.search_id(dataset, settings)] = settings
    labels = {
        search: f"{settings}{' (as in the experiment)' if run and settings == run.spec.mining else ''}"
        for search, settings in searches.items()
    }
    opened = address.recall("search") or ""
    index = list(labels).index(opened) if opened in labels else 0
    key = f"report-search-{dataset.fingerprint}-{opened}-{run and run.folder}"
    return st.selectbox("Descriptions from", list(labels), index, labels.__getitem__, key=key)


def show_report() -> None:
    dataset = current_dataset() if catalogue.list_runs() else require_dataset()
    st.markdown(
        "One HTML file with the findings, your stars and notes, the results, the methods, and a script that "
        "repeats it all. It opens offline, prints well, and holds no rows of data."
    )
    with st.container(border=True):
        with st.container(horizontal=True):
            run = _choose_run(dataset)
            search = _choose_search(dataset, run)
        with st.container(horizontal=True):
            name = run.title if run else require_dataset().name
            title = st.text_input("Title", placeholder=name, key="report-title", **_KEPT)
            author = st.text_input("Author", key="report-author", **_KEPT)
            top = st.number_input(
                "Descriptions shown",
                1,
                contents.MAX_TOP,
                contents.ReportOptions.top,
                key="report-top",
                width=170,
                **_KEPT,
            )
            measure = st.selectbox(
                "Verdict on",
                QUALITY_MEASURES,
                format_func=partial(title_of, "measure"),
                key="report-measure",
                width=200,
                disabled=not run,
                **_KEPT,
            )
        tested = st.checkbox(
            "Test against noise where that has not been done",
            True,
            key="report-noise",
            help=f"This repeats each search {noise.SHUFFLES} times, which can take minutes on large data.",
            **_KEPT,
        )
        options = contents.ReportOptions(title, author, top, measure, noise.SHUFFLES if tested else 0)
        has_been_away = "report-write" not in st.session_state
        pressed = st.button("Write the report", "report-write", type="primary", icon=":material/description:")

    # The page offers a report only while it shows the choices that the report was written with.
    choices = (dataset and dataset.fingerprint, search, run and run.folder, options)
    written = st.session_state.setdefault("written_report", {})
    if has_been_away:  # and may have changed a note, or let a run go on
        written.clear()
    key = f"report-{id(written)}-{hash(choices)}"

    def work(progress: Progress) -> None:
        content = to_bytes(_gather(dataset, search, run, options, progress))
        written.clear()
        written[choices] = content

    if pressed:
        written.pop(choices, None)
        jobs.release(st.session_state.get("report_job"))
        st.session_state["report_job"] = key
        jobs.start(key, work)
    if jobs.exists(key) and not jobs.follow(key, "Writing the report…", patience=0.4):
        return
    if content := written.get(choices):
        _offer(content, f"{file_stem(title or name)}.html")


def _gather(
    dataset: Dataset | None,
    search: str | None,
    run: Run | None,
    options: contents.ReportOptions,
    progress: Progress,
) -> contents.Report:
    if run is None:
        assert dataset is not None
        report = contents.of_dataset(dataset, options, search, progress)
    else:
        saved = store.saved_searches(dataset) if dataset else {}
        chosen = {dataset.fingerprint: saved[search]} if dataset and search in saved else {}
        report = contents.of_run(run, options, chosen, progress)
    # Kept, so that the next report is quick and the Mine page can open what this one shows.
    for chapter in report.chapters:
        found, data = chapter.result, chapter.dataset
        if (
            data
            and found
            and found.shuffled_bests is not None
            and not store.has_noise(data, store.search_id(data, found.settings))
        ):
            store.save(data, found)
    return report


def _offer(content: bytes, name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the report",
            content,
            name,
            "text/html",
            on_click="ignore",
            type="primary",
            icon=":material/download:",
        )
        st.caption(f"{plain(name)}, {len(content) / 1e6:.1f} MB. For a PDF, open it and print.")
    st.iframe(content.decode(), height=900, alt="The report")


@st.cache_data(max_entries=256, show_spinner=False)
def _other_own_data(_run: Run, _dataset: Dataset, key: tuple) -> list[str]:
    return sources.other_own_data(_run, _dataset)


def show_export() -> None:
    dataset = require_dataset()
    st.markdown(
        f"One file with **every row of {plain(dataset.name)}**, its searches and noise tests, your stars and "
        "notes, and the runs below. Whoever imports it sees the same results, with no network and no waiting."
    )
    runs = sources.runs_on(dataset)
    private = {
        reference: _other_own_data(run, dataset, (reference, dataset.fingerprint))
        for reference, run in runs.items()
    }
    with st.container(border=True):
        labels = {reference: run_label(run) for reference, run in runs.items()}
        harmless = [reference for reference in runs if not private[reference]]
        chosen = st.multiselect(
            "Runs",
            list(runs),
            harmless,
            labels.__getitem__,
            placeholder="None",
            disabled=not runs,
            select_all=False,
        )
        if others := dict.fromkeys(name for reference in chosen for name in private[reference]):
            st.warning(
                f"These runs also hold every row of {plain(joined(others))}.", icon=":material/visibility:"
            )
        elif len(chosen) < len(runs) and len(harmless) < len(runs):
            st.caption("Runs that also hold other data of your own are left out unless you add them.")
        with st.container(horizontal=True, gap="large"):
            st.metric("Rows", f"{len(dataset.Y):,}", width="content")
            st.metric("Searches", len(store.saved_searches(dataset)), width="content")
            st.metric("Stars and notes", len(load_notes(dataset)), width="content")
            st.metric("Runs", len(chosen), width="content")
        pressed = st.button("Export the analysis", type="primary", icon=":material/archive:")
    if pressed:
        with st.spinner("Packing…"):
            content = analysis_file.pack([dataset], [runs[name] for name in chosen], address.recall("search"))
        name = file_stem(dataset.name) + analysis_file.SUFFIX
        with st.container(horizontal=True, vertical_alignment="center"):
            st.download_button(
                "Download the analysis",
                content,
                name,
                "application/octet-stream",
                on_click="ignore",
                type="primary",
                icon=":material/download:",
            )
            st.caption(f"{plain(name)}, {len(content) / 1e6:.1f} MB. It opens on this page, under Import.")


def show_import() -> None:
    st.markdown(
        "Open an analysis that someone exported. It is added to your own work and replaces none of it: where "
        "you both wrote a note on one description, you keep both texts."
    )
    # Any ending, since mail programs and course sites rename files.
    upload = st.file_uploader(
        f"An analysis file ({analysis_file.SUFFIX})", max_upload_size=analysis_file.MAX_BYTES // 10**6
    )
    if upload is None:
        return
    with shown_errors():
        with st.spinner("Checking and importing…"):
            imported = import_analysis(upload, upload.name)
        st.toast(imported.sentence, icon=":material/check_circle:", duration="long")
        address.go_to(imported.page, **dict.fromkeys(("search", "rank", "rule", "run")) | imported.address)
