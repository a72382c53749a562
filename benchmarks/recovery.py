"""Whether findings are true: false alarms, recovery, the links named, and their intervals. Not a timing.

python -m benchmarks.recovery [--quick] [--seed N] [--quality KEY] [--kinds A,B]
    [alarms] [recovery] [networks]
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

import lego_core as lego
from tests.planted import planted_table
from tests.worlds import World, resimulated, world

FIRST_SEED = 100_000  # no test or design choice has seen these
FREQUENCIES = ("flat", "step", "smooth", "box")
TIMES = 4
# One odds ratio is multiplied in one subgroup. The pairs run from common to rare.
NHANES_PLANTS: list[tuple[tuple[str, str], Callable[[pd.DataFrame], pd.Series]]] = [
    (("arthritis", "sleep trouble"), lambda X: X["sex"] == "female"),
    (("arthritis", "diabetes"), lambda X: X["ever smoked"] == "yes"),
    (("diabetes", "sleep trouble"), lambda X: X["BMI"] > 30),
    (("asthma", "arthritis"), lambda X: X["marital status"] == "married"),
    (("asthma", "sleep trouble"), lambda X: X["income to poverty line"] <= 2),
    (("arthritis", "cancer"), lambda X: X["sex"] == "male"),
]
real = cache(lego.load)


def unchanged(kind: str, seed: int) -> World:
    return world(seed, kind) if kind in FREQUENCIES else resimulated(seed, real(kind).X, real(kind).Y)


def changed(kind: str, seed: int) -> World:
    if kind == "planted":
        change, decoy = ("rewired", "vanished")[seed // 2 % 2], bool(seed // 4 % 2)
        return World(*planted_table(seed, labels=(6, 12)[seed % 2], change=change, decoy=decoy), [])
    if kind == "nhanes":
        data, (pair, rows) = real(kind), NHANES_PLANTS[seed % len(NHANES_PLANTS)]
        return resimulated(seed, data.X, data.Y, rows(data.X).to_numpy(), pair, TIMES)
    return world(seed, FREQUENCIES[seed % len(FREQUENCIES)], kind)


def true_log_ratios(kind: str, links: pd.DataFrame, table: World) -> np.ndarray:
    """What the generator added to each link. Its own links are ±1.5, and the rows outside show which."""
    planted = np.array([pair in table.pairs for pair in zip(links["label_a"], links["label_b"], strict=True)])
    usual = 1.5 * np.sign(np.log(links["odds_ratio_outside"].to_numpy()))
    return (
        planted * {"appears": 2.5, "vanishes": -usual, "reverses": -2 * usual, "nhanes": np.log(TIMES)}[kind]
    )


def alarms(mine: Callable[..., lego.MiningResult], seeds: range, kinds: list[str]) -> Iterator[str]:
    yield "| No link changes | Tables | Something stands out |\n|---|--:|--:|"
    rates = []
    for kind in kinds or (*FREQUENCIES, "nhanes", "emotions", "foodtruck"):
        results = (mine(*unchanged(kind, seed)[:2], permutations=99, random_state=seed) for seed in seeds)
        rates.append(np.mean([lego.Verdict.STANDS_OUT in result.verdicts for result in results]))
        yield f"| {kind} | {len(seeds)} | {rates[-1]:.1%} |"
    yield f"| all | {len(seeds) * len(rates):,} | {np.mean(rates):.1%} |"


def recovery(mine: Callable[..., lego.MiningResult], seeds: range, kinds: list[str]) -> Iterator[str]:
    yield (
        "| Change | Tables | Planted rows first | Named links planted | Planted links named | "
        "Intervals cover: unchanged | planted |\n|---|--:|--:|--:|--:|--:|--:|"
    )
    overall = []
    for kind in kinds or ("appears", "reverses", "vanishes", "planted", "nhanes"):
        found, tables = [], []
        for seed in seeds:
            table = changed(kind, seed)
            best = mine(table.X, table.Y, permutations=0, keep=1)[0]
            # A subgroup and its complement are one finding, and the smaller is listed.
            sides = (best.mask, ~best.mask)
            found.append(
                any((rows & table.planted).sum() >= 0.8 * (rows | table.planted).sum() for rows in sides)
            )
            if table.pairs:
                # Links are named in what the search found; intervals are judged on the planted rows.
                exact = replace(best, mask=table.planted).links
                truth = np.exp(true_log_ratios(kind, exact, table))
                covers = ((exact["ratio_low"] <= truth) & (truth <= exact["ratio_high"])).where(
                    exact["ratio"].notna()
                )
                named = best.links.set_index(["label_a", "label_b"])["changed"]
                both = exact.assign(covers=covers.astype(float)).set_index(["label_a", "label_b"])
                tables.append(both.assign(named=named, planted=both.index.isin(table.pairs)))
        overall += tables
        yield f"| {kind} | {len(seeds)} | {np.mean(found):.1%} | {_link_rates(tables)} |"
    yield f"| all | | | {_link_rates(overall)} |"


def _link_rates(tables: list[pd.DataFrame]) -> str:
    if not tables:
        return "| | |"
    links = pd.concat(tables)
    planted, named = links["planted"], links["named"]
    rates = planted[named], named[planted], links["covers"][~planted], links["covers"][planted]
    return " | ".join(f"{rate.mean():.1%}" for rate in rates)


def networks(_mine: object, seeds: range, kinds: list[str]) -> Iterator[str]:
    yield "| Each label shuffled alone | Links under BIC: mean | most | BDeu: mean |\n|---|--:|--:|--:|"
    for name in kinds or ("enron", "medical"):
        tables = [
            np.random.default_rng(seed).permuted(real(name).Y.to_numpy(), axis=0) for seed in seeds[:20]
        ]
        bic, bdeu = (
            [len(lego.learn_network(Y, score=score).edges) for Y in tables] for score in ("bic", "bdeu")
        )
        yield f"| {name} | {np.mean(bic):.1f} | {max(bic)} | {np.mean(bdeu):.1f} |"


if __name__ == "__main__":
    parts = {part.__name__: part for part in (alarms, recovery, networks)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--quick", dest="tables", action="store_const", const=4, default=200)
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    parser.add_argument("--quality", default="odds")
    parser.add_argument("--kinds", type=lambda text: text.split(","), default=[])
    given = parser.parse_args()
    for name in given.parts:
        chosen = partial(lego.mine, quality=given.quality, n_jobs=1)
        for line in parts[name](chosen, range(given.seed, given.seed + given.tables), given.kinds):
            print(line, flush=True)
        print()
