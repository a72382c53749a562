"""Selectors that judge each description on its own, by χ² or information gain against the labels."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from lego_core.arrays.bits import distinct_label_sets
from lego_core.selection import SelectorEntry
from lego_core.selection.shortlist import Shortlist

type Statistic = Callable[[np.ndarray, np.ndarray], np.ndarray]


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


def _members(Y: np.ndarray, classes: str) -> sparse.csr_array:
    """Which rows belong to each class: (classes, rows)."""
    if classes != "lp":
        return sparse.csr_array(Y.T, dtype=np.int32)
    label_set = distinct_label_sets(Y)[1]
    return sparse.csr_array((np.ones(len(Y), np.int32), (label_set, np.arange(len(Y)))))


def relevance(statistic: Statistic, classes: str, shortlist: Shortlist) -> np.ndarray:
    """Each description's statistic. `classes` is "br", "lp" or "mc"."""
    members, values = _members(shortlist.Y, classes), []
    totals = members.sum(axis=1)[:, None].astype(float)
    for block in shortlist.blocks():
        covered = np.ascontiguousarray(block, dtype=np.int32)
        inside = (members @ covered).astype(float)
        if classes == "br":
            tables = np.stack([inside, covered.sum(axis=0) - inside]), np.stack([totals, len(block) - totals])
            values.append(statistic(*tables).max(axis=0))
        else:
            values.append(statistic(inside, totals))
    return np.concatenate(values)


def _pick(statistic: Statistic, classes: str, shortlist: Shortlist, size: int) -> np.ndarray:
    # Rounded, so that equal statistics tie and the better description wins.
    return np.argsort(-relevance(statistic, classes, shortlist).round(9), kind="stable")[:size]


def _entries(title: str, name: str, statistic: Statistic) -> list[SelectorEntry]:
    return [
        SelectorEntry(
            f"{title} ({classes.upper()})",
            f"The highest {name} {against}.",
            f"Each description is judged on its own, by its {name} {against}, so near-copies are often "
            "picked together. Ties go to the description of higher quality.",
            partial(_pick, statistic, classes),
        )
        for classes, against in (
            ("br", "with any single label"),
            ("lp", "with the label set as the class"),
            ("mc", "with each row counted once for each of its labels"),
        )
    ]


CHI2_BR, CHI2_LP, CHI2_MC = _entries("χ²", "χ²", chi_squared)
GAIN_BR, GAIN_LP, GAIN_MC = _entries("Gain", "information gain", information_gain)
