"""The Report tab."""

import streamlit as st

from lego_core.concurrency.progress import Progress
from lego_core.data.dataset import Dataset
from lego_core.evaluation.measures import MEASURES, QUALITY_MEASURES
from lego_core.experiments import catalogue
from lego_core.experiments.store import Run
from lego_core.mining import noise, store
from lego_core.mining.settings import MiningSettings
from lego_core.publishing import contents, sharing
from lego_core.publishing.report import to_bytes
from lego_core.text.phrases import file_size
from lego_core.ui.publish import links
from lego_core.ui.shared import address, jobs, view
from lego_core.ui.shared.datasets import current_dataset, require_dataset
from lego_core.ui.shared.display import file_stem, offer_file
from lego_core.ui.shared.runs import run_labels
from lego_core.ui.shared.text import plain


def _choose_run(dataset: Dataset | None) -> Run | None:
    """Unless one was asked for: the run that this tab has open if it is on this dataset, or the newest."""
    runs, own = catalogue.list_runs(), sharing.runs_on(dataset) if dataset else {}
    labels = run_labels(own | runs)
    if dataset:
        labels = {"": f"{dataset.name}, without an experiment"} | labels
    opened = address.recall("run") or ""
    if opened not in runs or (dataset and not sharing.includes(runs[opened], dataset)):
        opened = next(iter(own or labels))
    return runs.get(view.choice(links.RUN, st.selectbox, "Report on", labels, opened))


def _choose_search(dataset: Dataset | None, run: Run | None) -> str | None:
    if dataset is None or (run and not sharing.includes(run, dataset)):
        return None
    searches = store.saved_searches(dataset)
    if run or not searches:
        settings = run.spec.mining if run else MiningSettings()
        searches[store.search_id(dataset, settings)] = settings
    labels = {
        search: f"{settings}{' (as in the experiment)' if run and settings == run.spec.mining else ''}"
        for search, settings in searches.items()
    }
    return view.choice(
        "search.report-from", st.selectbox, "Descriptions from", labels, address.recall("search")
    )


def show_report() -> None:
    dataset = require_dataset() if current_dataset() or not catalogue.list_runs() else None
    st.markdown(
        "One HTML file with the findings, your stars and notes, the results, the methods, and a script that "
        "repeats it all. It opens offline, prints well, and holds no rows of data."
    )
    with st.container(border=True):
        with st.container(horizontal=True):
            run = _choose_run(dataset)
            search = _choose_search(dataset, run)
        with st.container(horizontal=True):
            name = run.title if run else dataset.name if dataset else ""
            title = view.kept("data.report-title", st.text_input, "Title", placeholder=name)
            author = view.kept("publish.author", st.text_input, "Author")
            shown = (1, contents.MAX_TOP, contents.ReportOptions.top)
            top = view.kept("publish.top", st.number_input, "Descriptions shown", *shown, width=170)
            titles = {name: MEASURES[name].title for name in QUALITY_MEASURES}
            measure = view.choice(
                links.MEASURE, st.selectbox, "Verdict on", titles, width=200, disabled=not run
            )
        tested = view.kept(
            "publish.noise",
            st.checkbox,
            "Test against noise where that has not been done",
            True,
            help=f"This repeats each search {noise.DRAWS} times, which can take minutes on large data.",
        )
        options = contents.ReportOptions(title, author, top, measure, noise.DRAWS if tested else 0)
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
            and found.noise is not None
            and not store.has_noise(data, store.search_id(data, found.settings))
        ):
            store.save(data, found)
    return report


def _offer(content: bytes, name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        offer_file("Download the report", content, name, "text/html", type="primary")
        st.caption(f"{plain(name)}, {file_size(len(content))}. For a PDF, open it and print.")
    st.iframe(content.decode(), height=900, alt="The report")
