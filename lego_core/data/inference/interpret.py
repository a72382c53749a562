"""From a table to a dataset: each column gets a role, and everything decided is put on record."""

import difflib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lego_core.data import limits
from lego_core.data.cells import map_columns
from lego_core.data.dataset import Dataset
from lego_core.data.frames import Kind
from lego_core.data.inference import binary, checks, roles, tags
from lego_core.data.inference.columns import Column
from lego_core.data.notices import Notice, ReadError, Remedy, as_notice, warning
from lego_core.data.options import ReadOptions
from lego_core.data.table import Table, as_frame
from lego_core.errors import LegoError
from lego_core.text.phrases import counted, listed, quoted


@dataclass
class Reading:
    """What was understood of a table. It has a dataset unless something stands in the way."""

    table: Table
    columns: dict[str, Column]
    understood: dict[str, Any]
    labels: list[str] = field(default_factory=list)  # the columns that hold them
    tag_columns: list[str] = field(default_factory=list)
    set_aside: dict[str, str] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    question: Notice | None = None  # the labels are only a proposal
    problems: list[Notice] = field(default_factory=list)
    dataset: Dataset | None = None

    def certain_dataset(self) -> Dataset:
        if self.question or self.dataset is None:
            raise ReadError(self.question or self.problems[0])
        return self.dataset


def find_columns(table: Table, wanted: tuple[str, ...]) -> list[str]:
    """Names as typed, in any letter case, or as a range FIRST..LAST."""
    if not wanted:
        return []
    names = list(table.columns)
    loose = {name.strip().casefold(): name for name in reversed(names)}

    def one(name: str) -> str:
        if found := name if name in table.columns else loose.get(name.strip().casefold()):
            return found
        close = difflib.get_close_matches(name, names[:2000], 1)
        hint = f"Did you mean {quoted(close[0])}?" if close else f"Choose among {listed(names, 20)}."
        raise LegoError(f"{table.source} has no column {quoted(name)}. {hint}")

    found: list[str] = []
    for name in wanted:
        if ".." in name and name.strip().casefold() not in loose:
            first, last = sorted(names.index(one(end)) for end in name.split("..", 1))
            found += names[first : last + 1]
        else:
            found.append(one(name))
    return list(dict.fromkeys(found))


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
    stated: dict[Kind, tuple[str, ...]] = {
        "numeric": options.numeric,
        "nominal": options.nominal,
        "date": options.dates,
    }
    kinds = {column: kind for kind, names in stated.items() for column in find_columns(table, names)}
    reading = type_columns(table, options, kinds)
    ignored = set(find_columns(table, options.ignore))
    chosen_tags = _choose_labels(reading, options, ignored | set(kinds))
    labels = _read_labels(reading, chosen_tags)
    attributes, label_columns = {}, set(reading.labels)
    for title, column in reading.columns.items():
        if title in label_columns or title in reading.set_aside:
            continue
        reason = "as asked" if title in ignored else "" if title in kinds else roles.why_useless(column)
        if not (reason or title in kinds or column.typed.problem) and roles.is_code(column):
            column = reading.columns[title] = Column(table, title, options, "nominal")
            column.typed.note = "the numbers were read as categories"
            column.typed.remedy = Remedy("make them numeric if they are amounts", "numeric")
            reason = roles.why_useless(column)
        if reason:
            reading.set_aside[title] = reason
            continue
        attributes[title] = column.values
        if column.typed.problem:
            reading.problems.append(column.typed.problem)
        elif column.typed.note:
            reading.notices.append(
                Notice(f"In {quoted(title)}: {column.typed.note}.", *filter(None, [column.typed.remedy]))
            )
    for reason in dict.fromkeys(reading.set_aside.values()):
        titles = [title for title, why in reading.set_aside.items() if why == reason]
        reading.notices.append(Notice(f"Set aside ({reason}): {listed(titles)}."))
    if not attributes:
        reading.problems.append(
            Notice(
                f"{table.source} has no attributes left beside its labels.",
                Remedy("name fewer labels", "labels"),
                Remedy("use a column that was set aside", "nominal"),
            )
        )
    if reading.problems or not labels:
        return reading
    known = _known_rows(reading, labels, options)
    if not reading.problems:
        attributes = {title: values[known] for title, values in attributes.items()}
        labels = {title: (values[known] == binary.YES).view(np.int8) for title, values in labels.items()}
        reading.notices += checks.remarks(attributes, labels)
        reading.dataset = Dataset(
            name,
            as_frame(attributes),
            as_frame(dict(labels)),
            test_rows=None if table.test_rows is None else table.test_rows[known],
            notices=tuple(reading.notices),
            set_aside=reading.set_aside,
            settings={
                "file": table.source,
                **reading.understood,
                **options.given(),
                "labels": list(chosen_tags or reading.labels),
                "units": {title: unit for title in attributes if (unit := reading.columns[title].typed.unit)},
            },
        )
    return reading


def _parts(table: Table) -> dict[str, str]:
    parts = {"test_file": table.test_part, "labels_file": table.label_part}
    return {option: part.source for option, part in parts.items() if part}


def _choose_labels(reading: Reading, options: ReadOptions, taken: set[str]) -> tuple[str, ...]:
    """Settle the label columns. If the user named tags instead of columns, return those."""
    table = reading.table
    free = [column for name, column in reading.columns.items() if name not in taken]
    if options.labels:
        try:
            named = set(find_columns(table, options.labels))
        except LegoError:
            for column in filter(tags.looks_like_tags, free):
                if set(options.labels) <= set(tags.read_tags(column, [])):
                    reading.labels = [column.name]
                    return options.labels
            raise
        reading.labels = [name for name in table.columns if name in named]
        if others := [name for name in table.labels if name not in named and name not in taken]:
            # As attributes they would give away the chosen labels.
            reading.set_aside.update(dict.fromkeys(others, "label not chosen"))
    elif table.labels:
        reading.labels = [name for name in table.labels if name not in taken]
        if not reading.labels:
            reading.question = Notice(
                f"Every label of {table.source} has another role.", Remedy("name others", "labels")
            )
    else:
        proposal = roles.propose_labels(free, table.source)
        reading.labels, reading.question = proposal.labels, proposal.question
        if len(proposal.labels) > limits.MAX_LABELS and proposal.question:
            reading.labels = []
        elif not proposal.question:
            reading.notices.append(Notice(f"The labels were taken from {listed(proposal.labels)}."))
    limits.check_labels(table.source, len(reading.labels))
    return ()


def _read_labels(reading: Reading, chosen_tags: tuple[str, ...]) -> dict[str, np.ndarray]:
    given, tagged = {}, {}
    for name in reading.labels:
        column = reading.columns[name]
        found = binary.read_answers(column)
        alone = len(reading.labels) == 1 and not binary.may_be_answers(column)
        if found.problem and (alone or column.options.tag_separator or tags.looks_like_tags(column)):
            reading.tag_columns.append(name)
            try:
                tagged[name] = tags.read_tags(column, reading.notices)
            except LegoError as error:
                reading.problems.append(as_notice(error))
        elif found.problem:
            advice = [] if column.options.labels else [Remedy("name the labels, if it is none", "labels")]
            reading.problems.append(Notice(found.problem.fact, *found.problem.remedies, *advice))
        else:
            given[name] = found
    labels, assumed = binary.as_label_values(given)
    if assumed:
        reading.notices.append(
            Notice(f"A blank was read as no in {listed(assumed)}, where only ticks are written.")
        )
    for name, values in tagged.items():
        prefix = f"{name}: " if len(reading.labels) > 1 else ""
        labels.update({prefix + tag: rows for tag, rows in values.items() if tag in (chosen_tags or values)})
    if reading.labels and not labels and not reading.problems:
        reading.problems.append(
            Notice(f"{listed(reading.labels)} holds no tags.", Remedy("name other labels", "labels"))
        )
    limits.check_labels(reading.table.source, len(labels))
    return labels


def _known_rows(reading: Reading, labels: dict[str, np.ndarray], options: ReadOptions) -> np.ndarray | slice:
    doubtful = [name for name, values in labels.items() if np.count_nonzero(values == binary.UNKNOWN)]
    if not doubtful:
        return slice(None)
    unknown = np.logical_or.reduce([labels[name] == binary.UNKNOWN for name in doubtful])
    what = (
        f"{int(unknown.sum()):,} of {counted(len(unknown), 'row')} with an unknown label (a blank or ?) in "
        f"{listed(doubtful)}, first in {reading.table.place(int(unknown.argmax()))}"
    )
    if options.unknown_labels == "no":
        reading.notices.append(Notice(f"Read as no, as asked: {what}."))
        return slice(None)
    message = warning(
        f"Left out: {what}.", Remedy("to keep them, count unknown as no", "unknown_labels", "no")
    )
    (reading.problems if unknown.all() else reading.notices).insert(0, message)
    return ~unknown
