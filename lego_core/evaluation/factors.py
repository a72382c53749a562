"""The factors that an experiment varies, and the titles and order of their levels."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import pandas as pd

from lego_core.classifiers.registry import LEARNERS, METHODS
from lego_core.evaluation.measures import MEASURES, measure_named
from lego_core.selection import ATTRIBUTE_SETS, SELECTORS, attribute_set_title

FACTORS = {
    "dataset": "Dataset",
    "measure": "Measure",
    "attributes": "Attribute set",
    "selector": "Selector",
    "method": "Method",
    "learner": "Learner",
}
# The factors that make up a configuration, and that can be compared.
SETTINGS = ("attributes", "selector", "method", "learner")


@cache
def _titles(factor: str) -> Mapping[str, str]:
    """Each level's title, in the app's order. Made late, as the entries load scikit-learn."""
    match factor:
        case "measure":
            return {name: measure.title for name, measure in MEASURES.items()}
        case "attributes":
            return {name: attribute_set_title(name) for name in ATTRIBUTE_SETS}
        case "selector":
            return {"": "No selector"} | {name: selector.title for name, selector in SELECTORS.items()}
        case "method":
            return {name: method.short for name, method in METHODS.items()}
        case "learner":
            return {name: learner.title for name, learner in LEARNERS.items()} | {"": "No learner"}
    return {}


def title_of(factor: str, level: str) -> str:
    if factor == "measure":
        return measure_named(level).title
    return _titles(factor).get(level, level)


def in_order(factor: str, levels: Iterable[str]) -> list[str]:
    """The distinct levels in the app's order; datasets stay in the order given."""
    position = {level: index for index, level in enumerate(_titles(factor))}
    return sorted(dict.fromkeys(levels), key=lambda level: position.get(level, len(position)))


def sorted_by(table: pd.DataFrame, factors: Iterable[str]) -> pd.DataFrame:
    def positions(column: pd.Series) -> Any:
        return pd.Index(in_order(column.name, column.unique())).get_indexer(column)

    return table.sort_values(list(factors), key=positions, kind="stable", ignore_index=True)


def row_titles(table: pd.DataFrame) -> list[str]:
    """Each row's method and learner, and its selector if the table has several."""
    factors = ["method", "learner", *(["selector"] if len(set(table["selector"]) - {""}) > 1 else [])]
    return [
        " · ".join(title_of(factor, level) for factor, level in zip(factors, levels, strict=True) if level)
        for levels in table[factors].to_numpy()
    ]


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """The table with titles in place of the names of its factors and levels."""
    titled = {
        factor: [title_of(factor, level) if level else "" for level in table[factor].tolist()]
        for factor in FACTORS
        if factor in table
    }
    unused = [factor for factor, titles in titled.items() if titles and not any(titles)]
    return table.assign(**titled).drop(columns=unused).rename(columns=FACTORS)
