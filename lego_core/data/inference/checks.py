"""What a careful analyst would point out about a table before mining it."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from lego_core.data.notices import Notice, Remedy, as_notice, warning
from lego_core.data.table import Values, has_more_values
from lego_core.text.phrases import counted, listed, quoted

RARE = 5
_BATCH_CELLS = 1 << 18


def remarks(
    attributes: dict[str, Values], labels: dict[str, np.ndarray], others: Iterable[np.ndarray]
) -> list[Notice]:
    """`others` holds the file's remaining columns, as codes."""
    rows = len(next(iter(labels.values())))
    positives = {name: np.count_nonzero(values) for name, values in labels.items()}
    found = []
    if len(labels) == 1:
        found.append("There is only one label, and mining needs at least two.")
    if constant := [name for name, count in positives.items() if count in (0, rows)]:
        found.append(f"Constant labels, the same in every row, cannot be learned: {listed(constant)}.")
    if rare := [name for name, count in positives.items() if 0 < count < min(RARE, rows / 4)]:
        found.append(f"Rare labels, in fewer than {RARE} rows, are hard to learn: {listed(rare)}.")
    numbers = {name: _as_numbers(values) for name, values in attributes.items()}
    used = [*numbers.values(), *labels.values()]
    if _count_duplicate_rows(used) and (repeats := _count_duplicate_rows([*used, *others])):
        found.append(f"{counted(repeats, 'duplicate row')} kept: the same as an earlier row in every column.")
    varied = {
        name: values for name, values in labels.items() if min(RARE, rows / 4) <= positives[name] < rows
    }
    first_with = {values.tobytes(): name for name, values in reversed(varied.items())}
    if rows > 4 * RARE and len(first_with) < len(varied):
        name = next(name for name, values in varied.items() if first_with[values.tobytes()] != name)
        found.append(
            f"Some labels are the same in every row, such as {quoted(first_with[varied[name].tobytes()])} "
            f"and {quoted(name)}. They may be one label."
        )
    if rows > RARE and (copies := _copies(numbers, varied)):
        some = ", ".join(copies[:8]) + " and more" * (len(copies) > 8)
        aside = Remedy("unless it is known beforehand, set it aside", "ignore")
        found.append(warning(f"An attribute that merely copies a label gives it away: {some}.", aside))
    for name, values in attributes.items():
        if isinstance(values, pd.Categorical) and 2 < len(values.categories) <= 1000:
            texts = values.categories.tolist()
            uses = Counter(map(str.lower, texts))
            if alike := [text for text in texts if uses[text.lower()] > 1]:
                found.append(
                    f"In {quoted(name)}, values that differ only in letter case stay apart: {listed(alike)}."
                )
    return list(map(as_notice, found))


def _as_numbers(values: Values) -> np.ndarray:
    return values.codes if isinstance(values, pd.Categorical) else values


def _count_duplicate_rows(columns: list[np.ndarray]) -> int:
    """How many rows repeat an earlier one. A running hash drops each row as soon as it is unique."""
    rows = np.arange(len(columns[0]))
    hashes = np.zeros(len(rows), np.uint64)
    waiting = sorted(columns, key=lambda column: (column.itemsize == 1, -len(set(column[:12].tolist()))))
    width = 1
    while waiting:
        # Ever more columns at a time, as far as memory allows.
        width = max(2, min(2 * width, _BATCH_CELLS // len(rows)))
        batch, waiting = waiting[:width], waiting[width:]
        cells = np.array([column[rows].astype(np.float64, copy=False) for column in batch])
        weights = pd.util.hash_array(np.arange(len(batch)) + len(waiting)) | np.uint64(1)
        hashes += weights @ pd.util.hash_array(cells.ravel()).reshape(cells.shape)
        twinned = pd.Index(hashes).duplicated(keep=False)
        rows, hashes = rows[twinned], hashes[twinned]
        if not len(rows):
            return 0
    return len(rows) - len(pd.unique(hashes))


def _copies(attributes: dict[str, np.ndarray], labels: dict[str, np.ndarray]) -> list[str]:
    """Two-valued attributes that split the rows exactly as a label does, however they are spelled."""

    def split(values: np.ndarray) -> bytes:
        return np.packbits(values == values[0]).tobytes()

    label_of = {split(values): name for name, values in labels.items()}
    return [
        f"{quoted(name)} copies {quoted(label)}"
        for name, values in attributes.items()
        if not has_more_values(values, 2)
        and (label := label_of.get(split(values)))
        and len(pd.unique(values)) == 2
    ]
