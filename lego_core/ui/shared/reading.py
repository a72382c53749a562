"""How a file is read, in the app's words: the form and the notices that Import and Predict share."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from lego_core.data.notices import Notice, Remedy, Severity
from lego_core.data.options import OPTIONS, SEPARATORS, ReadOptions
from lego_core.text.phrases import counted
from lego_core.ui.shared.text import plain

type Change = Callable[..., None]  # takes reading options as keywords
_MARK_NAMES = {mark: name for name, mark in SEPARATORS.items()}
_CHOICES: dict[str, dict[Any, str]] = {
    "separator": _MARK_NAMES,
    "header_row": {0: "none"} | {line: f"line {line}" for line in range(1, 101)},
    "tag_separator": _MARK_NAMES,
    **{name: option.metadata["choices"] for name, option in OPTIONS.items() if option.metadata["choices"]},
}


@st.cache_resource(max_entries=4, show_spinner=False)
def held(token: str) -> dict[str, Any]:
    """A place in memory for an upload. Its token is in the URL, so it outlasts a reload and a page switch."""
    return {}


def show_option(
    name: str, options: ReadOptions, key: str, change: Change, found: Any = None, among: Iterable[str] = ()
) -> None:
    """One option's control. `found` is what was worked out for it, and `among` holds sheets or files."""
    title, value, key = OPTIONS[name].metadata["title"], getattr(options, name), f"{key}-{name}"

    def on_change(convert: Callable[[Any], Any]) -> dict[str, Any]:
        return {"key": key, "on_change": lambda: change(**{name: convert(st.session_state[key])})}

    if isinstance(value, tuple):
        st.text_input(
            title,
            "; ".join(value),
            placeholder="-99; refused" if name == "missing" else "2; not ticked",
            help=OPTIONS[name].metadata["help"],
            **on_change(lambda text: list(filter(None, map(str.strip, text.split(";"))))),
        )
        return
    if name in ("present_above", "max_words"):
        limits: dict[str, Any] = (
            {"min_value": 1, "step": 100} if name == "max_words" else {"step": 1.0, "format": "%g"}
        )
        text, empty = OPTIONS[name].metadata["help"], str(found or "For counts and shares")
        st.number_input(
            title, value=value, placeholder=empty, help=text, **limits, **on_change(lambda new: new)
        )
        return
    titles = _CHOICES.get(name) or {each: each for each in among}
    is_found = found is not None and value is None
    titles = {None: f"{titles.get(found, found)} (automatic)" if is_found else "automatic"} | titles
    values = list(titles)
    at = values.index(value) if value in titles else 0
    st.selectbox(
        title, range(len(values)), at, lambda at: titles[values[at]], **on_change(values.__getitem__)
    )


def describe_settings(settings: Mapping[str, Any]) -> str:
    def shown(name: str, value: Any) -> str:
        return (
            ", ".join(value) if isinstance(value, list | tuple) else _CHOICES.get(name, {}).get(value, value)
        )

    parts = [
        f"{OPTIONS[name].metadata['title'].lower()}: {shown(name, settings[name])}"
        for name in ("sheet", "labels_sheet", *_CHOICES, "missing", "means_no", "present_above")
        if name in settings
    ]
    return f"Imported from {settings.get('file')} ({'; '.join([settings.get('format', ''), *parts])})."


def _is_button(remedy: Remedy) -> bool:
    return remedy.value is not None


def show_notice(alert: Callable[..., Any], notice: Notice, change: Change | None = None) -> None:
    """As an alert. Where the form is on screen, a remedy with a known value is a button below it."""
    remedies = notice.remedies if change else ()
    advice = Notice(notice.fact, *(remedy for remedy in remedies if not _is_button(remedy)))
    alert(plain(advice.worded(_control)), icon=f":material/{alert.__name__}:")
    if buttons := list(filter(_is_button, remedies)):
        with st.container(horizontal=True):
            for action, option, value in buttons:
                label = plain(action[0].upper() + action[1:])
                st.button(label, f"remedy-{hash(notice)}-{action}", on_click=change, kwargs={option: value})


def _control(remedy: Remedy) -> str:
    return f"under {OPTIONS[remedy.option].metadata['title']}"


def show_notices(notices: Iterable[Notice], change: Change | None = None, unfolded: bool = True) -> None:
    """Without `change`, the data is already read and the remedies no longer apply."""
    routine = []
    for notice in dict.fromkeys(notices):
        if notice.severity == Severity.WARNING:
            show_notice(st.warning, notice, change)
        else:
            routine.append(f"- {plain(notice.worded(_control) if change else notice.fact)}")
    if routine:
        title = f"{counted(len(routine), 'note')} on how it was read"
        with st.expander(title, expanded=unfolded and len(routine) <= 6, type="compact"):
            st.markdown("\n".join(routine))
