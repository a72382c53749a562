"""Editing a description. The edited rule lives in the address, and the widgets only mirror it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from lego_core.mining.description import Condition, Description
from lego_core.mining.editing import new_condition, operators_for, values_for
from lego_core.ui.shared import address
from lego_core.ui.shared.searches import as_rule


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

    attribute, operator, value, buttons = st.columns([6, 2, 5, 2.6], vertical_alignment="center")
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
        values = values_for(column)
        options = sorted(
            {condition.value, *(v for v in values if isinstance(v, str) == isinstance(condition.value, str))}
        )
        widget: Any = (
            value.selectbox if isinstance(condition.value, str) or len(options) < 2 else value.select_slider
        )
        widget(
            "Value",
            options,
            format_func=lambda option: replace(condition, value=option).printed_value,
            **_mirror(f"{key}-value", condition.value, lambda new: put(replace(condition, value=new))),
        )
    with buttons.container(horizontal=True, horizontal_alignment="right"):
        st.button("Negate", key=f"{key}-negate", on_click=put, args=[condition.negated()])
        st.button("Drop", key=f"{key}-drop", on_click=put)
