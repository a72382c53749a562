"""The Predict page: choose a model, give it rows, and read its predictions."""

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
from lego_core.evaluation.factors import title_of
from lego_core.text.names import without_stem
from lego_core.text.phrases import counted
from lego_core.ui.shared import view
from lego_core.ui.shared.datasets import current_dataset
from lego_core.ui.shared.display import show_table
from lego_core.ui.shared.models import (
    SUFFIXES,
    keep_upload,
    kept_models,
    model_titles,
    offer_download,
    open_model,
)
from lego_core.ui.shared.reading import held, show_notice, show_notices, show_option
from lego_core.ui.shared.text import empty_state, plain, shown_errors

if TYPE_CHECKING:
    from lego_core.prediction import Predictions

_MOST_CELLS_SHOWN = 200_000


def choose_model() -> Path:
    """The model in the address, else the newest. Ends the page if there is none."""
    left, right = st.columns(2)
    upload = right.file_uploader("Or open a model file", list(SUFFIXES), key="model_upload")
    if upload and st.session_state.get("model_kept") != upload.file_id:
        with right, shown_errors(), st.spinner("Checking the model…"):
            st.query_params["model"] = keep_upload(upload.name, upload.getvalue()).stem
            st.session_state["model_kept"] = upload.file_id
        if st.session_state.get("model_kept") != upload.file_id:
            st.stop()  # or another model's predictions would stand under the refused file

    models = kept_models()
    name = st.query_params.get("model") or st.session_state.get("last_model") or next(iter(models), None)
    with left:
        if models:
            st.session_state["chosen_model"] = name if name in models else None
            st.selectbox(
                "Model",
                list(models),
                format_func=model_titles(models).__getitem__,
                key="chosen_model",
                on_change=lambda: st.query_params.update(model=st.session_state["chosen_model"]),
            )
        if name not in models:
            problem = "The model in this link is not on this computer." if name else "There is no model yet."
            advice = "Open a model file, or fit one on the Results page, under **Make a model**."
            empty_state(f"{problem} {advice}", "results", "Go to Results")
        st.query_params["model"] = st.session_state["last_model"] = name
        _describe(models[name])
    return models[name]


def _describe(path: Path) -> None:
    summary, actions = st.container(), st.container(horizontal=True)
    with actions:
        offer_download(path)
        with st.popover("Remove", icon=":material/delete:"):
            st.button("Remove this model from the app", type="primary", on_click=_remove, args=[path])
    model = open_model(path)
    about = model.about
    parts = [title_of(factor, about[factor]) for factor in ("method", "learner") if about[factor]]
    text = (
        f"{' · '.join(parts)} · {title_of('attributes', model.attributes)}, with "
        f"{counted(len(model.descriptions), 'description')}. Predicts {counted(len(model.labels), 'label')}. "
        f"Trained on {counted(about['rows'], 'row')} of {about['dataset']} ({about['created']})."
    )
    summary.caption(plain(text))


def _remove(path: Path) -> None:
    path.unlink(missing_ok=True)
    st.session_state.pop("last_model", None)
    st.query_params.pop("model", None)


def choose_rows(path: Path) -> "Predictions":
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
def _predicted(path: Path, identity: str, options: dict[str, Any], _source: Any) -> "Predictions":
    from lego_core.prediction import predict_file  # slow to import, so not before it is needed

    return predict_file(open_model(path), _source, **options)


def show_predictions(found: "Predictions") -> None:
    show_notices(found.notices)
    st.subheader("Predictions", anchor=False)
    table = found.table
    most = max(_MOST_CELLS_SHOWN // table.shape[1], 10)
    st.caption(
        f"{counted(len(table), 'row')}"
        + (f"; the first {most:,} are shown, and the downloads hold all" if len(table) > most else "")
        + ". A label is predicted where its score is above 0.5. "
        + (
            "Scores rank the labels; they are not probabilities."
            if found.probabilities.empty
            else "The score is the probability, rescaled so that the model's cut-off lies at 0.5."
        )
        + " Select a row to see it in full."
    )
    row = show_table(
        table,
        "predictions",
        alt="Each row's predicted labels, scores and descriptions",
        most_rows=most,
        column_config={
            f"{kind}: {label}": st.column_config.NumberColumn(f"{kind}: {name}", format=digits)
            for label, name in without_stem(found.labels.columns).items()
            for kind, digits in (("predicted", "%d"), ("score", "%.3f"), ("probability", "%.3f"))
        },
        placeholder="",
        selectable=True,
        download=table,
    )
    _show_row(found, row)


def _show_row(found: "Predictions", row: int) -> None:
    st.subheader(f"Row {found.numbers[row]:,}", anchor=False)
    left, right = st.columns(2)
    scores = pd.DataFrame(
        {
            "Label": list(without_stem(found.labels.columns).values()),
            "Predicted": found.labels.iloc[row].map({0: "No", 1: "Yes"}).to_numpy(),
            "Score": found.scores.iloc[row].to_numpy(),
        }
    )
    if not found.probabilities.empty:
        scores["Probability"] = found.probabilities.iloc[row].to_numpy()
    with left:
        bars = {
            "Score": st.column_config.ProgressColumn(min_value=0, max_value=1, format="%.3f"),
            "Probability": st.column_config.NumberColumn(format="%.3f"),
        }
        show_table(
            scores.sort_values("Score", ascending=False),
            "row-scores",
            alt="This row's scores",
            column_config=bars,
        )
    with right:
        met = found.met.columns[found.met.iloc[row].to_numpy(bool)]
        if len(met):
            heading = f"Meets {len(met):,} of {counted(found.met.shape[1], 'description')}"
            show_table(
                pd.DataFrame({heading: met}), "row-descriptions", alt="The descriptions that this row meets"
            )
        else:
            st.caption(
                "This row meets none of the descriptions."
                if found.met.shape[1]
                else "The model uses no descriptions."
            )
