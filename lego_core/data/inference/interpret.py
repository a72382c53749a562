"""From a table to a dataset: each column gets a role, and everything decided is put on record."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lego_core.data.cells import map_columns
from lego_core.data.dataset import Dataset
from lego_core.data.frames import Kind
from lego_core.data.inference import binary, checks, roles, tags
from lego_core.data.inference.columns import Column
from lego_core.data.inference.labels import choose_labels, read_labels
from lego_core.data.inference.unknown import known_rows
from lego_core.data.inference.vocabulary import Vocabulary, learn_vocabulary
from lego_core.data.notices import Notice, ReadError, Remedy, as_notice
from lego_core.data.options import ReadOptions
from lego_core.data.table import Table, Values, as_frame
from lego_core.errors import LegoError
from lego_core.text.phrases import counted, listed, quoted


@dataclass
class Reading:
    """What was understood of a table. It has a dataset unless something stands in the way."""

    table: Table
    columns: dict[str, Column]
    understood: dict[str, Any]
    labels: list[str] = field(default_factory=list)  # the columns that hold them
    tag_columns: list[str] = field(default_factory=list)  # those of them that hold tags
    vocabularies: dict[str, Vocabulary] = field(default_factory=dict)  # of text and multi-select attributes
    adjust_only: list[str] = field(default_factory=list)
    group: str | None = None
    set_aside: dict[str, str] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    question: Notice | None = None  # the labels are only a proposal
    problems: list[Notice] = field(default_factory=list)
    dataset: Dataset | None = None

    def certain_dataset(self) -> Dataset:
        if self.question or self.dataset is None:
            raise ReadError(self.question or self.problems[0])
        return self.dataset

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        """So that the preview can still show the columns, and the user can change them."""
        try:
            yield
        except LegoError as error:
            self.problems.append(as_notice(error))


def type_columns(table: Table, options: ReadOptions, kinds: dict[str, Kind]) -> Reading:
    """A column that could be read two ways follows the others, if they agree."""
    made = map_columns(
        lambda name: Column(table, name, options, kinds.get(name)), table.columns, len(table.lines)
    )
    columns = {column.name: column for column in made}
    reading = Reading(table, columns, table.understood | _parts(table), notices=list(table.notices))
    for option, kind, words in (("decimal", "numeric", "decimal mark"), ("date_order", "date", "date order")):
        typed = {name: column.typed for name, column in columns.items() if column.typed.kind == kind}
        proven = {each.proves for each in typed.values() if each.proves}
        if getattr(options, option) or len(proven) != 1:
            continue
        reading.understood[option] = convention = proven.pop()
        if undecided := [name for name, each in typed.items() if each.undecided]:
            settled = replace(options, **{option: convention})  # type: ignore[arg-type]
            columns.update({name: Column(table, name, settled, kinds.get(name)) for name in undecided})
            reading.notices.append(
                Notice(
                    f"{listed(undecided)} could be read two ways, and took the other columns' {words}, "
                    f"{convention!r}."
                )
            )
    return reading


def interpret(table: Table, options: ReadOptions, name: str) -> Reading:
    nominal = (*options.nominal, *options.text, *options.tags)
    stated: dict[Kind, tuple[str, ...]] = {
        "numeric": options.numeric,
        "nominal": nominal,
        "date": options.dates,
    }
    kinds = {column: kind for kind, names in stated.items() for column in table.find(names)}
    reading = type_columns(table, options, kinds)
    unwanted = []  # no columns, but perhaps tags or word attributes
    for title in options.ignore:
        try:
            reading.set_aside |= dict.fromkeys(table.find([title]), "as asked")
        except LegoError:
            unwanted.append(title)
    reading.adjust_only = [name for name in table.find(options.adjust_only) if name not in reading.set_aside]
    reading.group = table.find([options.groups])[0] if options.groups else None
    taken = {*reading.set_aside, *kinds, *reading.adjust_only, reading.group}
    free = [column for title, column in reading.columns.items() if title not in taken]

    choice = choose_labels(table, free, reading.set_aside, options, reading.notices)
    reading.labels, reading.question = choice.columns, choice.question
    if twice := [title for title in choice.columns if title in (*reading.adjust_only, reading.group)]:
        raise LegoError(f"{listed(twice)} cannot be a label and have another role. Give it one.")
    if choice.tag_separator:
        reading.understood["tag_separator"] = choice.tag_separator
    # As attributes they would give away the chosen labels.
    reading.set_aside |= dict.fromkeys(choice.passed_over, "label not chosen")
    labels = {}
    with reading.noting_problems():
        if columns := [reading.columns[title] for title in choice.columns]:
            labels = read_labels(columns, choice, reading.tag_columns, reading.notices)

    attributes = _read_attributes(reading, options)
    if labels and not reading.problems:
        with reading.noting_problems():
            table.find([title for title in unwanted if title not in attributes and title not in labels])
            attributes = {title: values for title, values in attributes.items() if title not in unwanted}
            labels = {title: values for title, values in labels.items() if title not in unwanted}
            if not (attributes and labels):
                raise ReadError(
                    "No attribute or no label would be left.", Remedy("set fewer aside", "ignore")
                )
            known = known_rows(table, labels, attributes, options, reading.notices)
            settings = {"file": table.source, **reading.understood, **options.given()}
            settings |= _parts(table)  # by name: folders are private, and a model keeps the settings
            settings["labels"] = list(choice.tags or choice.columns)
            reading.dataset = _dataset(reading, name, attributes, labels, known, settings)
    return reading


def _read_attributes(reading: Reading, options: ReadOptions) -> dict[str, Values]:
    """Give each column that is no label its role, and return the attributes."""
    table, attributes = reading.table, dict[str, Values]()
    texts, lists = table.find(options.text), table.find(options.tags)
    settled = {*reading.labels, *reading.set_aside, reading.group}

    def expand(column: Column, are_words: bool) -> None:
        vocabulary = learn_vocabulary(column, are_words, reading.notices)
        if clashes := [name for name in vocabulary.names if name in table.columns]:
            raise LegoError(f"{table.source} already has a column {quoted(clashes[0])}. Rename it.")
        if vocabulary.items:
            attributes.update(vocabulary.attributes(column))
            reading.vocabularies[column.name] = vocabulary
            reading.set_aside.pop(column.name, None)
        else:
            reading.set_aside[column.name] = "no word or item tells rows apart"

    for title, column in list(reading.columns.items()):
        if title in settled:
            continue
        is_open = not column.wanted and title not in reading.adjust_only
        if title in texts or title in lists or (is_open and _is_multi_select(column)):
            with reading.noting_problems():
                # A stated separator is meant for the labels, unless the column was named too.
                own = options if title in lists else replace(options, tag_separator=None)
                expand(Column(table, title, own, "nominal"), title in texts)
        elif (values := _read_column(reading, column, is_open)) is not None:
            attributes[title] = values
    for title, reason in list(reading.set_aside.items()) if not attributes else ():
        if reason == roles.FREE_TEXT:
            with reading.noting_problems():
                expand(reading.columns[title], True)

    for reason in dict.fromkeys(reading.set_aside.values()):
        titles = [title for title, why in reading.set_aside.items() if why == reason]
        ways = [Remedy("use its words as attributes", "text")] if reason == roles.FREE_TEXT else []
        reading.notices.append(Notice(f"Set aside ({reason}): {listed(titles)}.", *ways))
    if reading.adjust_only:
        fact = f"Adjusted for, but not used to describe rows: {listed(reading.adjust_only)}."
        ways = (
            [] if options.adjust_only else [Remedy("give a column a type to make it an attribute", "numeric")]
        )
        reading.notices.append(Notice(fact, *ways))
    if not attributes and not reading.problems:
        reading.problems.append(
            Notice(
                f"{table.source} has no attributes left beside its labels.",
                Remedy("name fewer labels", "labels"),
                Remedy("use the words of a column", "text"),
                Remedy("give the table of attributes, with this one for the labels", "labels_file"),
            )
        )
    return attributes


def _is_multi_select(column: Column) -> bool:
    """Categories that the format declares stay as they are."""
    return isinstance(column.cells, pa.Array) and tags.looks_like_tags(column, vectors=False)


def _read_column(reading: Reading, column: Column, is_open: bool) -> Values | None:
    """Its values, if it is an attribute. `is_open` says that the user gave it neither a type nor a role."""
    title = column.name
    if is_open and reading.group is None and roles.is_group(column):
        reading.group = title
        return None
    if is_open and roles.is_design(column) and roles.why_useless(column) not in ("constant", "empty"):
        reading.adjust_only.append(title)
        is_open = False
    reason = (
        ("structured cells" if tags.holds_structures(column) else roles.why_useless(column))
        if is_open
        else ""
    )
    if not (reason or column.wanted or column.typed.problem) and roles.is_code(column):
        column = reading.columns[title] = Column(column.table, title, column.options, "nominal")
        if is_open:
            column.typed.note = "the numbers were read as categories"
            column.typed.remedy = Remedy("make them numeric if they are amounts", "numeric")
            reason = roles.why_useless(column)
    if reason:
        reading.set_aside[title] = reason
        return None
    if column.typed.problem:
        reading.problems.append(column.typed.problem)
    elif column.typed.note:
        ways = filter(None, [column.typed.remedy])
        reading.notices.append(Notice(f"In {quoted(title)}: {column.typed.note}.", *ways))
    return None if title in reading.adjust_only else column.values


def _groups(column: Column, known: np.ndarray | slice, notices: list[Notice]) -> pd.Series:
    groups = roles.as_groups(column)[known].reset_index(drop=True).cat.remove_unused_categories()
    fact = f"Rows with the same {quoted(column.name)} stay together: {counted(groups.nunique(), 'group')}."
    ways = [] if column.options.groups else [Remedy("make it an attribute instead", "nominal")]
    notices.append(Notice(fact, *ways))
    return groups


def _dataset(
    reading: Reading,
    name: str,
    attributes: dict[str, Values],
    labels: dict[str, np.ndarray],
    known: np.ndarray | slice,
    settings: dict[str, Any],
) -> Dataset:
    columns, test_rows = reading.columns, reading.table.test_rows
    attributes = {title: values[known] for title, values in attributes.items()}
    labels = {title: (values[known] == binary.YES).view(np.int8) for title, values in labels.items()}
    adjust_only = {title: columns[title].values[known] for title in reading.adjust_only}
    groups = _groups(columns[reading.group], known, reading.notices) if reading.group else None
    # Rows that differ in an identifier or a remark are no duplicates.
    others = [column for title, column in columns.items() if title not in attributes and title not in labels]
    reading.notices += checks.remarks(attributes, labels, (column.words.codes[known] for column in others))
    units = {
        title: unit
        for title, column in columns.items()
        if title in attributes and (unit := column.typed.unit)
    }
    return Dataset(
        name,
        as_frame(attributes),
        as_frame(dict(labels)),
        test_rows=None if test_rows is None else test_rows[known],
        notices=tuple(reading.notices),
        set_aside=reading.set_aside,
        settings=settings
        | {"units": units, "vocabularies": list(map(asdict, reading.vocabularies.values()))},
        groups=groups,
        adjust_only=as_frame(adjust_only) if adjust_only else None,
    )


def _parts(table: Table) -> dict[str, str]:
    parts = {"test_file": table.test_part, "labels_file": table.label_part}
    return {option: part.source for option, part in parts.items() if part and part.source != table.source}
