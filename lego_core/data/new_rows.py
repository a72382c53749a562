"""Rows to predict on, read as a model's training rows were."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lego_core.data.catalogue import library
from lego_core.data.cells import as_texts
from lego_core.data.frames import kind_of
from lego_core.data.inference.columns import Column
from lego_core.data.inference.interpret import type_columns
from lego_core.data.inference.tags import tag_key
from lego_core.data.inference.vocabulary import Vocabulary
from lego_core.data.load import Source, find_reference, read_source
from lego_core.data.notices import Notice, ReadError, warning
from lego_core.data.options import NEW_ROW_OPTIONS, ReadOptions
from lego_core.data.readers.dataframes import read_frame, value_as_text
from lego_core.data.table import Table, loosely
from lego_core.errors import LegoError
from lego_core.text.phrases import listed, quoted
from lego_core.validation import parsed


class NewRows(NamedTuple):
    X: pd.DataFrame  # the attributes that the model knows
    others: pd.DataFrame  # every other column, such as names and identifiers, as the text that was typed
    numbers: np.ndarray  # each row's number in the file, from 1 below the header
    notices: tuple[Notice, ...]


def load_new_rows(source: Source, like: pd.DataFrame, trained: Mapping[str, Any], **options: Any) -> NewRows:
    """Every record of a file.

    `like` has the training columns' types, categories and some typical values, and `trained` is the
    training dataset's `settings`.
    """
    reading = ReadOptions.of(**options)
    reading = replace(reading, missing=(*reading.missing, *trained.get("missing", ())))
    if reference := find_reference(source):
        table = read_frame(library.open_dataset(reference).X, str(source))
    else:
        table = read_source(source, reading, list(source_columns(like, trained)))
    # A dataset that was read before holds the word attributes themselves, and no longer their text.
    searched = [each for each in _vocabularies(like, trained) if not set(each.names) & set(table.columns)]
    derived = {name for vocabulary in searched for name in vocabulary.names}
    kinds = {name: kind_of(column) for name, column in like.items() if name not in derived}
    found = _match_columns(table, [*kinds, *(vocabulary.column for vocabulary in searched)])
    values, notices = dict[str, Any](), list[Notice]()
    for vocabulary in searched:
        column = Column(table, found.pop(vocabulary.column), reading, "nominal")
        values |= vocabulary.attributes(column)
        notices += _unseen_items(vocabulary, column)
    used, absent = set(found.values()), np.zeros(len(table.lines), np.int8)
    others = {name: as_texts(cells).to_pandas() for name, cells in table.columns.items() if name not in used}
    table.columns = {name: table.columns.get(found[name], absent) for name in kinds}
    typed = type_columns(table, reading, kinds)
    for name, column in typed.columns.items():
        if problem := column.typed.problem:
            raise ReadError(
                problem.fact, *(way for way in problem.remedies if way.option in ("", *NEW_ROW_OPTIONS))
            )
        if column.typed.note:
            typed.notices.append(Notice(f"In {quoted(name)}: {column.typed.note}."))
        if kinds[name] == "numeric":
            values[name] = _in_training_unit(column, like[name], trained.get("units"), typed.notices)
        else:
            values[name] = _as_known(column.values, like[name]) if kinds[name] == "nominal" else column.values
    X = pd.DataFrame({name: values[name] for name in like}, pd.RangeIndex(len(table.lines)))
    return NewRows(X, pd.DataFrame(others, index=X.index), table.numbers, (*typed.notices, *notices))


def _vocabularies(names: Iterable[str], trained: Mapping[str, Any]) -> list[Vocabulary]:
    """The model's vocabularies that give any of these attributes."""
    wanted, stored = set(names), trained.get("vocabularies", [])
    return [
        each for each in parsed(list[Vocabulary], stored, "The model's words") if wanted & set(each.names)
    ]


def source_columns(names: Iterable[str], trained: Mapping[str, Any]) -> dict[str, Vocabulary | None]:
    """The columns that a file needs to give these attributes, each with what it is searched for."""
    origin = {name: each for each in _vocabularies(names, trained) for name in each.names}
    return {origin[name].column if name in origin else name: origin.get(name) for name in names}


def _unseen_items(vocabulary: Vocabulary, column: Column) -> list[Notice]:
    """New words are to be expected in a text, but a new item may be a slip."""
    items = set() if vocabulary.are_words else set().union(*vocabulary.split(column))
    unseen = sorted(item for item in items - set(map(tag_key, vocabulary.items)) if not column.is_gap(item))
    return [
        warning(f"{quoted(column.name)} has items that the model does not use: {listed(unseen, 5)}.")
    ] * bool(unseen)


def _match_columns(table: Table, names: list[str]) -> dict[str, str]:
    """The table's column for each name, whatever its letter case and spacing."""
    loose = {loosely(name): name for name in reversed(table.columns)}
    found = {name: name if name in table.columns else loose.get(loosely(name), "") for name in names}
    lacking = [
        name for name in names if not found[name] and not (table.sparse and re.fullmatch(r"x\d+", name))
    ]
    if lacking:
        raise LegoError(
            f"{table.source} lacks {listed(lacking)}, which the model was trained on. "
            f"Add or rename columns; it has {listed(list(table.columns))}."
        )
    return found


def _in_training_unit(
    column: Column, typical: pd.Series, units: Mapping[str, str] | None, notices: list[Notice]
) -> np.ndarray:
    """`units` is None for a model whose training data did not record them."""
    values, name = np.asarray(column.values), quoted(column.name)
    unit, trained = column.typed.unit, (units or {}).get(column.name, "")
    if unit.casefold() == trained.casefold():
        return values
    if unit and trained:
        raise LegoError(
            f"Column {name} of {column.table.source} is in {quoted(unit)}, but the model was trained on "
            f"{quoted(trained)}. Write it in that unit."
        )
    sizes, were_fractions = np.abs(values[~np.isnan(values)]), typical.abs().max() <= 1
    if trained == "%" and not were_fractions and 0 < sizes.max(initial=0) <= 1:
        raise LegoError(
            f"The model was trained on percentages in {name}, but in {column.table.source} that column goes "
            f"up to {sizes.max():g}, which could be {sizes.max():g}% or {100 * sizes.max():g}%. "
            "Add the % sign."
        )
    if unit == "%" and were_fractions and (units is not None or np.median(sizes) > 1):
        notices.append(warning(f"The model was trained on fractions in {name}, so 90% was taken as 0.9."))
        return values / 100
    return values


def _as_known(values: Any, known: pd.Series) -> pd.Categorical:
    """Spell categories as the training data did: the number 1 or True for "1" or "TRUE", "1" for "1.0"."""

    def key(value: Any) -> str:
        return str(value_as_text(value)).casefold().removesuffix(".0")

    categories = [False, True] if known.dtype.kind == "b" else pd.Categorical(known).categories.tolist()
    if set(categories).issuperset(values.categories):
        return values
    by_key = {key(value): value for value in categories} | {value: value for value in categories}
    spelled = [by_key.get(text, by_key.get(key(text), text)) for text in values.categories]
    codes, distinct = pd.factorize(pd.Index(spelled))
    return pd.Categorical.from_codes(np.append(codes, -1)[values.codes], distinct)
