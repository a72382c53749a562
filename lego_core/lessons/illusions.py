"""Three tables in which no link changes, though one seems to."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from lego_core.data.catalogue.teaching.dice import Dice
from lego_core.data.dataset import Dataset
from lego_core.mining.description import Condition, Description
from lego_core.mining.result import MiningResult
from lego_core.mining.search import mine
from lego_core.mining.subgroup import Subgroup
from lego_core.text.phrases import p_text, two_digits

ROWS, ODDS_RATIO = 2000, 5
YOUNG, RARE_PAIR = Description((Condition("age", "≤", 40.0),)), ("diabetes", "heart attack")
INLAND, SUNNY_PAIR = Description((Condition("kiosk", "=", "inland"),)), ("ice cream", "sunscreen")


def _linked(dice: Dice, chance: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """Two labels whose odds ratio is `ODDS_RATIO`, however likely they are."""
    first = dice.happens(chance)
    return first, dice.happens(expit(logit(chance) + np.log(ODDS_RATIO) * first))


def _labels(names: tuple[str, ...], *columns: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(dict(zip(names, columns, strict=True))).astype(np.int8)


def shuffled(dataset: Dataset, shuffle: int) -> Dataset:
    """The rows of labels dealt out at random. Shuffle 0 leaves them where they are."""
    order = np.random.RandomState(shuffle).permutation(len(dataset.Y)) if shuffle else slice(None)
    return replace(dataset, Y=dataset.Y.iloc[order].reset_index(drop=True))


def clinic(rarer: int, draw: int) -> Dataset:
    """Two illnesses are about `rarer` times rarer up to 40, and as strongly linked at every age."""
    dice = Dice(draw, ROWS)
    X = pd.DataFrame({"age": dice.between(20, 80), "sex": dice.one_of({"female": 0.5, "male": 0.5})})
    illnesses = _linked(dice, np.where(YOUNG.covers(X), 0.25 / rarer, 0.25))
    Y = _labels((*RARE_PAIR, "asthma", "hay fever"), *illnesses, *_linked(dice, 0.25))
    return Dataset("clinic", X, Y, generated=True)


def kiosks(draw: int) -> Dataset:
    """Heat sells both ice cream and sunscreen, which have no link. Only inland does the heat vary much."""
    dice = Dice(draw, ROWS)
    kiosk = dice.one_of({"coast": 0.55, "inland": 0.45})
    heat = np.where(kiosk == "inland", dice.between(0, 36), dice.between(15, 21))
    sunny = [dice.happens(expit((heat - 18) / 6)) for _ in SUNNY_PAIR]
    Y = _labels((*SUNNY_PAIR, "coffee", "newspaper"), *sunny, *_linked(dice, 0.35))
    return Dataset("kiosks", pd.DataFrame({"kiosk": kiosk, "temperature": heat}), Y, generated=True)


def examine(dataset: Dataset, description: Description, adjust: str = "all") -> Subgroup:
    """A subgroup that was named in advance, and so needs no noise test."""
    return mine(dataset, adjust=adjust, depth=1, permutations=0, n_jobs=1).evaluate(description)


def link_of(subgroup: Subgroup, pair: tuple[str, str]) -> pd.Series:
    return subgroup.links.set_index(["label_a", "label_b"]).loc[pair]


def shuffle_finding(result: MiningResult, shuffle: int) -> str:
    best = result[0]
    link = best.links.dropna(subset="ratio").iloc[0]
    found = (
        f"the best of {result.evaluated:,} candidates is **{best.description}**. There {link.label_a} and "
        f"{link.label_b} have an odds ratio of {two_digits(link.odds_ratio_inside)}, against "
        f"{two_digits(link.odds_ratio_outside)} elsewhere."
    )
    if not shuffle:
        return f"With the real labels, {found}"
    return f"After shuffle {shuffle}, {found} **That is pure chance**: the labels were dealt out at random."


def rare_finding(young: Subgroup) -> str:
    link = link_of(young, RARE_PAIR)
    network = "keeps the link" if RARE_PAIR in young.network.skeleton else "**has lost the link**"
    test = f"**a false alarm** ({p_text(link.p_value)})" if link.changed else f"**{link.reading}**"
    both = f"{link.both_inside:,} {'has' if link.both_inside == 1 else 'have'} both"
    return (
        f"Of the {young.rows:,} young patients, {both}, and their network {network}. Comparing the odds "
        f"ratios gives: {test}. In truth the odds ratio is {ODDS_RATIO} at every age."
    )


def cause_finding(inland: Subgroup) -> str:
    link = link_of(inland, SUNNY_PAIR)
    figures = (
        f"ice cream and sunscreen have an odds ratio of {two_digits(link.odds_ratio_inside)} inland and "
        f"{two_digits(link.odds_ratio_outside)} on the coast"
    )
    if inland.is_adjusted:
        test = "a false alarm" if link.changed else link.reading
        return f"At the same temperature, {figures}: **{test}**. In truth they have no link at either kiosk."
    test = f"**the link seems to change** ({p_text(link.p_value)})" if link.changed else f"**{link.reading}**"
    return f"Over all days, {figures}: {test}. But only inland are there both cold days and hot ones."
