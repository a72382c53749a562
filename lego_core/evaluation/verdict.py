"""The answer in a sentence: did the patterns help, by how much, and is that more than noise?"""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from lego_core.evaluation.differences import Differences, paired_differences
from lego_core.evaluation.measures import MEASURES
from lego_core.evaluation.significance import ALPHA, wilcoxon
from lego_core.evaluation.wording import mid_sentence, p_text, signed, title_of
from lego_core.text.phrases import counted, joined

# With fewer datasets, Wilcoxon's test cannot reach the significance level even if all of them agree.
ENOUGH_DATASETS = 6
_ON_DATASETS = {
    "helped": "helped by more than noise on",
    "hurt": "hurt by more than noise on",
    "noise": "made no clear difference on",
    "same": "changed nothing on",
    "untested": "cannot be told from noise on",
}


@dataclass(frozen=True, eq=False)
class Verdict:
    outcome: str  # helped, hurt, mixed, unclear (no change beyond noise) or unknown (nothing to test)
    sentence: str  # plain text, like the details
    details: tuple[str, ...] = ()
    differences: Differences | None = None


def give_verdict(measures: pd.DataFrame, measure: str = "micro_f1", attributes: str | None = None) -> Verdict:
    """Set `attributes` against O: by default L, or S in a run without L."""
    present = set(measures["attributes"].unique())
    attributes = attributes or ("L" if "L" in present or "S" not in present else "S")
    differences = paired_differences(measures, measure, attributes)
    if differences is None:
        reason = _why_not(measures, measure, attributes)
        return Verdict("unknown", f"These results cannot say whether the patterns help: {reason}.")
    several = len(differences.datasets) > 1
    outcome, sentence, details = (_across_datasets if several else _on_one_dataset)(differences)
    details += _about_classifiers(differences)
    if differences.left_out:
        details.append(
            f"The average leaves out {counted(differences.left_out, 'pair')} of results, "
            "because a value is missing or undefined."
        )
    return Verdict(outcome, sentence, tuple(details), differences)


def _why_not(measures: pd.DataFrame, measure: str, attributes: str) -> str:
    present = set(measures["attributes"].unique())
    if not present:
        return "no fit has finished"
    if "O" not in present:
        return "there are none on the original attributes (O) to compare with"
    if attributes not in present:
        return "there are none with descriptions as attributes (L or S)"
    if measures.loc[measures["measure"] == measure, "value"].isna().all():
        return f"{mid_sentence(MEASURES[measure].title)} is undefined on these data"
    return "no fold has a result both with them and without"


def _effect(differences: Differences, before: float, after: float, change: float) -> str:
    measure = MEASURES[differences.measure]
    name = mid_sentence(measure.title)
    action = "adding them" if differences.attributes == "L" else "using them alone"
    if not change:
        return f"{action} left {name} at {before:.3f}"
    size = signed(change) + ("" if measure.higher_is_better else "; lower is better")
    return (
        f"{action} {'raised' if change > 0 else 'lowered'} {name} from {before:.3f} to {after:.3f} ({size})"
    )


def _gained(differences: Differences, change: float) -> bool:
    return change > 0 if MEASURES[differences.measure].higher_is_better else change < 0


def _no_finding(differences: Differences, change: float) -> str:
    return "did not clearly help" if _gained(differences, change) else "did not help"


def _on_one_dataset(differences: Differences) -> tuple[str, str, list[str]]:
    row: Any = differences.datasets.iloc[0]
    effect = _effect(differences, row.before, row.after, row.change)
    if row.classifiers > 1:
        effect += f" on average over {row.classifiers} classifiers"
    if row.outcome == "same":
        return "unclear", f"The patterns made no difference on {row.dataset}: {effect}.", []
    if row.outcome == "untested":
        reason = "a single fold" if len(row.changes) == 1 else "the very same change in every fold"
        return (
            "unknown",
            f"On {row.dataset}, the patterns' effect is untested: {effect}, "
            f"but {reason} gives no measure of the noise.",
            [],
        )
    test = (
        f"Corrected paired t-test over {len(row.changes)} folds; the change's 95% interval runs from "
        f"{signed(row.change - row.margin)} to {signed(row.change + row.margin)}."
    )
    if row.outcome == "noise":
        outcome, finding, size = "unclear", _no_finding(differences, row.change), "within"
    else:
        outcome, finding, size = row.outcome, row.outcome, "more than"
    return (
        outcome,
        f"The patterns {finding} on {row.dataset}: {effect}, which is {size} noise ({p_text(row.p_value)}).",
        [test],
    )


def _across_datasets(differences: Differences) -> tuple[str, str, list[str]]:
    table = differences.datasets
    outcomes = set(table["outcome"])
    effect = _effect(differences, *table[["before", "after", "change"]].mean())
    clauses = [
        f"{words} {joined(f'{row.dataset} ({signed(row.change)})' for row in rows.itertuples())}"
        for outcome, words in _ON_DATASETS.items()
        if not (rows := table[table["outcome"] == outcome]).empty
    ]
    each = f"The patterns {'; '.join(clauses)}"
    details = []
    if table["p_value"].notna().any():
        details.append("Each dataset has a corrected paired t-test over its folds, with Holm's correction.")
    if "untested" in outcomes:
        details.append("A single fold, or the very same change in every fold, gives no measure of the noise.")

    if len(table) < ENOUGH_DATASETS:
        clear = outcomes & {"helped", "hurt"}
        otherwise = "unknown" if outcomes == {"untested"} else "unclear"
        details.append(f"It takes {ENOUGH_DATASETS} datasets to test whether a change holds in general.")
        most = table["classifiers"].max()
        averaged = f"{len(table)} datasets" + (" and their classifiers" if most > 1 else "")
        outcome = "mixed" if len(clear) == 2 else next(iter(clear), otherwise)
        return outcome, f"{each}. Averaged over {averaged}, {effect}.", details

    p_value, side = wilcoxon(table["change"].to_numpy())
    if p_value < ALPHA:
        outcome = finding = "helped" if _gained(differences, side) else "hurt"
    else:
        outcome, finding = "unclear", _no_finding(differences, side)
    better = sum(_gained(differences, change) for change in table["change"])
    sentence = (
        f"Across {len(table)} datasets the patterns {finding}: results were better on {better} and worse on "
        f"{(table['change'] != 0).sum() - better}, which is {'more than' if p_value < ALPHA else 'within'} "
        f"noise (Wilcoxon's test, {p_text(p_value)}). On average, {effect}."
    )
    return outcome, sentence, [f"{each}.", *details]


def _about_classifiers(differences: Differences) -> list[str]:
    """An average can hide gains and losses, and a gain may only lift a weak classifier."""
    table = differences.classifiers
    if len(table) == len(differences.datasets):
        return []
    details = []
    if table["p_value"].notna().any():
        helped, hurt = ((table["outcome"] == outcome).sum() for outcome in ("helped", "hurt"))
        details.append(
            f"Taken one by one, {helped} of the {len(table)} classifiers gained beyond noise and {hurt} lost."
        )
    by_learner = table[table["learner"] != ""].groupby("learner")["change"].mean().sort_values()
    if by_learner.nunique() > 1:
        low, high = (
            f"{signed(by_learner.iloc[i])} for {title_of('learner', by_learner.index[i])}" for i in (0, -1)
        )
        details.append(f"By learner, the mean change runs from {low} to {high}.")
    scores = table.groupby("dataset", sort=False)[["before", "after"]]
    best = scores.max() if MEASURES[differences.measure].higher_is_better else scores.min()
    bests = joined(f"{after:.3f} against {before:.3f} on {name}" for name, before, after in best.itertuples())
    return [*details, f"The best classifier with patterns, against the best without: {bests} (not tested)."]
