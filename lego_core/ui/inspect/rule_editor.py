"""Editing a description. The edited rule lives in the address, and the widgets only mirror it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from lego_core.errors import LegoError
from lego_core.mining.description import Condition, Description
from lego_core.mining.editing import new_condition, operators_for, values_for, with_typed_threshold
from lego_core.ui.shared import address
from lego_core.ui.shared.searches import as_rule
from lego_core.ui.shared.text import plain


def show_editor(X: pd.DataFrame, description: Description) -> None:
    def put(place: int, *new: Condition) -> None:
        conditions = (*description.conditions[:place], *new, *description.conditions[place + 1 :])
        address.remember(rule=as_rule(Description(conditions)))

    for place, condition in enumerate(description.conditions):
        _show_condition(X, condition, f"condition-{place}", partial(put, place))

    def add(name: str) -> None:
        put(len(description.conditions), new_condition(X[name]))

    st.selectbox(
        "Add a condition",
        X.columns,
        None,
        placeholder="Add a condition on…",
        width=480,
        **_mirror("new-condition", None, add),
    )


def _mirror(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {
        "key": key,
        "label_visibility": "collapsed",
        "on_change": lambda: on_change(st.session_state[key]),
    }


def _show_condition(X: pd.DataFrame, condition: Condition, key: str, put: Callable[..., None]) -> None:
    column = X[condition.attribute]
    key = f"{key}-{condition.attribute}"

    def set_operator(operator: str) -> None:
        put(
            new_condition(column, operator)
            if condition.value is None or "is" in operator
            else replace(condition, operator=operator)
        )

    attribute, operator, value, buttons = st.columns([5, 2, 6, 2.8], vertical_alignment="center")
    attribute.selectbox(
        "Attribute",
        X.columns,
        **_mirror(f"{key}-attribute", condition.attribute, lambda name: put(new_condition(X[name]))),
    )
    operators = dict.fromkeys([*operators_for(column), condition.operator])
    operator.selectbox(
        "Operator", list(operators), **_mirror(f"{key}-operator", condition.operator, set_operator)
    )
    if condition.value is not None:
        with value.container(horizontal=True, vertical_alignment="center"):
            _show_value(column, condition, key, put)
    with buttons.container(horizontal=True, horizontal_alignment="right"):
        st.button("Negate", key=f"{key}-negate", on_click=put, args=[condition.negated()], size="small")
        st.button("Drop", key=f"{key}-drop", on_click=put, size="small")


def _show_value(column: pd.Series, condition: Condition, key: str, put: Callable[..., None]) -> None:
    is_category = isinstance(condition.value, str)
    values: list[Any] = [condition.value, *values_for(column)]
    options = sorted({value for value in values if isinstance(value, str) == is_category})

    def typed(text: str) -> None:
        try:
            put(with_typed_threshold(condition, text))
        except LegoError as error:
            st.toast(plain(error), icon=":material/error:")

    if not is_category:
        st.text_input("Threshold", width=112, **_mirror(f"{key}-typed", condition.printed_value, typed))
    if is_category or len(options) > 1:
        widget: Any = st.selectbox if is_category else st.select_slider
        widget(
            "Value",
            options,
            format_func=lambda option: replace(condition, value=option).printed_value,
            **_mirror(f"{key}-value", condition.value, lambda new: put(replace(condition, value=new))),
        )
