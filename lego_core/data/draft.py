"""An import in progress: some files, and the options as the user has changed them so far."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from lego_core.data.cells import head_of
from lego_core.data.inference.interpret import Reading, interpret
from lego_core.data.load import name_of, read_files
from lego_core.data.notices import Notice
from lego_core.data.options import ReadOptions
from lego_core.data.readers import excel
from lego_core.data.readers.files import File
from lego_core.data.table import Table
from lego_core.errors import LegoError

ROLES = LABEL, ATTRIBUTE, SET_ASIDE = "Label", "Attribute", "Set aside"
KINDS = {"numeric": "Number", "nominal": "Category", "date": "Date"}
_OPTION_OF_KIND = {"numeric": "numeric", "nominal": "nominal", "date": "dates"}
_COLUMN_OPTIONS = ("labels", "ignore", *_OPTION_OF_KIND.values())
_LAYOUT_OPTIONS = {"labels_file", "test_file", "sheet", "separator", "header_row"}


@dataclass
class Draft:
    files: list[File]
    options: ReadOptions = field(default_factory=ReadOptions)
    changes: int = 0
    _table: Table | None = None
    _labels_cleared: bool = False

    @cached_property
    def sheets(self) -> list[str]:
        return excel.sheet_names(self.files[0]) if excel.is_workbook(self.files[0]) else []

    @cached_property
    def outcome(self) -> Reading | LegoError:
        try:
            self._table = self._table or read_files(self.files, self.options)
            reading = interpret(self._table, self.options, name_of(self._table))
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
            options, self._table = dict.fromkeys(_COLUMN_OPTIONS, ()) | options, None
            self._labels_cleared = False
        self.options = replace(self.options, **options)
        self.changes += 1
        self.__dict__.pop("outcome", None)

    def set_labels(self, labels: list[str]) -> None:
        others = {option: self._without(option, labels) for option in _COLUMN_OPTIONS}
        self._labels_cleared = not labels
        self.change(**others | {"labels": labels})

    def set_role(self, reading: Reading, name: str, role: str, kind: str | None = None) -> None:
        """An attribute keeps the kind that it was read as, unless `kind` says otherwise."""
        options = {option: self._without(option, [name]) for option in _COLUMN_OPTIONS}
        options["labels"] = [label for label in reading.labels if label != name]
        as_attribute = _OPTION_OF_KIND[kind or reading.columns[name].typed.kind]
        options[{LABEL: "labels", SET_ASIDE: "ignore"}.get(role, as_attribute)].append(name)
        if name not in reading.labels and role != LABEL:
            options["labels"] = list(self.options.labels)  # an open question about the labels stays open
        else:
            self._labels_cleared = not options["labels"]
        self.change(**options)

    def _without(self, option: str, names: list[str]) -> list[str]:
        return [name for name in getattr(self.options, option) if name not in names]


def describe_columns(reading: Reading) -> pd.DataFrame:
    """A row for each of the file's columns."""
    labels, rows = set(reading.labels), []
    for name, column in reading.columns.items():
        role = LABEL if name in labels else SET_ASIDE if name in reading.set_aside else ATTRIBUTE
        note = reading.set_aside.get(name) or (
            "needs attention" if column.typed.problem else column.typed.note
        )
        if role == LABEL:
            note = "a list of tags" if name in reading.tag_columns else "yes or no"
        values = " · ".join(
            text[:30] for text in list(dict.fromkeys(filter(None, head_of(column.cells, 12))))[:4]
        )
        rows.append((name, role, KINDS[column.typed.kind] if role == ATTRIBUTE else None, values, note))
    return pd.DataFrame(rows, columns=["Column", "Role", "Type", "First values", "Note"])
