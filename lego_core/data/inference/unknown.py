"""Rows with an unknown label: how many there are, how they differ, and whether they may be left out."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from lego_core.data.inference.binary import UNKNOWN, YES
from lego_core.data.notices import Notice, ReadError, Remedy, warning
from lego_core.data.options import ReadOptions
from lego_core.data.table import Table, Values
from lego_core.text.phrases import counted, joined, listed, quoted

MOST_DROPPED = 0.2  # of the rows, without asking
_SHOWN_LABELS, _SHOWN_ATTRIBUTES = 30, 2


def known_rows(
    table: Table,
    labels: Mapping[str, np.ndarray],
    attributes: Mapping[str, Values],
    options: ReadOptions,
    notices: list[Notice],
) -> np.ndarray | slice:
    """The rows to keep. Leaving out many would change who is studied, so that takes the user's word."""
    gaps = {name: gap for name, values in labels.items() if (gap := values == UNKNOWN).any()}
    if not gaps:
        return slice(None)
    lost = np.logical_or.reduce(list(gaps.values()))
    worst = sorted(gaps, key=lambda name: -gaps[name].sum())
    counts = ", ".join(f"{quoted(name)} in {gaps[name].sum():,}" for name in worst[:_SHOWN_LABELS])
    what = (
        f"{lost.sum():,} of {counted(len(lost), 'row')} with an unknown label, first in "
        f"{table.place(int(lost.argmax()))}. Unknown: {counts}{', …' * (len(worst) > _SHOWN_LABELS)}."
    )
    if options.unknown_labels == "no":
        notices.append(Notice(f"Read as no, as asked: {what}"))
        return slice(None)
    remedies = [Remedy("count unknown as no", "unknown_labels", "no")]
    culprits = _culprits(worst, gaps)
    if culprits and len(labels) - len(culprits) > 1 and set(culprits) <= set(table.columns):
        action = f"leave out the {'label' if len(culprits) == 1 else 'labels'} {listed(culprits, 4)}"
        remedies.insert(0, Remedy(action, "ignore", (*options.ignore, *culprits)))
    if lost.all():
        raise ReadError(f"No row would be left: {what}", *remedies)
    what = " ".join([what, _differences(attributes, lost), *_shift(labels, lost)])
    if culprits and options.unknown_labels != "drop":
        remedies.append(Remedy("leave out those rows", "unknown_labels", "drop"))
        raise ReadError(f"More than a fifth of the rows would be left out: {what}", *remedies)
    notices.insert(0, warning(f"Left out: {what}", *remedies))
    return ~lost


def _culprits(worst: list[str], gaps: Mapping[str, np.ndarray]) -> list[str]:
    """The most often unknown labels, without which few enough rows would be lost."""
    lost = np.zeros_like(gaps[worst[0]])
    for at in reversed(range(len(worst))):
        lost |= gaps[worst[at]]
        if lost.mean() > MOST_DROPPED:
            return worst[: at + 1]
    return []


def _differences(attributes: Mapping[str, Values], lost: np.ndarray) -> str:
    """The attributes whose means or shares lie furthest apart, if that is more than chance would give."""
    found = [(*_contrast(values, lost), name) for name, values in attributes.items()]
    beyond_chance = 1 + np.sqrt(2 * np.log(1 + len(found)))
    clear = [entry for entry in sorted(found, reverse=True) if entry[0] > beyond_chance]
    if not clear:
        return "No attribute clearly sets those rows apart."
    parts = (f"{quoted(name)} ({words})" for _, words, name in clear[:_SHOWN_ATTRIBUTES])
    return f"Those rows differ from the rest most in {joined(parts)}."


def _contrast(values: Values, lost: np.ndarray) -> tuple[float, str]:
    """The difference between the lost rows and the rest, in standard errors and in words."""
    known = ~pd.isna(values)
    values, lost = values[known], lost[known]
    if lost.all() or not lost.any():
        return 0, ""
    if isinstance(values, pd.Categorical):
        inside, outside = (
            np.bincount(values.codes[rows], minlength=len(values.categories)) / rows.sum()
            for rows in (lost, ~lost)
        )
        at = int((inside - outside).argmax())
        numbers = (values.codes == at).astype(float)
        words = f"{quoted(values.categories[at])} in {inside[at]:.0%} against {outside[at]:.0%}"
    else:
        numbers, (inside, outside) = (
            values.astype(float),
            (pd.Series(values[rows]).mean() for rows in (lost, ~lost)),
        )
        form = "%Y-%m-%d" if values.dtype.kind == "M" else ",.0f" if abs(inside) >= 1000 else ".3g"
        words = f"mean {inside:{form}} against {outside:{form}}"
    error = numbers.std() * np.sqrt(1 / lost.sum() + 1 / (~lost).sum())
    return abs(numbers[lost].mean() - numbers[~lost].mean()) / error if error else 0, words


def _shift(labels: Mapping[str, np.ndarray], lost: np.ndarray) -> Iterator[str]:
    """The label whose frequency changes most, if by two points or more."""
    shares = {
        name: ((values[values != UNKNOWN] == YES).mean(), (values[~lost] == YES).mean())
        for name, values in labels.items()
    }
    name, (before, after) = max(shares.items(), key=lambda entry: abs(entry[1][0] - entry[1][1]))
    if abs(before - after) >= 0.02:
        yield f"Without them, {quoted(name)} goes from {before:.0%} to {after:.0%} of the rows."
