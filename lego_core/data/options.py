"""How to read a file: one list of options for the app, `lego_core.load` and every command."""

import math
import os
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from lego_core.data.notices import flag
from lego_core.errors import LegoError
from lego_core.validation import parsed

MAX_WORDS = 500
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_SPELLED_OUT = {**SEPARATORS, "point": ".", "\\t": "\t"}


def _option(title: str, text: str, default: Any = None, choices: dict[str, str] | None = None) -> Any:
    """`title` names its control in the app, and `choices` holds the values with their names there."""
    return field(default=default, metadata={"title": title, "help": text, "choices": choices})


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left out is worked out from the file."""

    labels: tuple[str, ...] = _option(
        "Labels", "The label columns, or one column of tags. FIRST..LAST is a range.", ()
    )
    labels_file: str | None = _option(
        "File with the labels", "A Mulan XML file, or a second table of labels, wide or long."
    )
    labels_sheet: str | None = _option("Sheet with the labels", "The sheet that holds the labels.")
    test_file: str | None = _option(
        "File with the test rows", "A file with the same columns that holds the test rows."
    )
    sheet: str | None = _option("Sheet", "The name of the workbook's sheet.")
    separator: str | None = _option(
        "Separator", "Between cells: comma, semicolon, tab, bar, space or any one character."
    )
    header_row: int | None = _option(
        "Header row", "The line that names the columns, counted from 1; 0 if there is none."
    )
    decimal: str | None = _option(
        "Decimal mark", "The decimal mark: point or comma.", choices={".": "point", ",": "comma"}
    )
    date_order: str | None = _option(
        "Date order",
        "How to read 01/02/2024: dmy or mdy.",
        choices={"dmy": "day first", "mdy": "month first"},
    )
    tag_separator: str | None = _option(
        "Between tags", "Between the tags in a cell: comma, semicolon, bar, space, …"
    )
    missing: tuple[str, ...] = _option(
        "Also means missing", "Further spellings of a missing value, such as -99.", ()
    )
    means_no: tuple[str, ...] = _option("Also means no", "Further spellings of no in a label, such as 2.", ())
    present_above: float | None = _option(
        "Present above", "For labels that are counts or shares: a number above this means yes."
    )
    blank_labels: str | None = _option(
        "A blank label means",
        "What a blank in a label means: no, or unknown.",
        choices={"no": "no", "unknown": "unknown"},
    )
    unknown_labels: str | None = _option(
        "If a label is unknown",
        "If a label is unknown: drop the row, or no. By default rows are dropped, up to a fifth of them.",
        choices={"drop": "leave the row out", "no": "count it as no"},
    )
    groups: str | None = _option(
        "Role", "A column such as the patient: rows that share a value stay together."
    )
    adjust_only: tuple[str, ...] = _option("Role", "Columns to adjust for, but not to describe rows by.", ())
    ignore: tuple[str, ...] = _option("Role", "Columns to set aside.", ())
    numeric: tuple[str, ...] = _option("Type", "Columns to use as numeric attributes.", ())
    nominal: tuple[str, ...] = _option("Type", "Columns to use as nominal attributes (categories).", ())
    dates: tuple[str, ...] = _option("Type", "Columns to use as date attributes.", ())
    text: tuple[str, ...] = _option("Type", "Columns of text, whose words become attributes.", ())
    tags: tuple[str, ...] = _option("Type", "Columns of lists, whose items become attributes.", ())
    max_words: int | None = _option(
        "Most words", f"How many words or items of a column become attributes. By default {MAX_WORDS}."
    )

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            value, choices = getattr(self, name), option.metadata["choices"]
            if option.default == ():
                several = hasattr(value, "__iter__") and not isinstance(value, str)
                value = tuple(map(str, value if several else [] if value is None else [value]))
            elif value is not None:
                if isinstance(value, os.PathLike) or name in ("sheet", "labels_sheet", "groups"):
                    value = str(value)
                elif name in ("separator", "tag_separator", "decimal"):
                    value = _SPELLED_OUT.get(str(value), value)
                value = parsed(Literal[*choices] if choices else option.type, value, flag(name))
            object.__setattr__(self, name, value)
        mark = self.separator
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise LegoError(f"The separator cannot be {mark!r}. Give one character, or a word such as tab.")
        if (self.header_row or 0) < 0:
            raise LegoError("The header row is a line number counted from 1, or 0 if there is no header.")
        if self.max_words is not None and self.max_words < 1:
            raise LegoError("--max-words must be at least 1.")
        if not math.isfinite(self.present_above or 0):
            raise LegoError("--present-above must be a finite number.")

    @classmethod
    def of(cls, **options: Any) -> ReadOptions:
        if unknown := [name for name in options if name not in OPTIONS]:
            raise LegoError(f"There is no reading option {unknown[0]!r}. There are: {', '.join(OPTIONS)}.")
        return cls(**options)

    @property
    def files(self) -> tuple[str | None, ...]:
        """Those that are read beside the main one."""
        return self.labels_file, self.test_file

    def given(self) -> dict[str, Any]:
        """The options that differ from the defaults, as keywords for `load`."""
        return {name: value for name, value in vars(self).items() if value != OPTIONS[name].default}


OPTIONS = {option.name: option for option in fields(ReadOptions)}
# A model settles each column's role and type, so only these apply to a file to predict on.
NEW_ROW_OPTIONS = ("sheet", "separator", "header_row", "decimal", "date_order", "missing")
