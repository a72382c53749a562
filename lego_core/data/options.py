"""How to read a file: one list of options for the app, `lego_core.load` and every command."""

import os
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from lego_core.errors import LegoError

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_SPELLED_OUT = {**SEPARATORS, "point": ".", "\\t": "\t"}


def _option(text: str, default: Any = None, choices: tuple[str, ...] = ()) -> Any:
    return field(default=default, metadata={"help": text, "choices": choices})


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left out is worked out from the file."""

    labels: tuple[str, ...] = _option("The label columns, or one column of tags. FIRST..LAST is a range.", ())
    labels_file: str | None = _option("A Mulan XML file, or a second table that holds the labels.")
    test_file: str | None = _option("A file with the same columns that holds the test rows.")
    sheet: str | None = _option("The name of the workbook's sheet.")
    separator: str | None = _option("Between cells: comma, semicolon, tab, bar, space or any one character.")
    header_row: int | None = _option("The line that names the columns, counted from 1; 0 if there is none.")
    decimal: str | None = _option("The decimal mark: point or comma.", choices=(".", ","))
    date_order: str | None = _option("How to read 01/02/2024: dmy or mdy.", choices=("dmy", "mdy"))
    tag_separator: str | None = _option("Between the tags in a cell: comma, semicolon, bar, space, …")
    missing: tuple[str, ...] = _option("Further spellings of a missing value, such as -99.", ())
    unknown_labels: str = _option(
        "A blank or ? among yes/no labels: drop the row, or no.", "drop", ("drop", "no")
    )
    ignore: tuple[str, ...] = _option("Columns to set aside.", ())
    numeric: tuple[str, ...] = _option("Columns to use as numeric attributes.", ())
    nominal: tuple[str, ...] = _option("Columns to use as nominal attributes (categories).", ())
    dates: tuple[str, ...] = _option("Columns to use as date attributes.", ())

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if option.default == ():
                several = hasattr(value, "__iter__") and not isinstance(value, str)
                value = tuple(map(str, value if several else [] if value is None else [value]))
            elif isinstance(value, os.PathLike):
                value = os.fspath(value)
            elif option.name in ("separator", "tag_separator", "decimal"):
                value = _SPELLED_OUT.get(value, value)
            choices = option.metadata["choices"]
            if choices and value != option.default and value not in choices:
                raise LegoError(f"{flag(option.name)} cannot be {value!r}. {option.metadata['help']}")
            object.__setattr__(self, option.name, value)
        mark = self.separator
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise LegoError(f"The separator cannot be {mark!r}. Give one character, or a word such as tab.")
        if self.header_row is not None and (not isinstance(self.header_row, int) or self.header_row < 0):
            raise LegoError("The header row is a line number counted from 1, or 0 if there is no header.")

    @classmethod
    def of(cls, **options: Any) -> "ReadOptions":
        known = [option.name for option in fields(cls)]
        if unknown := [name for name in options if name not in known]:
            raise LegoError(f"There is no reading option {unknown[0]!r}. There are: {', '.join(known)}.")
        return cls(**options)

    def given(self) -> dict[str, Any]:
        """The options that differ from the defaults, as keywords for `load`."""
        defaults = {option.name: option.default for option in fields(self)}
        return {name: value for name, value in asdict(self).items() if value != defaults[name]}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
