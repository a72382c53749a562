"""Names, lists, counts and numbers inside a sentence."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from lego_core.arrays.statistics import ALPHA
from lego_core.text.names import shorten


def quoted(text: object) -> str:
    """Long texts lose their middle, since survey columns differ only at the end."""
    return f"'{shorten(str(text), 60)}'"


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


def file_size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 999_500 else f"{max(size / 1e3, 1):.0f} kB"


def mid_sentence(title: str) -> str:
    """An abbreviation, such as AUC or F1, keeps its capital."""
    return title if title[1:2].isupper() or title[1:2].isdigit() else title[:1].lower() + title[1:]


def signed(change: float) -> str:
    """With three decimals, or as many as it takes not to read as nothing."""
    decimals = next((places for places in range(3, 7) if round(change, places)), None)
    return f"{change:+.{decimals}f}".replace("-", "−") if decimals else "0.000"


def two_digits(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 10 else f"{Decimal(f'{ratio:.2g}'):f}"


def p_figure(p_value: float) -> str:
    """Never rounded across the significance level."""
    if p_value < 0.001:
        return "< 0.001"
    digits = next(n for n in range(2, 18) if (float(f"{p_value:.{n}g}") < ALPHA) == (p_value < ALPHA))
    return f"{p_value:.{digits}g}"


def p_text(p_value: float) -> str:
    return f"p {'' if p_value < 0.001 else '= '}{p_figure(p_value)}"
