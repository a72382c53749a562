"""Choosing the model to predict with."""

from pathlib import Path

import streamlit as st

from lego_core.evaluation.factors import title_of
from lego_core.text.phrases import counted
from lego_core.ui.shared import address
from lego_core.ui.shared.models import (
    SUFFIXES,
    keep_upload,
    kept_models,
    model_titles,
    offer_model,
    open_model,
)
from lego_core.ui.shared.text import empty_state, plain, shown_errors


def choose_model() -> Path:
    """The model in the address, else the newest. Ends the page if there is none."""
    left, right = st.columns(2)
    upload = right.file_uploader("Or open a model file", list(SUFFIXES), key="model_upload")
    if upload and st.session_state.get("model_kept") != upload.file_id:
        with right, shown_errors(), st.spinner("Checking the model…"):
            address.remember_local(model=keep_upload(upload.name, upload.getvalue()).stem)
            st.session_state["model_kept"] = upload.file_id
        if st.session_state.get("model_kept") != upload.file_id:
            st.stop()  # or another model's predictions would stand under the refused file

    models = kept_models()
    name = address.recall_local("model") or st.session_state.get("last_model") or next(iter(models), None)
    with left:
        if models:
            st.session_state["chosen_model"] = name if name in models else None
            st.selectbox(
                "Model",
                list(models),
                format_func=model_titles(models).__getitem__,
                key="chosen_model",
                on_change=lambda: address.remember_local(model=st.session_state["chosen_model"]),
            )
        if name not in models:
            problem = "The model in this link is not on this computer." if name else "There is no model yet."
            advice = "Open a model file, or fit one on the Results page, under **Make a model**."
            empty_state(f"{problem} {advice}", "results", "Go to Results")
        st.session_state["last_model"] = name
        address.remember_local(model=name)
        _describe(models[name])
    return models[name]


def _describe(path: Path) -> None:
    summary, actions = st.container(), st.container(horizontal=True)
    with actions:
        offer_model(path)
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
    address.remember_local(model=None)
