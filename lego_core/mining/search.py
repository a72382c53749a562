"""The way in: mine a table, and test the result against noise."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from operator import methodcaller
from typing import Any

import numpy as np

from lego_core.concurrency.progress import Progress, stretch
from lego_core.concurrency.threads import Map, thread_count
from lego_core.mining import noise
from lego_core.mining.beam import BeamSearch, join
from lego_core.mining.qualities import QUALITIES
from lego_core.mining.result import MiningResult
from lego_core.mining.settings import MiningSettings
from lego_core.mining.study import Study

_SEARCH_IN_DRAWS = 15  # about how many draws take as long as the search, with its background model
_DEFAULT = MiningSettings()


class _Workers(ThreadPoolExecutor):
    """Threads that repeat the share done before each task, which gives `progress` a chance to stop them."""

    def __init__(self, n_jobs: int, progress: Progress | None) -> None:
        self.threads, self._progress, self._done = thread_count(n_jobs), stretch(progress), 0.0
        super().__init__(self.threads)

    def tell(self, share: float) -> None:
        self._done = max(self._done, share)
        self._progress(self._done)

    def run(self, work: Callable[[Any], Any], tasks: Iterable[Any]) -> Iterable[Any]:
        def task(argument: Any) -> Any:
            self.tell(0)
            return work(argument)

        return self.map(task, tasks) if self.threads > 1 else map(task, tasks)


def beam_search(study: Study, run: Map = map) -> BeamSearch:
    measure = study.settings.measure
    return BeamSearch(study.attributes, study.settings, measure.scorer(study, run), measure.symmetric)


def mine(
    X: Any,
    Y: Any = None,
    *,
    quality: str = _DEFAULT.quality,
    adjust: str | Sequence[str] = _DEFAULT.adjust,
    pairs: Sequence[tuple[str, str]] | None = None,
    groups: Any = None,
    adjust_only: Any = None,
    permutations: int | None = None,
    width: int = _DEFAULT.width,
    depth: int = _DEFAULT.depth,
    min_coverage: float = _DEFAULT.min_coverage,
    max_coverage: float = _DEFAULT.max_coverage,
    bins: int = _DEFAULT.bins,
    keep: int = _DEFAULT.keep,
    optimal: bool = False,
    diverse: bool = False,
    labels: Sequence[str] | None = None,
    n_jobs: int = -1,
    random_state: int | None = 0,
    progress: Progress | None = None,
    **unknown: Any,
) -> MiningResult:
    """Find the subgroups of the rows in which the labels depend on each other unusually.

    The same rows give the same result in any order, and on any number of threads.

    Parameters
    ----------
    X : Dataset, or DataFrame, array or sparse matrix of shape (rows, attributes)
        A `Dataset` brings its own labels, groups and adjust-only columns.
    Y : DataFrame, array or sparse matrix of shape (rows, labels), optional
        Zeros and ones.
    quality : {"odds", "weed", "edit", "shift"}, default "odds"
        The quality measure. The thesis's is "weed".
    adjust : "all", "none" or sequence of str, default "all"
        The attributes that may move the labels' frequencies without that counting as a change in a link.
    pairs : sequence of (str, str), optional
        Look for changes in these links alone.
    groups : str or array of shape (rows,), optional
        Rows with the same value belong together, as one patient's do. An attribute named here describes no
        rows.
    adjust_only : DataFrame, optional
        Further columns to adjust for, which describe no rows.
    permutations : int, optional
        Draws of the noise test, or 0 for none. By default 99 with "odds", and 0 with the other measures.
    width, depth, min_coverage, max_coverage, bins, keep, optimal, diverse, labels
        The beam search and the labels that it studies: see `MiningSettings`.
    n_jobs : int, default -1
        Threads; -1 is one for each core.
    random_state : int or None, default 0
        Seeds the noise test. The search itself involves no chance.
    progress : callable, optional
        Is told the share done, and may raise to stop the work.

    Returns
    -------
    MiningResult

    References
    ----------
    Duivesteijn, W. (2013). Exceptional Model Mining. Doctoral thesis, Leiden University.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("cafe")
    >>> best = lego.mine(data.X, data.Y)[0]
    >>> best.description.attributes, best.p_value
    (('branch', 'date'), 0.01)
    """
    given = locals()
    settings = MiningSettings.from_keywords({name: given[name] for name in vars(_DEFAULT)} | unknown)
    draws = noise.check_draws(settings.measure.draws if permutations is None else permutations)
    searched = _SEARCH_IN_DRAWS / (_SEARCH_IN_DRAWS + draws)
    result = search(Study.of(X, Y, settings, groups, adjust_only), n_jobs, stretch(progress, 0, searched))
    if not draws:
        return result
    return noise_test(result, draws, stretch(progress, searched, 1), n_jobs, random_state)


def search(study: Study, n_jobs: int = -1, progress: Progress | None = None) -> MiningResult:
    """The search alone, without a noise test."""
    with _Workers(n_jobs, progress) as workers:
        beam = beam_search(study, workers.run)
        scored = join(level.scored for level in beam.levels(workers.run, workers.threads, workers.tell))
    best = beam.best(scored)
    edits = best.details if study.settings.measure.details == "edits" else None
    evidence = best.details.T if study.settings.measure.details == "evidence" else None
    describe = partial(study.attributes.describe, best.rules)
    return MiningResult(study, len(scored.rows), describe, best.quality, best.rows, edits, evidence)


def noise_test(
    result: MiningResult,
    draws: int = noise.DRAWS,
    progress: Progress | None = None,
    n_jobs: int = -1,
    random_state: int | None = 0,
) -> MiningResult:
    """The result with verdicts: what `mine` gives with `permutations=draws`."""
    study, draws, observed = result.study, noise.check_draws(draws), result.evidence
    with _Workers(n_jobs, progress) as workers:
        models = study.evidence(workers.run)
        if observed is None:
            batches = result.refinements(range(len(result)))
            observed = np.hstack(
                [list(workers.run(methodcaller("quality", some), models)) for some in batches]
            )
        test = noise.run_noise_test(study, observed, draws, random_state, workers.run, workers.tell)
        workers.tell(1)
    return replace(result, noise=test)


def compile_kernels() -> None:
    """Run every kernel once, which compiles it or loads it from numba's cache."""
    X, Y = np.arange(40.0)[:, None], np.arange(40)[:, None] >> np.arange(2) & 1
    for quality in QUALITIES:
        _ = mine(X, Y, quality=quality, permutations=1, n_jobs=1).leaders
