"""Selectors: which of the mined descriptions become attributes."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from lego_core.errors import LegoError

# Given descriptions' positions in order of quality, the rows that each covers: bool (rows, descriptions).
Covers = Callable[[np.ndarray], np.ndarray]

ATTRIBUTE_SETS = {"O": "Original", "S": "Descriptions", "L": "Both"}

_CELLS_AT_ONCE = 2**23
_DIVERSE_DISCOUNT = 0.5


@dataclass(frozen=True)
class Selector:
    title: str
    help: str


SELECTORS = {
    "random": Selector("Random", "A seeded sample of the descriptions, as in the thesis."),
    "diverse": Selector(
        "Diverse", "The best descriptions, discounting those whose rows are covered already."
    ),
    **{
        f"{statistic}-{classes}": Selector(f"{title} ({classes.upper()})", f"The highest {words} {against}.")
        for statistic, title, words in (("chi2", "χ²", "χ²"), ("gain", "Gain", "information gain"))
        for classes, against in (
            ("br", "with any single label"),
            ("lp", "with the label set as the class"),
            ("mc", "with each row counted once for each of its labels"),
        )
    },
}


def chi_squared(inside: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """χ² of 2 × classes tables. The first axis is the class: its rows inside a description, and in all."""
    share = inside.sum(axis=0) / np.maximum(totals.sum(axis=0), 1)
    variance = totals * share * (1 - share)
    terms = np.zeros(inside.shape)
    return np.divide((inside - totals * share) ** 2, variance, out=terms, where=variance > 0).sum(axis=0)


def information_gain(inside: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Information gain in bits, of the same tables as `chi_squared`."""

    def total_entropy(counts: np.ndarray) -> np.ndarray:
        rows = counts.sum(axis=0)
        return xlogy(rows, rows) - xlogy(counts, counts).sum(axis=0)

    gained = total_entropy(totals) - total_entropy(inside) - total_entropy(totals - inside)
    return gained / (np.maximum(totals.sum(axis=0), 1) * np.log(2))


def _in_blocks(covers: Covers, count: int, rows: int) -> Iterator[np.ndarray]:
    step = max(1, _CELLS_AT_ONCE // rows)
    for start in range(0, count, step):
        yield covers(np.arange(start, min(start + step, count)))


def _members(Y: np.ndarray, classes: str) -> sparse.csr_array:
    """Which rows belong to each class: (classes, rows)."""
    if classes != "lp":
        return sparse.csr_array(Y.T, dtype=np.int32)
    label_set = np.unique(np.packbits(Y, axis=1), axis=0, return_inverse=True)[1].ravel()
    return sparse.csr_array((np.ones(len(Y), np.int32), (label_set, np.arange(len(Y)))))


def relevance(selectors: Sequence[str], covers: Covers, count: int, Y: np.ndarray) -> dict[str, np.ndarray]:
    """Each description's statistic under each of the χ² and gain `selectors`, in one pass."""
    statistics = {"chi2": chi_squared, "gain": information_gain}
    members = {name: _members(Y, name.split("-")[1]) for name in selectors}
    parts: dict[str, list[np.ndarray]] = {name: [] for name in selectors}
    for block in _in_blocks(covers, count, len(Y)):
        covered = np.ascontiguousarray(block, dtype=np.int32)
        for name in selectors:
            statistic, classes = name.split("-")
            inside = (members[name] @ covered).astype(float)
            totals = members[name].sum(axis=1)[:, None].astype(float)
            if classes == "br":
                inside = np.stack([inside, block.sum(axis=0) - inside])
                totals = np.stack([totals, len(Y) - totals])
            values = statistics[statistic](inside, totals)
            parts[name].append(values.max(axis=0) if classes == "br" else values)
    return {name: np.concatenate(blocks) for name, blocks in parts.items()}


def _diverse(covers: Covers, count: int, rows: int, size: int) -> np.ndarray:
    """Greedy picks by rank weight, halved for each pick so far that covers a description's average row."""
    bits = np.zeros((count, -(-rows // 64) * 8), np.uint8)
    filled = 0
    for block in _in_blocks(covers, count, rows):
        packed = np.packbits(block.T, axis=1)
        bits[filled : filled + len(packed), : packed.shape[1]] = packed
        filled += len(packed)
    words = bits.view(np.uint64)
    # Small enough for the processor's cache, and with the longer side innermost, where numpy is quick.
    parts = [
        part.T.copy() if len(part) > part.shape[1] else part.T
        for part in np.array_split(words, 1 + words.size // 2**16)
    ]

    def shared_with(pick: np.ndarray) -> np.ndarray:
        counts = (np.bitwise_count(part & pick[:, None]) for part in parts)
        return np.concatenate([each.sum(axis=0, dtype=np.int32) for each in counts])

    sizes = np.maximum(shared_with(~np.zeros_like(words[0])), 1)
    log_weight = np.log(1 - np.arange(count) / count)
    shared = np.zeros(count, np.int64)
    picks = []
    for _ in range(size):
        picks.append(np.argmax((log_weight + np.log(_DIVERSE_DISCOUNT) * shared / sizes).round(9)))
        log_weight[picks[-1]] = -np.inf
        shared += shared_with(words[picks[-1]])
    return np.array(picks)


def check_choice(what: str, name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise LegoError(f"There is no {what} {name!r}. Choose from {', '.join(choices)}.")


def check_size(size: int | None) -> None:
    if size is not None and not (isinstance(size, Integral) and size >= 1):
        raise LegoError(f"The number of descriptions must be a whole number from 1 up, not {size}.")


def select(
    selectors: Sequence[str], covers: Covers, count: int, Y: np.ndarray, size: int, seed: int | None = 0
) -> dict[str, np.ndarray]:
    """For each selector, the sorted positions of `size` out of `count` descriptions, or all if fewer."""
    for name in selectors:
        check_choice("selector", name, SELECTORS)
    if count <= size:
        return {name: np.arange(count) for name in selectors}
    picks = {}
    if "random" in selectors:
        picks["random"] = np.random.default_rng(seed).choice(count, size, replace=False)
    if "diverse" in selectors:
        picks["diverse"] = _diverse(covers, count, len(Y), size)
    if statistical := [name for name in selectors if name not in picks]:
        for name, values in relevance(statistical, covers, count, Y).items():
            # Rounded, so that equal statistics tie and the better description wins.
            picks[name] = np.argsort(-values.round(9), kind="stable")[:size]
    return {name: np.sort(picks[name]) for name in selectors}
