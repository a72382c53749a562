"""The noise test: what the same search finds once the labels have nothing to do with the attributes."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import numpy as np
from joblib import effective_n_jobs

from lego_core.arrays.statistics import ALPHA
from lego_core.errors import LegoError
from lego_core.mining.beam import BeamSearch, Progress

SHUFFLES = 99
MAX_SHUFFLES = 9_999


def check_shuffles(shuffles: int) -> None:
    if not 0 <= shuffles <= MAX_SHUFFLES:
        raise LegoError(f"The noise test takes 0 to {MAX_SHUFFLES:,} shuffles, not {shuffles}.")


def shuffled_bests(
    search: BeamSearch, shuffles: int, seed: int | None, n_jobs: int, progress: Progress | None = None
) -> np.ndarray:
    """The best quality of each shuffle. They all share the ranked attributes and the global network."""
    check_shuffles(shuffles)
    canonical = search.attributes.canonical_order(search.set_of_row)
    sets, finished, done = np.sort(search.set_of_row), count(1), 0

    def best_of(sequence: np.random.SeedSequence) -> float:
        nonlocal done
        set_of_row = np.empty_like(sets)
        set_of_row[canonical] = np.random.default_rng(sequence).permutation(sets)
        heartbeat = progress and (lambda _: progress(done / shuffles))
        best = replace(search, set_of_row=set_of_row).best_quality(heartbeat)
        done = next(finished)
        return best

    with ThreadPoolExecutor(effective_n_jobs(n_jobs)) as pool:
        return np.array(list(pool.map(best_of, np.random.SeedSequence(seed).spawn(shuffles))))


def p_values(quality: np.ndarray, bests: np.ndarray) -> np.ndarray:
    at_least = len(bests) - np.searchsorted(np.sort(bests), quality, side="left")
    return (1 + at_least) / (len(bests) + 1)


def noise_level(bests: np.ndarray) -> float | None:
    """The quality to exceed for p ≤ 0.05; None if the shuffles are too few for any to get there."""
    allowed = int(ALPHA * (len(bests) + 1) + 1e-9)
    return float(np.sort(bests)[-allowed]) if allowed else None
