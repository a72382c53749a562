"""View state: the open tab, a filter, a half-filled form. It outlasts Back, a reload and a change of tab.

Every value lives in the address, under a name of the form `owner.name`. If the owner is `data`, `search`,
`rank` or `run`, the value is dropped when that changes. Any other owner, such as a page, keeps it.
"""

import inspect
import json
import math
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import streamlit as st

from lego_core.ui.shared import address

_DEFAULTS = ("index", "value", "default", "expanded")  # what Streamlit's widgets call their first value


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def _decoded(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        return text


def get(name: str, default: Any = None) -> Any:
    """The kept value, with lists for tuples. It may come from a link that someone edited, so check it."""
    text = address.recall(name)
    return default if text is None else _decoded(text)


def put(name: str, value: object, default: object = None) -> None:
    """Keep a value that JSON can hold. The default takes no room in the URL."""
    text = value if isinstance(value, str) and _decoded(value) == value else _json(value)
    address.remember(**{name: None if _json(value) == _json(default) else text})


def clear(prefix: str) -> None:
    """Put every value whose name starts like this back to its default."""
    address.remember(**dict.fromkeys(name for name in address.entries() if name.startswith(prefix)))


@cache
def _signature(widget: str) -> inspect.Signature:
    return inspect.signature(getattr(st, widget))


def _among(value: Any, options: list[Any], several: bool, default: Any) -> Any:
    """The options that a kept value names. One that is no longer offered is left out."""
    offered = {_json(option): option for option in options}
    if not several:
        return offered.get(_json(value), default)
    if not isinstance(value, list):
        return default
    return [offered[text] for text in dict.fromkeys(map(_json, value)) if text in offered]


def _fits(value: Any, default: Any, low: Any, high: Any) -> bool:
    """Whether a kept value is of the default's kind, and within the widget's limits."""
    if isinstance(default, tuple):
        ends = value if isinstance(value, list) else []
        return len(ends) == 2 and all(_fits(end, default[0], low, high) for end in ends)
    kind = type(next((example for example in (default, low, high) if example is not None), value))
    if type(value) is not kind or kind not in (str, bool, int, float):
        return False
    limit = math.inf if kind is float else 2**53
    return kind in (str, bool) or (-limit if low is None else low) <= value <= (
        limit if high is None else high
    )


def kept(name: str, widget: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """Draw a Streamlit widget whose value is view state, and return what the widget returns.

    The arguments after `widget` are its own, but for `key`, which is `name`:

    ``focus = view.kept("data.focus", st.selectbox, "Focus", labels, index=None)``
    """
    kind = widget.__name__
    signature = _signature(kind)
    given = signature.bind(*arguments, **keywords).arguments
    parameter = next(name for name in _DEFAULTS if name in signature.parameters)
    default = given.get(parameter, signature.parameters[parameter].default)
    choices = "tabs" if kind == "tabs" else "options"

    if choices in given:
        options = given[choices] = list(given[choices])
        several = kind == "multiselect" or given.get("selection_mode") == "multi"
        if several:
            default = [default] if isinstance(default, str) else [] if default is None else list(default)
        elif parameter == "index":
            default = options[default] if options and default is not None else None
        elif default is None and kind in ("tabs", "select_slider"):
            default = options[0]
        value = get(name, default)
        # A choice can be emptied if it starts empty, or if it is a button that a second click releases.
        releasable = kind in ("pills", "segmented_control") and not given.get("required")
        if value is not None or not releasable:
            value = _among(value, options, several, default)
        given[parameter] = options.index(value) if parameter == "index" and value is not None else value
        if parameter == "index" and default is None:
            given[parameter] = None  # or the box would lose the cross that empties it
    else:
        low, high = given.get("min_value"), given.get("max_value")
        if kind in ("slider", "number_input") and parameter not in given:
            default = low or 0
        default = tuple(default) if isinstance(default, list) else default
        value = get(name, default)
        value = value if _fits(value, default, low, high) else default
        value = tuple(value) if isinstance(value, list) else value
        given[parameter] = None if default is None else value

    callback = given.get("on_change")

    def changed(*arguments: Any, **keywords: Any) -> None:
        put(name, st.session_state[name], default)
        if callable(callback):
            callback(*arguments, **keywords)

    # Only if it differs, since setting a widget would undo what is being typed into it.
    if name not in st.session_state or st.session_state[name] != value:
        st.session_state[name] = value
    return widget(**given | {"key": name, "on_change": changed})


def choice(
    name: str, widget: Callable[..., Any], label: str, titles: Mapping, default: Any = None, **keywords: Any
) -> Any:
    """`kept`, for a selectbox or segmented control that always holds one of the keys of `titles`."""
    place = list(titles).index(default) if default in titles else 0
    first = (
        {"index": place}
        if widget.__name__ == "selectbox"
        else {"default": [*titles][place], "required": True}
    )
    return kept(name, widget, label, titles, format_func=titles.__getitem__, **first, **keywords)


def tabs(name: str, contents: Mapping[str, Callable[[], object]]) -> None:
    """Draw tabs by their titles, and fill only the open one."""
    for tab, show in zip(kept(name, st.tabs, contents), contents.values(), strict=True):
        if tab.open:
            with tab:
                show()
