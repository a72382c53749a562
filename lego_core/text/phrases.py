"""Names, lists and counts inside a sentence."""

from collections.abc import Iterable, Sequence


def quoted(text: object) -> str:
    """Long texts lose their middle, since survey columns differ only at the end."""
    words = str(text)
    return f"'{words if len(words) <= 60 else words[:29] + '…' + words[-30:]}'"


def listed(names: Sequence[object], most: int = 8) -> str:
    shown = ", ".join(map(quoted, names[:most]))
    return shown if len(names) <= most else f"{shown} … {quoted(names[-1])} ({len(names):,} in all)"


def joined(parts: Iterable[str]) -> str:
    """As in prose: a, b and c."""
    *first, last = parts
    separator = "; " if any(", " in part for part in first) else ", "
    return f"{separator.join(first)} and {last}" if first else last


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
