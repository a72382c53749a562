"""Where the Results page's numbers come from: a run, or a table of scores from elsewhere."""

import streamlit as st

from lego_core.data.notices import as_notice
from lego_core.data.readers.files import File
from lego_core.errors import LegoError
from lego_core.evaluation.scores import Scores, read_scores
from lego_core.experiments import catalogue
from lego_core.experiments.store import Run
from lego_core.text.phrases import counted
from lego_core.ui.shared import address, view
from lego_core.ui.shared.runs import choose_run, run_labels
from lego_core.ui.shared.text import empty_state, plain, shown_errors

_FILE, _UPLOADS = "scores_file", "scores_uploads"
_MARKS = {None: "Work it out", ".": "Point", ",": "Comma"}


def choose_source() -> tuple[str | None, Run | Scores | None]:
    """The one in the address, else the newest run. None if the address names one that is gone."""
    runs, tables = catalogue.list_runs(), catalogue.list_scores()
    labels = run_labels(runs) | {
        reference: f"{scores.title} · {counted(len(scores.rows), 'score')} from a file · #{reference[-4:]}"
        for reference, scores in tables.items()
    }
    reference = address.recall("run") or next(iter(labels), None)
    st.session_state["chosen_run"] = reference if reference in labels else None
    st.selectbox(
        "Run",
        list(labels),
        index=None,
        format_func=labels.__getitem__,
        key="chosen_run",
        on_change=lambda: choose_run(st.session_state["chosen_run"]),
    )
    if reference in labels:
        choose_run(reference)
    return reference, runs.get(reference or "") or tables.get(reference or "")


def require(source: Run | Scores | None) -> Run | Scores:
    if source is None:
        message = "The run in this link is not on this computer. Choose another above, or start one."
        empty_state(message, "experiment", "Run an experiment")
    return source


def offer_upload() -> None:
    if st.button("Open scores", icon=":material/upload:", help="Rank scores that were computed elsewhere."):
        st.session_state.pop(_FILE, None)
        _upload()


def _take_file(key: str) -> None:
    """Empty the uploader, or a browser would ignore the same file when it is chosen again after a repair."""
    if upload := st.session_state[key]:
        st.session_state[_FILE] = File(upload.name, upload.getvalue())
        st.session_state[_UPLOADS] = st.session_state.get(_UPLOADS, 0) + 1


@st.dialog("Open scores from elsewhere", width="medium")
def _upload() -> None:
    st.markdown(
        "A CSV file or a workbook, either **long**, with the columns `dataset`, `method`, `measure`, `value` "
        "and perhaps `fold`, or **wide**, with a column for each method or for each measure. "
        "Measures may have any name."
    )
    key = f"scores_upload_{st.session_state.get(_UPLOADS, 0)}"
    st.file_uploader("The table", key=key, on_change=_take_file, args=(key,), label_visibility="collapsed")
    with st.expander("How to read it"):
        left, middle, right = st.columns(3)
        decimal = left.selectbox("Decimal mark", list(_MARKS), format_func=_MARKS.__getitem__)
        missing = middle.multiselect(
            "Also means missing", [], accept_new_options=True, placeholder="Such as DNF"
        )
        sheet = right.text_input("Sheet", placeholder="The one with a table").strip() or None
    if file := st.session_state.get(_FILE):
        try:
            scores = read_scores(file, decimal=decimal, missing=missing, sheet=sheet)
        except LegoError as error:
            st.error(
                plain(as_notice(error).worded(lambda _: "under How to read it")), icon=":material/error:"
            )
            return
        del st.session_state[_FILE]
        choose_run(catalogue.keep_scores(scores))
        st.rerun()


def show_reading(reference: str, scores: Scores) -> list[str]:
    """Say how the file was read. Returns its measures for which lower is better, as the user has them."""
    guessed = scores.directions()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        lower = []
        if guessed:
            lower = view.kept(
                "run.lower-is-better",
                st.multiselect,
                "Lower is better for",
                list(guessed),
                [name for name in guessed if guessed[name]],
                placeholder="None: higher is better",
                help="Guessed from the names. For the measures that are not listed here, higher is better.",
                width=320,
            )
        st.caption(plain(" ".join(scores.notices)))
        if st.button("Remove", icon=":material/delete:", help="From this list. Your file stays as it is."):
            with shown_errors():
                catalogue.remove_scores(reference)
                choose_run(None)
                st.rerun()
    return lower
