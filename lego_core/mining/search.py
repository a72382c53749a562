"""The way in: mine a table, and test the result against noise."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from functools import partial
from typing import Any

import pandas as pd
from joblib import effective_n_jobs

from lego_core.data.frames import as_tables
from lego_core.errors import LegoError
from lego_core.mining import noise
from lego_core.mining.attributes import RankedAttributes
from lego_core.mining.beam import BeamSearch, Level, Progress, join
from lego_core.mining.result import MiningResult
from lego_core.mining.settings import MiningSettings
from lego_core.networks.learning import NetworkLearner


def prepare(X: pd.DataFrame, learner: NetworkLearner, settings: MiningSettings) -> BeamSearch:
    _ = learner.global_fit  # learned here, before several threads ask for it
    return BeamSearch(RankedAttributes(X), learner, settings, learner.set_of_row)


def mine(
    X: Any,
    Y: Any,
    *,
    permutations: int = 0,
    n_jobs: int = -1,
    random_state: int | None = 0,
    progress: Progress | None = None,
    **settings: Any,
) -> MiningResult:
    """Find the subgroups of the rows whose label network is most unlike the global one.

    X: attributes, shape (rows, attributes). Y: 0/1 labels, shape (rows, labels).
    `settings` are the fields of `MiningSettings`. `permutations` shuffles, seeded by `random_state`, give
    each description a p-value; the search itself involves no chance. `progress` is told the share done.
    """
    names = [field.name for field in fields(MiningSettings)]
    if unknown := sorted(settings.keys() - names):
        raise LegoError(f"There is no mining setting {unknown[0]!r}. There are: {', '.join(names)}.")
    chosen = MiningSettings(**settings)
    noise.check_shuffles(permutations)
    X, Y = as_tables(X, Y)
    search = prepare(X, NetworkLearner(Y, chosen.labels, chosen.optimal), chosen)

    threads = effective_n_jobs(n_jobs)
    searching = progress and (lambda share: progress(share / (1 + permutations)))
    with ThreadPoolExecutor(threads) as pool:
        levels: list[Level] = list(search.levels(pool.map if threads > 1 else map, threads, searching))
    scored = join(level.scored for level in levels)
    best = scored.ranked().take(slice(chosen.keep))
    describe = partial(search.attributes.describe, best.rules)
    result = MiningResult(
        X, search.learner, chosen, len(scored.rows), describe, best.quality, best.rows, best.edits
    )
    if not permutations:
        return result
    shuffling = progress and (lambda share: progress((1 + share * permutations) / (1 + permutations)))
    bests = noise.shuffled_bests(search, permutations, random_state, n_jobs, shuffling)
    return replace(result, shuffled_bests=bests)


def noise_test(
    result: MiningResult, shuffles: int = noise.SHUFFLES, progress: Progress | None = None
) -> MiningResult:
    """The result with p-values: what `mine` gives with `permutations=shuffles`."""
    search = prepare(result.X, result.learner, result.settings)
    return replace(result, shuffled_bests=noise.shuffled_bests(search, shuffles, 0, -1, progress))


def compile_kernels() -> None:
    """Run every kernel once, which compiles it or loads it from numba's cache."""
    _ = mine([[0.0], [1.0]], [[0, 1], [1, 0]], n_jobs=1).leaders
