"""Text on pages: users' words as they typed them, errors, and empty states."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import streamlit as st

from lego_core.errors import LegoError

# Streamlit replaces `<=`, `->`, `:smile:` and bare links after it has undone Markdown's escapes, so those
# are broken up by an invisible word joiner.
_REPLACED = re.compile(
    r"""
    (?<!\S)[<>~-](?=(?:->|[=>-])(?!\S))  # an arrow or a comparison that stands alone
    | :(?=//|(?!\d\d:)[\w+/-]+:)         # a link, an emoji or an icon, but not a time of day
    | (?<=\S)@(?=\w) | www(?=\.)
    """,
    re.IGNORECASE | re.VERBOSE,
)


def plain(text: object) -> str:
    """Users' text for any place that reads Markdown: labels, captions, alerts, headings."""
    unjoined = _REPLACED.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", unjoined)


@contextmanager
def shown_errors() -> Iterator[None]:
    """Show a refusal as a message, and carry on after the block."""
    try:
        yield
    except (LegoError, OSError) as error:
        st.error(plain(error), icon=":material/error:")


def empty_state(message: str, page: str, link: str) -> NoReturn:
    """End the page by saying what is missing, and where to get it."""
    with st.container(border=True):
        st.markdown(message)
        st.page_link(f"pages/{page}.py", label=f"**{link}**", icon=":material/arrow_forward:")
    st.stop()
