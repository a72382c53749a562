"""What a careful analyst would point out about a table before mining it."""

import numpy as np
import pandas as pd

from lego_core.data.table import Values, counted, listed, quoted

RARE = 5


def remarks(attributes: dict[str, Values], labels: dict[str, np.ndarray]) -> list[str]:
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
    if repeats := _duplicate_rows([*numbers.values(), *labels.values()]):
        found.append(
            f"{counted(repeats, 'duplicate row')} kept: "
            "the same as an earlier row in every attribute and label."
        )
    varied = {name: values for name, values in labels.items() if name not in constant and name not in rare}
    first_with = {values.tobytes(): name for name, values in reversed(varied.items())}
    if rows > 4 * RARE and len(first_with) < len(varied):
        name = next(name for name, values in varied.items() if first_with[values.tobytes()] != name)
        found.append(
            f"Some labels are the same in every row, such as {quoted(first_with[varied[name].tobytes()])} "
            f"and {quoted(name)}. They may be one label."
        )
    if rows > RARE and (copies := _copies(numbers, varied)):
        found.append(
            f"An attribute that merely copies a label gives it away: {', '.join(copies[:8])}"
            f"{' and more' if len(copies) > 8 else ''}. Set it aside (--ignore), "
            "unless it is known beforehand."
        )
    for name, values in attributes.items():
        if isinstance(values, pd.Categorical) and 2 < len(values.categories) <= 1000:
            texts = values.categories
            if alike := list(texts[texts.str.lower().duplicated(keep=False)]):
                found.append(
                    f"In {quoted(name)}, values that differ only in letter case stay apart: {listed(alike)}."
                )
    return found


def _as_numbers(values: Values) -> np.ndarray:
    return values.codes if isinstance(values, pd.Categorical) else values


def _duplicate_rows(columns: list[np.ndarray]) -> int:
    """By a running hash, which drops each row as soon as it has no twin."""
    rows = np.arange(len(columns[0]))
    hashes = np.zeros(len(rows), np.uint64)
    varied_first = sorted(columns, key=lambda column: -len(set(column[:30].tolist())))
    for position, column in enumerate(varied_first, 1):
        hashes = hashes * np.uint64(0x100000001B3) + pd.util.hash_array(column[rows])
        if position % 2 == 0 and position.bit_count() == 1:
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
        if (label := label_of.get(split(values))) and len(pd.unique(values)) == 2
    ]
