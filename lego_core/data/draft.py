"""An import in progress: some files, and the options as the user has changed them so far."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import pandas as pd

from lego_core.data.cells import head_of
from lego_core.data.inference.interpret import Reading
from lego_core.data.inference.roles import FREE_TEXT
from lego_core.data.load import read_files, understand
from lego_core.data.notices import Notice
from lego_core.data.options import ReadOptions
from lego_core.data.readers import excel
from lego_core.data.readers.files import File
from lego_core.data.table import Table
from lego_core.errors import LegoError
from lego_core.text.names import without_stem
from lego_core.text.phrases import counted, quoted

ROLES = LABEL, ATTRIBUTE, ADJUST_ONLY, GROUP, SET_ASIDE = (
    "Label",
    "Attribute",
    "Adjust only",
    "Group",
    "Set aside",
)
# By the option that gives a column that type.
TYPES = {"numeric": "Number", "nominal": "Category", "dates": "Date", "text": "Text", "tags": "List"}
_COLUMN_OPTIONS = ("labels", "ignore", "adjust_only", *TYPES)
_QUESTION = 20  # characters that the options of one question share at least
_LAYOUT_OPTIONS = {"labels_file", "labels_sheet", "test_file", "sheet", "separator", "header_row"}


@dataclass
class Draft:
    files: list[File]
    options: ReadOptions = field(default_factory=ReadOptions)
    name: str | None = None  # if the user typed one
    changes: int = 0
    _table: Table | None = None
    _labels_cleared: bool = False

    @cached_property
    def sheets(self) -> list[str]:
        with suppress(LegoError):  # the outcome says why
            return [
                name for file in self.files if excel.is_workbook(file) for name in excel.sheet_names(file)
            ]
        return []

    @cached_property
    def outcome(self) -> Reading | LegoError:
        try:
            self._table = self._table or read_files(self.files, self.options)
            reading = understand(self._table, self.options)
        except LegoError as error:
            return error
        if self._labels_cleared:
            # To the reader, no labels means "propose some"; here the user is about to choose others.
            return replace(
                reading,
                labels=[],
                dataset=None,
                notices=[],
                problems=[],
                question=Notice("Choose the labels."),
            )
        return reading

    def change(self, **options: Any) -> None:
        if _LAYOUT_OPTIONS.intersection(options):
            # The columns may now be others, so what was said about them no longer holds.
            options, self._table = dict.fromkeys((*_COLUMN_OPTIONS, "groups")) | options, None
            self._labels_cleared = False
        elif self._table and self._table.label_part:
            self._table = None  # how a long table is joined depends on the roles of its columns
        self.options = replace(self.options, **options)
        self.changes += 1
        self.__dict__.pop("outcome", None)

    def set_labels(self, labels: list[str]) -> None:
        self._labels_cleared = not labels
        self.change(**self._without(labels) | {"labels": labels})

    def set_role(self, reading: Reading, name: str, role: str) -> None:
        """A column keeps the type that it was read as."""
        options, was_label = self._without([name]), name in reading.labels
        if was_label or role == LABEL:  # otherwise, an open question about the labels stays open
            options["labels"] = [label for label in reading.labels if label != name] + [name] * (
                role == LABEL
            )
            self._labels_cleared = not options["labels"]
        if role == GROUP:
            options["groups"] = name
        elif role == ADJUST_ONLY:
            options["adjust_only"].append(name)
        elif role != LABEL:
            options["ignore" if role == SET_ASIDE else _type_of(reading, name)].append(name)
        self.change(**options)

    def set_type(self, reading: Reading, name: str, option: str) -> None:
        """A column that was set aside becomes an attribute. No other role changes."""
        role = _role_of(reading, name)
        if role in (LABEL, GROUP) or (role == ADJUST_ONLY and option in ("text", "tags")):
            self.change()
            raise LegoError(
                f"{quoted(name)} has the role {role}, which has no such type. Change its role first."
            )
        options = self._without([name])
        for each in [option, "adjust_only"] if role == ADJUST_ONLY else [option]:
            options[each].append(name)
        self.change(**options)

    def _without(self, names: list[str]) -> dict[str, Any]:
        """The options about columns, with nothing said about these."""
        lists = {
            key: [name for name in getattr(self.options, key) if name not in names] for key in _COLUMN_OPTIONS
        }
        return lists | {"groups": None if self.options.groups in names else self.options.groups}


def _role_of(reading: Reading, name: str) -> str:
    holders = {
        LABEL: reading.labels,
        SET_ASIDE: reading.set_aside,
        ADJUST_ONLY: reading.adjust_only,
        GROUP: [reading.group],
    }
    return next((role for role, names in holders.items() if name in names), ATTRIBUTE)


def _type_of(reading: Reading, name: str) -> str:
    column = reading.columns[name]
    if name in reading.vocabularies:
        return "text" if reading.vocabularies[name].are_words else "tags"
    if name in reading.tag_columns or reading.set_aside.get(name) == FREE_TEXT:
        return "tags" if name in reading.tag_columns else "text"
    return "dates" if column.typed.kind == "date" else column.typed.kind


def short_names(names: list[str]) -> dict[str, str]:
    """The options of a survey's question, each without most of that question."""
    short: dict[str, str] = {}
    for _, alike in groupby(names, lambda name: name[:_QUESTION]):
        short |= {
            name: name if len(name) <= len(rest) + _QUESTION else f"{name.split()[0][:8]} … {rest}"
            for name, rest in without_stem(alike).items()
        }
    uses = Counter(short.values())
    return {name: each if uses[each] == 1 else name for name, each in short.items()}


def describe_columns(reading: Reading) -> pd.DataFrame:
    """A row for each of the file's columns."""
    rows, short = [], short_names(list(reading.columns))
    for name, column in reading.columns.items():
        role, note = _role_of(reading, name), "needs attention" if column.typed.problem else column.typed.note
        if role == LABEL:
            note = "a list of tags" if name in reading.tag_columns else "yes or no"
        elif vocabulary := reading.vocabularies.get(name):
            note = counted(len(vocabulary.items), "word" if vocabulary.are_words else "item")
        kind = TYPES[_type_of(reading, name)] if role in (ATTRIBUTE, ADJUST_ONLY) else None
        values = list(dict.fromkeys(filter(None, head_of(column.cells, 12))))[:4]
        rows.append(
            (
                short[name],
                role,
                kind,
                reading.set_aside.get(name, note),
                " · ".join(text[:30] for text in values),
            )
        )
    return pd.DataFrame(rows, columns=["Column", "Role", "Type", "Note", "First values"])
