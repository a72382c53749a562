"""What a tab is looking at, and how. It is kept in the URL, to survive a reload and to be linked to.

The parts say *what*: a dataset, a search, a run. A name with a dot says *how*, and is set through `view`. One
that starts with a part, such as `data.filter`, is dropped when that part changes. Any other name, such as
`lesson`, is *local*: it belongs to the open page, and goes when that is left.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

import streamlit as st

# The dataset, the search on it, a rank in that search, a rule of the user's own, and the experiment run.
_PARTS = ("data", "search", "rank", "rule", "run")
# What loses its meaning when another part changes.
_DEPENDENTS = {"data": ("search", "rank", "rule"), "search": ("rank", "rule"), "rank": ("rule",)}
_HISTORY = Path(__file__).with_name("history.html")


def entries() -> dict[str, str]:
    return st.session_state.setdefault("address", {})


def _parts(address: Mapping[str, str]) -> list[str | None]:
    return [address.get(name) for name in _PARTS]


def _in_url() -> dict[str, str]:
    return {name: value for name, value in st.query_params.items() if name in _PARTS or "." in name}


def _local() -> dict[str, str]:
    return st.session_state.setdefault("local_address", {})


def write_url() -> None:
    """Put the address into the URL.

    A rerun that the user did not ask for calls this before `restore`. It may bring the URL from before their
    last click, which would read as Back.
    """
    if st.query_params.to_dict() != (address := entries() | _local()):
        st.query_params.from_dict(address)


def restore(page: str) -> None:
    """Take the address from the URL after a reload, a link or Back. Otherwise put it there.

    A page switch clears the URL, and a quick second click still sends the URL from before the first.
    """
    given = _in_url()
    if given and (st.session_state.get("page") != page or _parts(given) != _parts(entries())):
        st.session_state["address"] = given
    st.session_state["page"] = page
    st.session_state["local_address"] = {
        name: value for name, value in st.query_params.items() if name not in given
    }
    st.html(_HISTORY, unsafe_allow_javascript=True)
    write_url()


def recall(name: str) -> str | None:
    return entries().get(name)


def _with(values: Mapping[str, object]) -> dict[str, str]:
    changed = {
        name for name in _PARTS if name in values and recall(name) != (values[name] and str(values[name]))
    }
    outdated = changed.union(*(_DEPENDENTS.get(name, ()) for name in changed))
    kept = {name: value for name, value in entries().items() if name.partition(".")[0] not in outdated}
    address = {name: str(value) for name, value in {**kept, **values}.items() if value is not None}
    return {name: address[name] for name in _PARTS if name in address} | address


def remember(**values: object) -> None:
    """Set parts of the address; None clears one."""
    st.session_state["address"] = _with(values)
    write_url()


def recall_local(name: str) -> str | None:
    return _local().get(name)


def remember_local(**values: object) -> None:
    """Set names that belong to the open page; None clears one."""
    st.session_state["local_address"] = {
        name: str(value) for name, value in (_local() | values).items() if value is not None
    }
    write_url()


def go_to(page: str, **values: object) -> NoReturn:
    """Open a page, with these parts of the address changed."""
    st.session_state["address"] = _with(values)
    st.switch_page(f"pages/{page}.py", query_params=entries())
