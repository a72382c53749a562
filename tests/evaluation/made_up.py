"""Measures tables and rankings whose answer is known."""

from itertools import product

import numpy as np
import pandas as pd

from lego_core.evaluation.cases import Cases
from lego_core.evaluation.ranks import rank_cases

COLUMNS = ["dataset", "fold", "attributes", "selector", "method", "learner", "measure", "value"]


def measures_of(
    effect=lambda cell: 0,
    datasets=("Reef",),
    folds=5,
    sets="OSL",
    selectors=("random",),
    classifiers=(("br", "tree"),),
    names=("micro_f1",),
    noise=0.002,
):
    """0.5, plus `effect(cell)`, plus noise. A cell is a row of the table without its value."""
    with_selectors = [(key, selector) for key in sets for selector in (("",) if key == "O" else selectors)]
    cells = product(datasets, range(1, folds + 1), with_selectors, classifiers, names)
    table = pd.DataFrame([(d, f, *a, *c, m) for d, f, a, c, m in cells], columns=COLUMNS[:-1])
    jitter = np.random.default_rng(0).normal(0, noise, len(table))
    return table.assign(value=0.5 + jitter + [effect(cell) for cell in table.itertuples()])


def ranking_of(losses, names=None, independent=True, post_hoc="nemenyi"):
    """`losses` is (cases, levels); lower is better."""
    losses = np.asarray(losses, dtype=float)
    index = pd.MultiIndex.from_tuples(
        [(f"Data {case if independent else 0}", f"m{case}") for case in range(len(losses))],
        names=["dataset", "measure"],
    )
    names = names or list("ABCDEFGHIJKL"[: losses.shape[1]])
    return rank_cases(Cases("method", pd.DataFrame(losses, index, names)), post_hoc)
