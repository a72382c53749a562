"""What a tab is looking at. It is kept in the URL, so that it survives a refresh and can be linked to."""

import streamlit as st

# The dataset, the search on it, a rank in that search, a rule of the user's own, and the experiment run.
_NAMES = ("data", "search", "rank", "rule", "run")
# What loses its meaning when another part changes.
_DEPENDENTS = {"data": ("search", "rank", "rule"), "search": ("rank", "rule"), "rank": ("rule",)}


def _kept() -> dict[str, str]:
    return st.session_state.setdefault("address", {})


def restore() -> None:
    """A page switch clears the URL's parameters: put them back, unless the URL brings its own."""
    given = {name: st.query_params[name] for name in _NAMES if name in st.query_params}
    if given:
        st.session_state["address"] = given
    elif _kept():
        st.query_params.update(_kept())


def recall(name: str) -> str | None:
    return _kept().get(name)


def _with(values: dict[str, object]) -> dict[str, str]:
    changed = [name for name, value in values.items() if recall(name) != (value and str(value))]
    outdated = dict.fromkeys(dependent for name in changed for dependent in _DEPENDENTS.get(name, ()))
    return {name: str(value) for name, value in (_kept() | outdated | values).items() if value is not None}


def remember(**values: object) -> None:
    """Set parts of the address; None clears one."""
    old, new = _kept(), _with(values)
    st.session_state["address"] = new
    for name in old.keys() - new.keys():
        st.query_params.pop(name, None)
    if new.items() - old.items():
        st.query_params.update(new)


def go_to(page: str, **values: object) -> None:
    """Open a page with the address in hand, since every change of the URL costs a press of Back."""
    st.session_state["address"] = _with(values)
    st.switch_page(f"pages/{page}.py", query_params=_kept())
