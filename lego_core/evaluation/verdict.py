"""The answer in a sentence: did the descriptions help, by how much, and is that more than noise?"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from lego_core.arrays.statistics import ALPHA
from lego_core.evaluation.cases import choose_measure, make_cases, varied_settings
from lego_core.evaluation.differences import Differences, is_negligible, paired_differences
from lego_core.evaluation.factors import FACTORS, title_of
from lego_core.evaluation.measures import DEFAULT_MEASURE, measure_named
from lego_core.evaluation.ranks import DEFAULT_POST_HOC, Ranking, rank_cases
from lego_core.evaluation.significance import wilcoxon
from lego_core.text.phrases import counted, joined, mid_sentence, p_text, signed

# With fewer datasets, Wilcoxon's test cannot reach the significance level even if all of them agree.
ENOUGH_DATASETS = 6
_ON_DATASETS = {
    "helped": "helped by more than noise on",
    "hurt": "hurt by more than noise on",
    "noise": "made no clear difference on",
    "same": "made no change on",
    "untested": "cannot be told from noise on",
}


@dataclass(frozen=True, eq=False)
class Conclusion:
    outcome: str  # helped, hurt, mixed, unclear (within noise), unknown (untestable) or ranked (no O or L)
    sentence: str  # plain text, like the details, of which the first matter most
    details: tuple[str, ...] = ()
    differences: Differences | None = None


def give_verdict(
    measures: pd.DataFrame,
    measure: str | None = None,
    attributes: str | None = None,
    post_hoc: str = DEFAULT_POST_HOC,
) -> Conclusion:
    """Say whether the descriptions helped: the best classifier with them against the best without.

    Parameters
    ----------
    measures : DataFrame
        From `Run.measures` or `read_scores`.
    measure : str, optional
        The measure to judge by: micro F1, or else the table's first.
    attributes : {"L", "S"}, optional
        What is set against O: by default L, or S in a run without L.
    post_hoc : {"nemenyi", "wilcoxon-holm"}
        The test of pairs, if the verdict is a ranking.

    Returns
    -------
    Conclusion
        Its `sentence`, further `details`, the `outcome`, and the `differences` behind them. Results without
        both sides get the ranking of whatever else they compare.

    Examples
    --------
    >>> import lego_core as lego
    >>> give_verdict(lego.open_run("example-thesis").measures()).outcome
    'hurt'
    """
    present = set(measures["attributes"].unique())
    measure = choose_measure(measures, measure) if present else DEFAULT_MEASURE
    attributes = attributes or ("L" if "L" in present or "S" not in present else "S")
    differences = paired_differences(measures, measure, attributes)
    searches = _empty_searches(measures)
    if searches["all"].all() and not searches.empty:
        sentence = (
            f"The search found no description on {joined(searches.index)}, so there was nothing to add. "
            "It needs two labels or more. If the data has them, widen the coverage range."
        )
        return Conclusion("unknown", sentence, (), differences)
    if differences is None:
        return _without_differences(measures, measure, attributes, post_hoc)
    several = len(differences.best) > 1
    outcome, sentence, details = (_across_datasets if several else _on_one_dataset)(differences)
    for dataset, empty, folds in searches.query("empty > 0")[["empty", "folds"]].itertuples():
        sentence += f" On {dataset}, the search found no description in {empty} of {counted(folds, 'fold')}."
    details = _about_classifiers(differences) + details
    if differences.left_out:
        details.insert(
            0,
            f"This leaves out {counted(differences.left_out, 'pair')} of results, "
            "because a value is missing or undefined.",
        )
    return Conclusion(outcome, sentence, tuple(details), differences)


def _empty_searches(measures: pd.DataFrame) -> pd.DataFrame:
    """For each dataset: the folds that were mined, and those of them that gave no description."""
    counts = measures[(measures["measure"] == "descriptions") & (measures["attributes"] != "O")]
    is_empty = counts.groupby(["dataset", "fold"], sort=False)["value"].max() == 0
    return is_empty.groupby(level="dataset", sort=False).agg(empty="sum", folds="size", all="all")


def _without_differences(measures: pd.DataFrame, measure: str, attributes: str, post_hoc: str) -> Conclusion:
    reason = _why_not(measures, measure, attributes)
    lacking = [f"These results cannot say whether the descriptions help: {reason}."]
    if set(measures["attributes"].unique()) == {""}:  # scores from elsewhere, which never asked that
        lacking = []
    found = main_ranking(measures, measure, post_hoc)
    ranked = found.sentences if found else []
    sentence, *details = [*ranked, *lacking] or ["There is nothing to rank: no dataset has every score."]
    return Conclusion("ranked" if ranked else "unknown", sentence, tuple(details))


class MainRanking(NamedTuple):
    sentences: list[str]  # the first is the gist
    ranking: Ranking


def main_ranking(
    measures: pd.DataFrame, measure: str, post_hoc: str = DEFAULT_POST_HOC
) -> MainRanking | None:
    """The selectors, or else the methods or whatever is varied, ranked with one case for each dataset."""
    varied = varied_settings(measures)
    if not varied:
        return None
    factor = min(varied, key=("selector", "method", "learner", "attributes").index)
    cases = make_cases(measures, factor, [measure], pooled=True)
    if cases.complete().empty:
        return None
    ranking = rank_cases(cases, post_hoc)
    by = f"{FACTORS[factor]}s by {mid_sentence(measure_named(measure).title)}"
    leader, claim, *others = ranking.sentences()
    gist = f"{by} on {counted(ranking.cases, 'dataset')}: {leader} {claim}"
    if lacking := measures["dataset"].nunique() - ranking.cases:
        gist += f" Left out for a missing score: {counted(lacking, 'dataset')}."
    return MainRanking([gist, ranking.test_text(), *others], ranking)


def _why_not(measures: pd.DataFrame, measure: str, attributes: str) -> str:
    present = set(measures["attributes"].unique())
    if not present:
        return "no fit has finished"
    if "O" not in present:
        return "there are none on the original attributes (O) to compare with"
    if attributes not in present:
        return "there are none with descriptions as attributes (L or S)"
    if measures.loc[measures["measure"] == measure, "value"].isna().all():
        return f"{mid_sentence(measure_named(measure).title)} is undefined on these data"
    return "no fold has a result both with them and without"


def _effect(differences: Differences, before: float, after: float, change: float) -> str:
    """The change from the best classifier without descriptions to the best with them."""
    measure = measure_named(differences.measure)
    name = mid_sentence(measure.title)
    places = next((n for n in range(3, 7) if round(before, n) != round(after, n)), 3)
    size = signed(change) + ("" if measure.higher_is_better else "; lower is better")
    action = "adding them" if differences.attributes == "L" else "using them alone"
    if differences.best["classifiers"].max() > 1:
        name = f"the best classifier's {name}"
    if is_negligible(before, change):
        return f"{action} left {name} at {before:.3f}"
    direction = "raised" if change > 0 else "lowered"
    return f"{action} {direction} {name} from {before:.{places}f} to {after:.{places}f} ({size})"


def _gained(differences: Differences, change: float) -> bool:
    return change > 0 if measure_named(differences.measure).higher_is_better else change < 0


def _no_finding(differences: Differences, change: float) -> str:
    return "did not clearly help" if _gained(differences, change) else "did not help"


def _on_one_dataset(differences: Differences) -> tuple[str, str, list[str]]:
    row: Any = differences.best.iloc[0]
    effect = _effect(differences, row.before, row.after, row.change)
    tested = []
    if row.margin > 0:
        tested.append(
            f"Corrected paired t-test over {len(row.changes)} folds; the change's 95% interval runs from "
            f"{signed(row.change - row.margin)} to {signed(row.change + row.margin)}."
        )
    if row.outcome == "same":
        return "unclear", f"The descriptions made no change on {row.dataset}: {effect}.", tested
    if row.outcome == "untested":
        reason = "a single fold" if len(row.changes) == 1 else "the very same change in every fold"
        return (
            "unknown",
            f"On {row.dataset}, the descriptions' effect is untested: {effect}, "
            f"but {reason} gives no measure of the noise.",
            [],
        )
    if row.outcome == "noise":
        outcome, finding, size = "unclear", _no_finding(differences, row.change), "within"
    else:
        outcome, finding, size = row.outcome, row.outcome, "more than"
    noise = f"which is {size} noise ({p_text(row.p_value)})"
    return outcome, f"The descriptions {finding} on {row.dataset}: {effect}, {noise}.", tested


def _by_outcome(table: pd.DataFrame) -> str:
    named = table["dataset"] + [
        f" ({signed(row.change)})" * (row.outcome != "same") for row in table.itertuples()
    ]
    return "; ".join(
        f"{words} {joined(names)}"
        for outcome, words in _ON_DATASETS.items()
        if len(names := named[table["outcome"] == outcome])
    )


def _across_datasets(differences: Differences) -> tuple[str, str, list[str]]:
    table = differences.best
    outcomes = set(table["outcome"])
    effect = _effect(differences, *table[["before", "after", "change"]].mean())
    each = f"The descriptions {_by_outcome(table)}"
    if table["classifiers"].max() > 1:
        each = f"Best classifier with them against best without, the descriptions {_by_outcome(table)}"
    details = []
    if table["p_value"].notna().any():
        details.append("Each dataset has a corrected paired t-test over its folds, with Holm's correction.")
    if "untested" in outcomes:
        details.append("A single fold, or the very same change in every fold, gives no measure of the noise.")

    if len(table) < ENOUGH_DATASETS:
        clear = outcomes & {"helped", "hurt"}
        otherwise = "unknown" if outcomes == {"untested"} else "unclear"
        details.append(f"It takes {ENOUGH_DATASETS} datasets to test whether a change holds in general.")
        outcome = "mixed" if len(clear) == 2 else next(iter(clear), otherwise)
        return outcome, f"{each}. Averaged over {len(table)} datasets, {effect}.", details

    changes = table["change"].where(table["outcome"] != "same", 0)
    p_value, side = wilcoxon(changes.to_numpy())
    if p_value < ALPHA:
        outcome = finding = "helped" if _gained(differences, side) else "hurt"
    else:
        outcome, finding = "unclear", _no_finding(differences, side)
    results = "the best results" if table["classifiers"].max() > 1 else "results"
    better = sum(_gained(differences, change) for change in changes)
    sentence = (
        f"Across {len(table)} datasets the descriptions {finding}: {results} were better on {better} "
        f"and worse on {(changes != 0).sum() - better}, "
        f"which is {'more than' if p_value < ALPHA else 'within'} noise "
        f"(Wilcoxon's test, {p_text(p_value)}). On average, {effect}."
    )
    return outcome, sentence, [f"{each}.", *details]


def _about_classifiers(differences: Differences) -> list[str]:
    """The best says nothing of the others, and descriptions may lift only the weak ones."""
    table = differences.classifiers
    if len(table) == len(differences.datasets):
        return []
    details = [f"Averaged over all classifiers, the descriptions {_by_outcome(differences.datasets)}."]
    if len(differences.best) < ENOUGH_DATASETS:
        bests = (
            f"on {row.dataset}, {row.with_them} ({row.after:.3f}) against {row.without} ({row.before:.3f})"
            for row in differences.best.itertuples()
        )
        details.append(f"The best with and without, both picked after the fact: {'; '.join(bests)}.")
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
    return details
