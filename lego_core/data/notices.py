"""What reading has to tell the user, as values that the terminal, the app and a report each word."""

import re
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, Self

from lego_core.errors import LegoError


class Severity(StrEnum):
    NOTE = "note"
    WARNING = "warning"  # it changes the results, as lost rows and leaked labels do


class Remedy(NamedTuple):
    """Something that the user can do, and the reading option that does it."""

    action: str  # such as "set it aside"
    option: str = ""  # a field of ReadOptions
    value: str | Sequence[str] | None = None  # what to set the option to, if that is known


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _as_flag(remedy: Remedy) -> str:
    values = [remedy.value] if isinstance(remedy.value, str) else remedy.value
    if not values or re.search(r'[,"$`\\!]', "".join(values)):  # shells differ in how they quote these
        return flag(remedy.option)
    value = ",".join(values)
    return f"{flag(remedy.option)} " + (value if re.fullmatch(r"[\w.,-]+", value) else f'"{value}"')


def _sentences(fact: str, remedies: tuple[Remedy, ...], hint: Callable[[Remedy], str]) -> str:
    actions = [
        f"{remedy.action} ({where})" if remedy.option and (where := hint(remedy)) else remedy.action
        for remedy in remedies
    ]
    advice = ", or ".join(filter(None, (", ".join(actions[:-1]), *actions[-1:])))
    return f"{fact} {advice[0].upper()}{advice[1:]}." if advice else fact


class Notice(str):
    """A fact about how a file was read. As a string, it has the command line's wording.

    Attributes
    ----------
    fact : str
        What was found or decided, without advice. Reports show this.
    remedies : tuple of Remedy
        The ways to change it.
    severity : Severity
    """

    fact: str
    remedies: tuple[Remedy, ...]
    severity: Severity

    def __new__(cls, fact: str, *remedies: Remedy, severity: Severity = Severity.NOTE) -> Self:
        notice = super().__new__(cls, _sentences(fact, remedies, _as_flag))
        notice.fact, notice.remedies, notice.severity = fact, remedies, severity
        return notice

    def worded(self, hint: Callable[[Remedy], str]) -> str:
        """With `hint`'s words for where each remedy's option is found."""
        return _sentences(self.fact, self.remedies, hint)

    def to_record(self) -> dict[str, Any]:
        return {
            "fact": self.fact,
            "remedies": list(map(list, self.remedies)),
            "severity": self.severity.value,
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        remedies = (Remedy(*fields) for fields in record["remedies"])
        return cls(str(record["fact"]), *remedies, severity=Severity(record["severity"]))


def warning(fact: str, *remedies: Remedy) -> Notice:
    return Notice(fact, *remedies, severity=Severity.WARNING)


class ReadError(LegoError):
    """A refusal that a reading option can settle."""

    def __init__(self, fact: str, *remedies: Remedy) -> None:
        self.notice = fact if isinstance(fact, Notice) else Notice(fact, *remedies)
        super().__init__(self.notice)


def as_notice(cause: str | LegoError) -> Notice:
    """Plain text is a note without remedies."""
    if isinstance(cause, ReadError):
        return cause.notice
    return cause if isinstance(cause, Notice) else Notice(str(cause))
