"""Choosing the rows to predict on, and how their file is read."""

from contextlib import suppress
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from lego_core.data.new_rows import source_columns
from lego_core.data.notices import as_notice
from lego_core.data.options import NEW_ROW_OPTIONS, ReadOptions
from lego_core.data.readers import excel
from lego_core.data.readers.files import File
from lego_core.data.readers.formats import EXTENSIONS
from lego_core.errors import LegoError
from lego_core.text.phrases import counted
from lego_core.ui.shared import view
from lego_core.ui.shared.datasets import current_dataset
from lego_core.ui.shared.display import show_table
from lego_core.ui.shared.models import (
    open_model,
)
from lego_core.ui.shared.reading import held, show_notice, show_option
from lego_core.ui.shared.text import plain

if TYPE_CHECKING:
    from lego_core.prediction import Predictions


def choose_rows(path: Path) -> Predictions:
    """Predictions for the upload, or else for the dataset in use. Ends the page until there are rows."""
    model, dataset = open_model(path), current_dataset()
    st.subheader("Rows to predict", anchor=False)
    left, right = st.columns(2)
    with left:
        token, file = _choose_file()
    kinds = model.needs
    needed = {
        name: kinds[name] if searched is None else "text" if searched.are_words else "list"
        for name, searched in source_columns(kinds, model.reading).items()
    }
    with right, view.kept("predict.needs", st.expander, f"The model needs {counted(len(needed), 'column')}"):
        needs = pd.DataFrame({"Column": list(needed), "Kind": list(needed.values())})
        show_table(needs, "needed-columns", alt="The columns that the model needs")
    if file:
        options = _kept_options()
        try:
            with right, view.kept("predict.options", st.expander, "How to read the file"):
                _show_options(file, options)
            return _predicted(path, token, options.given(), file)
        except LegoError as error:
            show_notice(st.error, as_notice(error), _change_options)
            st.stop()
    if dataset is None or not set(model.needs).issubset(dataset.X.columns):
        st.stop()
    if not view.kept("data.predict", right.toggle, f"Try it on {plain(dataset.name)}"):
        st.stop()
    if dataset.fingerprint == model.about["fingerprint"]:
        st.info("The model was trained on these rows, so it does better here than it will on new ones.")
    else:  # it may share rows all the same, and an early model does not say what it was trained on
        st.caption("On any rows that the model was trained on, it does better than it will on new ones.")
    return _predicted(path, dataset.fingerprint, {}, dataset.X)


def _choose_file() -> tuple[str, File | None]:
    """The upload, and the token under which it is held. The widget itself forgets it with the page."""

    def hold() -> None:
        view.clear("predict.file")
        view.clear("row.predictions")
        if upload := st.session_state["rows_upload"]:
            held(upload.file_id)["file"] = File(upload.name, upload.getvalue())
            view.put("predict.file", upload.file_id)

    label = "A file with the model's columns, in any order. It needs no labels."
    upload = st.file_uploader(label, EXTENSIONS, key="rows_upload", on_change=hold)
    if not (token := str(view.get("predict.file", ""))):
        return "", None
    if not (file := held(token).get("file")):
        st.caption("The file of this link is no longer in memory. Upload it again.")
    elif not upload:
        st.button(
            f"Close {plain(file.name)}", on_click=view.clear, args=["predict.file"], icon=":material/close:"
        )
    return token, file


def _kept_options() -> ReadOptions:
    with suppress(LegoError, AttributeError):  # an edited link
        given = view.get("predict.file-options", {}).items()
        return ReadOptions(**{name: value for name, value in given if name in NEW_ROW_OPTIONS})
    return ReadOptions()


def _change_options(**changes: Any) -> None:
    view.put("predict.file-options", ReadOptions(**_kept_options().given() | changes).given(), {})


def _show_options(file: File, options: ReadOptions) -> None:
    sheets = _sheet_names(view.get("predict.file"), file)
    names = [name for name in NEW_ROW_OPTIONS if name != ("separator" if sheets else "sheet")]
    for name, column in zip(names, cycle(st.columns(2))):
        with column:
            show_option(name, options, f"reading-{options.given()}", _change_options, among=sheets)


@st.cache_data(max_entries=4, show_spinner=False)
def _sheet_names(token: str, _file: File) -> list[str]:
    return excel.sheet_names(_file) if excel.is_workbook(_file) else []


@st.cache_resource(max_entries=2, show_spinner="Predicting…")
def _predicted(path: Path, identity: str, options: dict[str, Any], _source: Any) -> Predictions:
    from lego_core.prediction import predict_file  # slow to import, so not before it is needed

    return predict_file(open_model(path), _source, **options)
