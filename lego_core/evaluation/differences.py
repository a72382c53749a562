"""Paired differences: the same fold, method and learner, with the descriptions and without."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lego_core.arrays.statistics import ALPHA
from lego_core.evaluation.cases import side_by_side
from lego_core.evaluation.factors import row_titles, sorted_by
from lego_core.evaluation.measures import measure_named
from lego_core.evaluation.significance import TIE_DECIMALS, corrected_t_test, holm

_CLASSIFIER = ["method", "learner", "selector"]
OUTCOMES = {
    "helped": "Helped",
    "hurt": "Hurt",
    "noise": "Within noise",
    "same": "No change",
    "untested": "Cannot be tested",
}


@dataclass(frozen=True, eq=False)
class Differences:
    """The tables have the columns before, after, change, changes (by fold), margin, p_value and outcome.

    The p-values are Holm-corrected over their table's rows; the margin of the 95% interval is not.
    """

    measure: str
    attributes: str  # "L" or "S", set against "O"
    datasets: pd.DataFrame  # a row for each dataset, averaged over its `classifiers` count
    classifiers: pd.DataFrame  # a row for each dataset, method, learner and selector
    best: pd.DataFrame  # a row for each dataset: the best of those classifiers `with_them` and `without`
    left_out: int  # pairs with a missing or undefined side, or missing for the other classifiers


def paired_differences(measures: pd.DataFrame, measure: str, attributes: str = "L") -> Differences | None:
    """None if no fold has a value both for O and for `attributes`."""
    rows = measures[(measures["measure"] == measure) & measures["attributes"].isin(["O", attributes])]
    if rows["attributes"].nunique() < 2:
        return None
    candidates = side_by_side(rows, "attributes").rename(columns={"O": "before", attributes: "after"})
    pairs = candidates.dropna().reset_index()
    if pairs.empty:
        return None
    sign = 1 if measure_named(measure).higher_is_better else -1
    by_dataset, by_classifier, best, used = [], [], [], 0
    for dataset in rows["dataset"].unique():
        grid = pairs[pairs["dataset"] == dataset]
        if grid.empty:
            continue
        test_share = 1 / max(_folds_in_a_repeat(rows[rows["dataset"] == dataset]) - 1, 1)
        grid = grid.pivot(index=_CLASSIFIER, columns="fold", values=["before", "after"])
        before, after = grid["before"].to_numpy(), grid["after"].to_numpy()
        known = ~np.isnan(before)
        for levels, old, new, folds in zip(grid.index, before, after, known, strict=True):
            names = {"dataset": dataset, **dict(zip(_CLASSIFIER, levels, strict=True))}
            by_classifier.append(names | _compare(old[folds], new[folds], test_share))
        block = _largest_block(known)
        used += before[block].size
        averaged = _compare(before[block].mean(axis=0), after[block].mean(axis=0), test_share)
        by_dataset.append({"dataset": dataset, "classifiers": len(before[block]), **averaged})
        old, new = ((sign * side[block].mean(axis=1)).argmax() for side in (before, after))
        candidates_in_block = grid.index[block[0].ravel()].to_frame(index=False)
        best.append(
            {
                "dataset": dataset,
                "classifiers": len(before[block]),
                "without": row_titles(candidates_in_block.assign(selector=""))[old],
                "with_them": row_titles(candidates_in_block)[new],
                **_compare(before[block][old], after[block][new], test_share),
            }
        )
    return Differences(
        measure,
        attributes,
        _judged(by_dataset, measure),
        sorted_by(_judged(by_classifier, measure), ["dataset", *_CLASSIFIER]),
        _judged(best, measure),
        len(candidates) - used,
    )


def is_negligible(before: Any, change: Any) -> Any:
    """Whether a change vanishes at three decimals, and is small for the measure's size too."""
    return abs(change) <= np.minimum(0.0005, 0.005 * abs(before))


def _folds_in_a_repeat(measures: pd.DataFrame) -> int:
    """The folds in one cross-validation. An unfinished run shows too few, which errs towards noise."""
    if "repeat" in measures:
        return int(measures.groupby("repeat")["fold"].nunique().max())
    return int(measures["fold"].max())


def _largest_block(known: np.ndarray) -> tuple[np.ndarray, ...]:
    """Classifiers and folds without a hole, so that every fold averages the same classifiers."""
    choices = [(known[:, folds].all(axis=1), folds) for folds in (*known, known.all(axis=0)) if folds.any()]
    return np.ix_(*max(choices, key=lambda block: (block[0].sum() * block[1].sum(), block[1].sum())))


def _compare(before: np.ndarray, after: np.ndarray, test_share: float) -> dict[str, object]:
    changes = (after - before).round(TIE_DECIMALS)
    return {
        "before": before.mean(),
        "after": after.mean(),
        "change": changes.mean().round(TIE_DECIMALS),
        "changes": changes,
        **corrected_t_test(changes, test_share)._asdict(),
    }


def _judged(comparisons: list[dict[str, object]], measure: str) -> pd.DataFrame:
    table = pd.DataFrame(comparisons)
    p_values = holm(table["p_value"].to_numpy())
    gained = (table["change"] > 0) == measure_named(measure).higher_is_better
    outcomes = np.select(
        [is_negligible(table["before"], table["change"]), np.isnan(p_values), p_values >= ALPHA, gained],
        ["same", "untested", "noise", "helped"],
        "hurt",
    )
    return table.assign(p_value=p_values, outcome=outcomes)
