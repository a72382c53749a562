"""The noise test: what the search finds once each row's evidence has a random sign.

That keeps every label's frequency and every link as they are, wherever they are, and removes only changes
in the links. Shuffling the rows would instead ask whether the labels depend on the attributes at all.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

import numpy as np
from scipy.special import ndtri

from lego_core.arrays.statistics import ALPHA
from lego_core.concurrency.progress import Progress
from lego_core.concurrency.threads import Map
from lego_core.errors import LegoError
from lego_core.mining.beam import BeamSearch
from lego_core.mining.odds.evidence import Evidence
from lego_core.mining.study import Study
from lego_core.validation import parsed

DRAWS = 99
FEWEST_DRAWS = round(1 / ALPHA) - 1  # with fewer, no p-value reaches the level
MAX_DRAWS = 9_999
POWER, SHARE = 0.8, 0.25  # a change "could have been seen": this often, in this share of the rows
_BATCH = 10


class Verdict(StrEnum):
    """What the noise test makes of a description, from the strongest claim to the weakest.

    Attributes
    ----------
    STANDS_OUT, CRUDE, CHANCE, UNTESTED
        Each equals its words, as a string.

    Examples
    --------
    >>> import lego_core as lego
    >>> lego.Verdict.CHANCE == "Could be chance"
    True
    """

    STANDS_OUT = "Stands out"
    CRUDE = "Differs, but other attributes may explain it"
    CHANCE = "Could be chance"
    UNTESTED = "Not tested"

    @property
    def tier(self) -> int:
        """0 for the strongest claim."""
        return _TIERS[self]

    @property
    def differs(self) -> bool:
        """Whether the difference is more than noise, with or without adjusting."""
        return self in (Verdict.STANDS_OUT, Verdict.CRUDE)

    def meaning(self, adjusted: bool = True) -> str:
        """One line; `adjusted` tells whether the search adjusted for anything."""
        return {
            Verdict.STANDS_OUT: "The link differs even between rows that are otherwise alike."
            if adjusted
            else "The link differs by more than chance. No attribute was adjusted for.",
            Verdict.CRUDE: "The link differs, but not clearly between rows that are otherwise alike.",
            Verdict.CHANCE: "A search this wide often finds as large a difference where no link changes.",
            Verdict.UNTESTED: "It has not been tested against noise.",
        }[self]


_TIERS = {verdict: tier for tier, verdict in enumerate(Verdict)}


def verdict_of(p_value: float | None, p_value_crude: float | None) -> Verdict:
    if p_value is None or p_value_crude is None:
        return Verdict.UNTESTED
    return (
        Verdict.STANDS_OUT
        if p_value <= ALPHA
        else Verdict.CRUDE
        if p_value_crude <= ALPHA
        else Verdict.CHANCE
    )


def p_values(quality: np.ndarray, bests: np.ndarray) -> np.ndarray:
    at_least = len(bests) - np.searchsorted(np.sort(bests), quality, side="left")
    return (1 + at_least) / (len(bests) + 1)


def noise_level(bests: np.ndarray) -> float | None:
    """The quality to exceed for p ≤ 0.05; None if the draws are too few for any to get there."""
    allowed = int(ALPHA * (len(bests) + 1) + 1e-9)
    return float(np.sort(bests)[-allowed]) if allowed else None


@dataclass(frozen=True, eq=False)
class Draws:
    """The test under one background model."""

    observed: np.ndarray  # each description's evidence, whichever measure found it
    bests: np.ndarray  # the best that the search found in each draw

    @property
    def p_values(self) -> np.ndarray:
        return p_values(self.observed, self.bests)


@dataclass(frozen=True, eq=False)
class NoiseTest:
    draws: int  # asked for; a model's draws stop early once no description can stand
    seed: int | None
    adjusted: Draws
    crude: Draws  # the same, if nothing was adjusted for
    # The factor in an odds ratio that could have been seen: for the best-measured link, and the median one.
    detectable: tuple[float, float] | None


def check_draws(draws: int) -> int:
    if not 0 <= (draws := parsed(int, draws, "permutations")) <= MAX_DRAWS:
        raise LegoError(f"The noise test takes 0 to {MAX_DRAWS:,} draws, not {draws}.")
    return draws


def random_signs(study: Study, seed: np.random.SeedSequence) -> np.ndarray:
    """A sign for each row; the rows of a group share one."""
    return np.random.default_rng(seed).choice(np.array([-1, 1], np.float32), len(study.X))[study.group_of_row]


def run_noise_test(
    study: Study,
    observed: Iterable[np.ndarray],
    draws: int,
    seed: int | None,
    run: Map,
    progress: Progress,
) -> NoiseTest:
    """Test descriptions whose evidence under each of the study's models is `observed`."""
    seeds, models = np.random.SeedSequence(seed).spawn(draws), study.evidence()
    enough = math.ceil(ALPHA * (draws + 1))
    tests: list[Draws] = []
    bests: list[float] = []

    def best_of(evidence: Evidence, seed: np.random.SeedSequence) -> float:
        flipped = evidence.with_signs(random_signs(study, seed))
        search = BeamSearch(
            study.attributes, study.settings, lambda r: (flipped.quality(r), r.conditions), True
        )
        return search.best_quality(lambda _: progress((len(tests) + len(bests) / draws) / len(models)))

    for evidence, quality in zip(models, observed, strict=True):
        bests = []
        for first in range(0, draws if len(quality) else 0, _BATCH):
            # Besag and Clifford (1991): once the best description is beaten this often, none can stand.
            if first >= FEWEST_DRAWS and np.sum(bests >= quality.max()) >= enough:
                break
            for best in run(partial(best_of, evidence), seeds[first : first + _BATCH]):
                bests.append(best)
        tests.append(Draws(quality, np.array(bests)))
    return NoiseTest(draws, seed, tests[0], tests[-1], _detectable(models[0], tests[0].bests))


def _detectable(evidence: Evidence, bests: np.ndarray) -> tuple[float, float] | None:
    level = noise_level(bests)
    if level is None or not len(evidence.pairs):
        return None
    z = math.sqrt(max(level, 0) + evidence.threshold) + ndtri(POWER)
    information = np.quantile(evidence.information, [1, 0.5]) * SHARE * (1 - SHARE)
    best, median = np.exp(np.minimum(z / np.sqrt(information + 1e-9), 20)).tolist()
    return best, median
