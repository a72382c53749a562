"""A run's results as tables for readers, among them those in the form of the thesis's 9.1 to 9.4."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from lego_core.evaluation.cases import Cases, levels_of, make_cases, varied_settings
from lego_core.evaluation.differences import OUTCOMES
from lego_core.evaluation.factors import FACTORS, SETTINGS, readable, sorted_by, title_of
from lego_core.evaluation.measures import LABEL_MEASURES, THESIS_MEASURES
from lego_core.evaluation.ranks import DEFAULT_POST_HOC, rank_cases
from lego_core.evaluation.scored import Confusion
from lego_core.text.latex import tabular
from lego_core.text.phrases import p_figure

type Strata = dict[str, Cases]
P_COLUMNS = ("p", "p (Holm)")


@dataclass(frozen=True, eq=False)
class RankTable:
    title: str
    thesis_number: str
    cases_text: str
    table: pd.DataFrame


def fold_summary(measures: pd.DataFrame, names: Collection[str]) -> pd.DataFrame:
    """A row for each dataset, configuration and measure: mean, std, min, max and count over its folds."""
    factors = ["dataset", "method", "learner", "selector", "attributes", "measure"]
    values = measures[measures["measure"].isin(list(names))].groupby(factors, sort=False)["value"]
    return sorted_by(values.agg(["mean", "std", "min", "max", "count"]).reset_index(), factors)


def means_table(measures: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """For a terminal: each configuration's finished folds and means, under the names that options take."""
    factors = ["dataset", *SETTINGS]
    summary = sorted_by(fold_summary(measures, names), factors)
    table = summary.groupby(factors, sort=False)["count"].max().to_frame("folds")
    means = summary.pivot(index=factors, columns="measure", values="mean")
    table = table.join(means[[name for name in names if name in means]]).reset_index()
    return table.drop(columns=[name for name in SETTINGS if not table[name].any()])


def measures_table(measures: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Summarise each configuration on each dataset.

    Parameters
    ----------
    measures : DataFrame
        From `Run.measures` or `read_scores`.
    names : sequence of str
        The measures to show.

    Returns
    -------
    DataFrame
        Each measure's mean and standard deviation over the folds, under titles for readers.

    Examples
    --------
    >>> import lego_core as lego
    >>> list(measures_table(lego.open_run("example-thesis").measures(), ["micro_f1"]))[-3:]
    ['Folds', 'Micro F1', 'Micro F1 SD']
    """
    summary = fold_summary(measures, names)
    factors = ["dataset", "method", "learner", "selector", "attributes"]
    wide = summary.pivot(index=factors, columns="measure", values=["mean", "std", "count"])
    wide = wide.reindex(pd.MultiIndex.from_frame(summary[factors].drop_duplicates()))
    columns = {"Folds": wide["count"].max(axis=1).astype(int)}
    for name in levels_of(summary, "measure"):
        columns[title_of("measure", name)] = wide["mean", name]
        if columns["Folds"].max() > 1:
            columns[f"{title_of('measure', name)} SD"] = wide["std", name]
    return readable(sorted_by(pd.DataFrame(columns).reset_index(), factors))


def differences_table(comparisons: pd.DataFrame) -> pd.DataFrame:
    """One of the tables of `Differences`, for readers."""
    names = {"without": "Best without", "with_them": "Best with"}
    shown = [name for name in ("dataset", "method", "learner", "selector", *names) if name in comparisons]
    return readable(comparisons[shown].rename(columns=names)).assign(
        **{
            "Folds": comparisons["changes"].map(len),
            "Without descriptions": comparisons["before"],
            "With descriptions": comparisons["after"],
            "Change": comparisons["change"],
            "p (Holm)": comparisons["p_value"],
            "Outcome": comparisons["outcome"].map(OUTCOMES),
        }
    )


def shared_folds(measures: pd.DataFrame) -> pd.DataFrame:
    """The folds that every attribute set has finished, so that all are judged on the same rows."""
    sets = measures.groupby("fold")["attributes"].transform("nunique")
    return measures[sets == measures["attributes"].nunique()]


def pooled_labels(label_measures: pd.DataFrame) -> pd.DataFrame:
    """A row for each label and configuration of one dataset, most frequent label first.

    A fold may hold one row of a rare label or none, so the folds' counts are added up before dividing.
    """
    factors = ["label", *SETTINGS]
    folds = label_measures.pivot(index=[*factors, "fold"], columns="measure", values="value")
    groups = folds.groupby(level=factors)
    pooled = groups[list(Confusion._fields)].sum().astype(int)
    counts = Confusion(*(pooled[name] for name in Confusion._fields))
    for name in ("support", *LABEL_MEASURES):
        pooled[name] = getattr(counts, name) if hasattr(counts, name) else groups[name].mean()
    by_frequency = (
        pooled.reset_index().rename_axis(columns=None).sort_values("support", ascending=False, kind="stable")
    )
    return sorted_by(by_frequency, factors)


def labels_table(pooled: pd.DataFrame) -> pd.DataFrame:
    titles = {"label": "Label", "attributes": FACTORS["attributes"], "support": "Rows"}
    titles |= {name: measure.title for name, measure in LABEL_MEASURES.items()}
    titles |= dict(zip(Confusion._fields, ("TP", "FP", "FN", "TN"), strict=True))
    return readable(pooled[list(titles)]).rename(columns=titles)


def stratified(cases: Cases, factor: str, prefix: str = "") -> Strata:
    """The cases of each level of `factor`, by title."""
    return {
        prefix + title_of(factor, level): cases.where(**{factor: [level]}) for level in cases.levels(factor)
    }


def rank_table(
    strata: Sequence[tuple[str, Cases]], order: Sequence[str], post_hoc: str = DEFAULT_POST_HOC
) -> pd.DataFrame:
    """A row of mean ranks for each stratum, with >, = or < between neighbours in `order` (titles)."""
    rows = []
    for name, cases in strata:
        if cases.complete().empty:
            continue
        ranking = rank_cases(cases, post_hoc)
        row: dict[str, object] = {"Over": name, order[0]: ranking.mean_ranks[order[0]]}
        for left, right in pairwise(order):
            row |= {f"{left} vs {right}": ranking.sign(left, right), right: ranking.mean_ranks[right]}
        p_value = ranking.p_value if ranking.cases > 1 else np.nan
        rows.append(row | {"CD": ranking.critical_difference, "Cases": ranking.cases, "p": p_value})
    return pd.DataFrame(rows).dropna(axis=1, how="all")


def sign_columns(table: pd.DataFrame) -> list[str]:
    """Those of a `rank_table` that hold >, = or <."""
    return [name for name, column in table.items() if len(column) and column.isin([">", "=", "<"]).all()]


def to_latex(table: pd.DataFrame) -> str:
    """Any of these tables as a paper prints it: with "< 0.001", and a table of ranks narrow enough for A4."""

    p_values = {name: table[name].map(p_figure, na_action="ignore") for name in P_COLUMNS if name in table}
    signs = sign_columns(table)
    return tabular(table.assign(**p_values).rename(columns=dict.fromkeys(signs, "")), compact=bool(signs))


def thesis_tables(
    measures: pd.DataFrame, names: Collection[str] = THESIS_MEASURES, post_hoc: str = DEFAULT_POST_HOC
) -> list[RankTable]:
    """Those of the four tables for which the run has something to compare."""
    cases = {factor: make_cases(measures, factor, names) for factor in varied_settings(measures)}
    if "selector" in cases and "L" in cases["selector"].levels("attributes"):
        cases["selector"] = cases["selector"].where(attributes=["L"])
    cases = {factor: found for factor, found in cases.items() if not found.complete().empty}
    order = {factor: list(rank_cases(found).mean_ranks) for factor, found in cases.items()}
    strata = {factor: [("All", found)] for factor, found in cases.items()}

    if sets := cases.get("attributes"):
        order["attributes"] = [title_of("attributes", name) for name in "OLS" if name in sets.losses]
        learners = sets.levels("learner")
        if "tree" in learners and len(learners) > 2:
            others = sets.where(learner=set(learners) - {"tree"})
            strata["attributes"].append((f"All but {title_of('learner', 'tree')}", others))
        for factor in ("learner", "measure", "method", "dataset"):
            if len(sets.levels(factor)) > 1:
                strata["attributes"] += stratified(sets, factor).items()
    if methods := cases.get("method"):
        if len(methods.levels("measure")) > 1:
            strata["method"] += stratified(methods, "measure").items()
        if "learner" in order:
            title = order["learner"][0]
            best = stratified(methods, "learner")[title]
            strata["method"] += [(f"{title}: all", best), *stratified(best, "measure", f"{title}: ").items()]

    numbers = {"selector": "9.1", "attributes": "9.2", "learner": "9.3", "method": "9.4"}
    return [
        RankTable(
            f"{FACTORS[factor]}s",
            number,
            cases[factor].description(),
            rank_table(strata[factor], order[factor], post_hoc),
        )
        for factor, number in numbers.items()
        if factor in cases
    ]
