"""How a file was read, in the app's words: for the import step, the overview and Predict."""

import re
from collections.abc import Iterable
from typing import Any

import streamlit as st

from lego_core.data.options import SEPARATORS
from lego_core.text.phrases import counted
from lego_core.ui.shared.text import plain

_MARK_NAMES = {mark: name for name, mark in SEPARATORS.items()}
CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "separator": ("Separator", _MARK_NAMES),
    "header_row": ("Header row", {0: "none"} | {line: f"line {line}" for line in range(1, 101)}),
    "decimal": ("Decimal mark", {".": "point", ",": "comma"}),
    "date_order": ("Date order", {"dmy": "day first", "mdy": "month first"}),
    "tag_separator": ("Between tags", _MARK_NAMES),
}


def in_app_words(message: object) -> str:
    """A reader's message as Markdown, without its hints at command-line flags."""
    return plain(re.sub(r" \(--[a-z][^()]*\)", "", str(message)))


def describe_settings(settings: dict[str, Any]) -> str:
    parts = [
        str(settings.get("format", "")),
        *([f"sheet {settings['sheet']}"] if "sheet" in settings else []),
    ]
    parts += [
        f"{title.lower()}: {names.get(settings[option], settings[option])}"
        for option, (title, names) in CHOICES.items()
        if option in settings
    ]
    parts += [f"missing: {', '.join(settings['missing'])}"] if "missing" in settings else []
    return f"Imported from {settings.get('file')} ({'; '.join(parts)})."


def show_notices(notices: Iterable[str], unfolded: bool = True) -> None:
    """Lost rows and leaked labels change the results, so they stand out."""
    routine = []
    for notice in notices:
        if notice.startswith(("Left out", "An attribute that")):
            st.warning(in_app_words(notice), icon=":material/warning:")
        else:
            routine.append(f"- {in_app_words(notice)}")
    if routine:
        with st.expander(
            f"{counted(len(routine), 'note')} on how it was read",
            expanded=unfolded and len(routine) <= 6,
            type="compact",
        ):
            st.markdown("\n".join(routine))
