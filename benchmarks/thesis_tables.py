"""Our mean ranks beside those of the thesis's Tables 9.1 to 9.4, as Markdown.

python -m benchmarks.thesis_tables [MAIN_RUN [SELECTOR_RUN]]

A run is a folder, or the name of a shipped example.
"""

import argparse
from itertools import combinations, pairwise
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from lego_core.classifiers import THESIS_LEARNERS
from lego_core.errors import LegoError
from lego_core.evaluation.cases import Cases, make_cases
from lego_core.evaluation.factors import title_of
from lego_core.evaluation.measures import THESIS_MEASURES
from lego_core.evaluation.ranks import rank_cases
from lego_core.evaluation.verdict import give_verdict
from lego_core.experiments.catalogue import open_run
from lego_core.experiments.store import Run


class Printed(NamedTuple):
    """A table of the thesis. Each row has the cases it is over, its mean ranks with any signs, and its CD."""

    title: str
    factor: str
    levels: tuple[str, ...]
    rows: list[tuple[dict[str, list[str]], str, float]]


def _by(factor: str, difference: float, rows: dict[str, str], **fixed: list[str]) -> list:
    return [(fixed | {factor: [level]}, ranks, difference) for level, ranks in rows.items()]


def _by_measure(difference: float, *ranks: str, **fixed: list[str]) -> list:
    names = ("subset_accuracy", "micro_precision", "micro_recall", "average_precision", "ranking_loss")
    return _by("measure", difference, dict(zip(names, ranks, strict=True)), **fixed)


SELECTORS = Printed(
    "Table 9.1: selectors",
    "selector",
    ("chi2-br", "gain-br", "chi2-lp", "gain-lp", "chi2-mc", "gain-mc", "random"),
    [({"attributes": ["L"]}, "4.445 3.932 3.507 4.263 3.707 4.490 3.657", 0.520)],
)
ATTRIBUTE_SETS = Printed(
    "Table 9.2: attribute sets",
    "attributes",
    ("O", "L", "S"),
    [
        ({}, "1.863 = 1.797 > 2.340", 0.191),
        ({"learner": [name for name in THESIS_LEARNERS if name != "tree"]}, "1.971 < 1.733 > 2.296", 0.214),
        *_by(
            "learner",
            0.428,
            {
                "svm-rbf-tuned": "1.483 = 1.683 > 2.833",
                "svm-linear-tuned": "1.900 = 1.800 > 2.300",
                "svm-rbf-libsvm": "2.633 < 1.683 = 1.683",
                "svm-linear": "1.867 = 1.767 > 2.367",
                "tree": "1.433 > 2.050 > 2.517",
            },
        ),
        *_by_measure(
            0.428,
            "1.850 = 1.800 > 2.350",
            "1.700 = 1.883 > 2.417",
            "1.983 = 1.700 > 2.317",
            "1.850 = 1.833 > 2.317",
            "1.933 = 1.767 > 2.300",
        ),
        *_by(
            "method",
            0.383,
            {
                "clr": "1.813 = 1.760 > 2.427",
                "lp": "1.773 = 1.827 > 2.400",
                "cc": "1.947 = 1.720 > 2.333",
                "br": "1.920 = 1.880 = 2.200",
            },
        ),
        *_by(
            "dataset",
            0.331,
            {
                "Emotions": "2.510 < 1.860 = 1.630",
                "Scene": "1.480 = 1.640 > 2.880",
                "Yeast": "1.600 = 1.890 > 2.510",
            },
        ),
    ],
)
LEARNERS = Printed(
    "Table 9.3: base learners",
    "learner",
    ("svm-rbf-tuned", "svm-linear-tuned", "svm-linear", "svm-rbf-libsvm", "tree"),
    [({}, "1.489 2.972 3.228 3.417 3.894", 0.455)],
)
METHODS = Printed(
    "Table 9.4: methods",
    "method",
    ("clr", "lp", "cc", "br"),
    [
        ({}, "1.909 > 2.462 = 2.700 = 2.929", 0.313),
        *_by_measure(
            0.700,
            "3.400 < 1.489 = 1.722 > 3.389",
            "1.989 > 3.467 = 3.111 < 1.433",
            "2.156 = 1.956 = 2.422 > 3.467",
            "1.000 > 2.778 = 3.111 = 3.111",
            "1.000 > 2.622 = 3.133 = 3.244",
        ),
        ({"learner": ["svm-rbf-tuned"]}, "2.111 = 1.911 > 2.911 = 3.067", 0.700),
        *_by_measure(
            1.563,
            "3.667 < 1.000 = 2.000 = 3.333",
            "2.111 = 3.444 = 3.444 < 1.000",
            "2.778 < 1.000 = 2.333 = 3.889",
            "1.000 = 2.111 = 3.444 = 3.444",
            "1.000 = 2.000 = 3.333 = 3.667",
            learner=["svm-rbf-tuned"],
        ),
    ],
)


def ranks_in(printed: str) -> list[float]:
    return [float(word) for word in printed.split() if word not in "<=>"]


def compare(table: Printed, measures: pd.DataFrame) -> str:
    """Ours are ranked over the thesis's levels only. A row that the run does not cover is left out."""
    heading, titles = f"## {table.title}\n\n", [title_of(table.factor, level) for level in table.levels]
    if lacking := [level for level in table.levels if level not in set(measures[table.factor])]:
        return f"{heading}The run lacks {', '.join(lacking)}.\n"
    cases = make_cases(
        measures[measures[table.factor].isin([*table.levels, ""])], table.factor, THESIS_MEASURES
    )
    rows = [_row(cases, titles, *row) for row in table.rows if not cases.where(**row[0]).complete().empty]
    lines = [
        f"{heading}Mean ranks of, in this order: {'; '.join(titles)}. "
        f"Ours: {cases.where(**table.rows[0][0]).description()}\n",
        "| Over | Thesis | CD | Ours | CD | Cases | Same best | Pairs judged otherwise |",
        "|---|---|---|---|---|---|---|---|",
        *(f"| {' | '.join(row)} |" for row in rows),
    ]
    return "\n".join(lines) + "\n"


def _row(
    cases: Cases, titles: list[str], over: dict[str, list[str]], printed: str, difference: float
) -> list[str]:
    ranking, theirs = rank_cases(cases.where(**over)), dict(zip(titles, ranks_in(printed), strict=True))
    ours = ranking.mean_ranks

    def their_sign(first: str, second: str) -> str:
        gap = theirs[second] - theirs[first]
        return ">" if gap > difference else "<" if gap < -difference else "="

    def best(ranks: dict[str, float]) -> set[str]:
        return {title for title in ranks if ranks[title] == min(ranks.values())}

    disagreements = [
        f"{a} {ranking.sign(a, b)} {b} (thesis: {their_sign(a, b)})"
        for a, b in combinations(titles, 2)
        if ranking.sign(a, b) != their_sign(a, b)
    ]
    between = [f" {ranking.sign(a, b)} " if set(printed) & set("<=>") else " " for a, b in pairwise(titles)]
    name = ", ".join(
        title_of(f, levels[0]) if len(levels) == 1 else "All but the tree" for f, levels in over.items()
    )
    return [
        name or "All",
        printed,
        f"{difference:.3f}",
        "".join(f"{ours[title]:.3f}{sign}" for title, sign in zip(titles, [*between, ""], strict=True)),
        f"{ranking.critical_difference:.3f}",
        str(ranking.cases),
        "yes" if best(ours) & best(theirs) else "**no**",
        "; ".join(disagreements) or "none",
    ]


def _measures(name: str) -> pd.DataFrame:
    run = Run(name) if Path(name).is_dir() else open_run(f"example-{name.removeprefix('example-')}")
    status = run.status()
    if status.done < status.total:
        print(f"**{run.title} is incomplete: {status.done:,} of {status.total:,} fits.**\n")
    return run.measures()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("main_run", nargs="?", default="thesis")
    parser.add_argument("selector_run", nargs="?", default="selectors")
    parser.add_argument("--quick", action="store_true", help="only Table 9.2")
    arguments = parser.parse_args()
    try:
        measures = _measures(arguments.main_run)
        if not arguments.quick:
            print(compare(SELECTORS, _measures(arguments.selector_run)))
    except LegoError as error:
        parser.error(str(error))
    for table in [ATTRIBUTE_SETS] if arguments.quick else [ATTRIBUTE_SETS, LEARNERS, METHODS]:
        print(compare(table, measures))
    print("## L against O, by a valid test\n")
    for name in ("micro_f1", *THESIS_MEASURES):
        print(f"- {give_verdict(measures, name).sentence}")


if __name__ == "__main__":
    main()
