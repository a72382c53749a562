"""The size of the browser's window. Drawings are laid out in pixels, so the server has to be told."""

from pathlib import Path

import streamlit as st

from lego_core.ui.shared import address

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_USUAL, _LEAST, _MOST = (1280, 720), (480, 560), (3840, 2160)


def window_size() -> tuple[int, int]:
    """The width and height in pixels that `watch_window` last reported."""
    width, height = st.session_state.get("window-size", _USUAL)
    return min(max(width, _LEAST[0]), _MOST[0]), min(max(height, _LEAST[1]), _MOST[1])


def watch_window(key: str) -> None:
    """Run the page again whenever the window's size is not the one that the page was drawn for."""
    key = f"window-{key}"

    def resized() -> None:
        address.write_url()
        match st.session_state.get(key, {}).get("size"):
            case [int(width), int(height)]:
                st.session_state["window-size"] = width, height

    watcher = st.components.v2.component("window", js=_SCRIPT)
    watcher(key=key, data=st.session_state.get("window-size", _USUAL), on_size_change=resized)
