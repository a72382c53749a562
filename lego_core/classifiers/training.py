"""One training set, and the work on it that several methods can share."""

import copy
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from time import perf_counter
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn import config_context

from lego_core.classifiers.encoding import Encoder, check_cells
from lego_core.classifiers.kernels import KernelCache, Subproblem, kernel_fits
from lego_core.classifiers.learners.base import Learner, Submodel
from lego_core.classifiers.learners.wrapped import Wrapped
from lego_core.concurrency.progress import Progress, stretch
from lego_core.concurrency.threads import thread_count
from lego_core.data.frames import as_tables, group_numbers

WORKING_BYTES = 1_200_000_000  # for all the fits that run at once
type LazyProblem = Callable[[], tuple[Subproblem, np.ndarray]]  # made in its turn, so few exist at a time


def training_tables(X: Any, Y: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    for table in (X, Y):
        if len(shape := getattr(table, "shape", ())) == 2:
            check_cells(*shape)  # before a sparse matrix is made dense
    return as_tables(X, Y)


class SharedWork:
    """What has been built for one method and can serve the next, with the time that it took."""

    def __init__(self) -> None:
        self.built: dict[Hashable, tuple[Any, float]] = {}
        self.start_method()

    def start_method(self) -> None:
        """From here on, `seconds_saved` adds up what the work that this method reuses once cost."""
        self._used: set[Hashable] = set()
        self.seconds_saved = 0.0

    def get[Built](self, key: Hashable, build: Callable[[], Built]) -> Built:
        if key not in self.built:
            start = perf_counter()
            self.built[key] = build(), perf_counter() - start
        elif key not in self._used:
            self.seconds_saved += self.built[key][1]
        self._used.add(key)
        return self.built[key][0]


class TrainingSet:
    """`groups` marks rows that are held out together. `progress` is told the share of a fit that is done."""

    def __init__(self, X: Any, Y: Any, groups: Any = None, progress: Progress | None = None) -> None:
        self.attributes, labels = training_tables(X, Y)
        self.has_names = hasattr(X, "columns") and all(isinstance(name, str) for name in X.columns)
        self.label_names = list(labels.columns)
        self.labels = labels.to_numpy()
        self.groups = group_numbers(groups, len(labels))
        self.work = SharedWork()
        self._part: Hashable = None  # which inner fold this is, if any
        self._stages = [stretch(progress)]  # the innermost last; inner folds share the list

    def shared[Built](self, key: Hashable, build: Callable[[], Built]) -> Built:
        """Build once for all methods. `build` must not itself be the first to ask for shared work."""
        return self.work.get((self._part, key), build)

    def encoded(self, scaled: bool) -> tuple[Encoder, KernelCache]:
        def encode() -> tuple[Encoder, KernelCache]:
            encoder = Encoder(self.attributes, scaled)
            matrix = encoder.transform(self.attributes)
            return encoder, KernelCache(matrix, matrix)

        return self.shared(("encoding", scaled), encode)

    def prepare(self, learner: Learner, kernels: bool = True) -> KernelCache:
        """The encoded rows with the learner's distances and, unless columns will be added, kernels."""
        cache = self.encoded(learner.scaled)[1]
        if learner.uses_distances and kernel_fits(len(self.labels)):
            self.shared("distances", cache.distances)
            for gamma in learner.gammas(Subproblem(cache)) if kernels else []:
                self.shared(("kernel", gamma), partial(cache.kernel, gamma))
        return cache

    def inner_folds(self, count: int, seed: int) -> list[tuple[Self, np.ndarray]]:
        """For each fold, the other rows as a training set and the fold's positions; none for a lone group."""
        groups = self.groups.max() + 1
        fold_of = (np.random.default_rng(seed).permutation(groups) % count)[self.groups]
        folds = []
        for fold in range(min(count, groups) if groups > 1 else 0):
            rest, kept = copy.copy(self), fold_of != fold
            rest.attributes, rest.labels = self.attributes[kept], self.labels[kept]
            rest.groups, rest._part = pd.factorize(self.groups[kept])[0], (self._part, count, seed, fold)
            folds.append((rest, np.flatnonzero(~kept)))
        return folds

    @contextmanager
    def stage(self, start: float, whole: float, length: float = 1) -> Iterator[None]:
        """Inside, progress from 0 to 1 counts as from `start` to `start + length` parts of `whole`."""
        self._stages.append(stretch(self._stages[-1], start / whole, (start + length) / whole))
        try:
            yield
        finally:
            self._stages.pop()

    def report(self, share: float) -> None:
        self._stages[-1](share)

    def run[Built](self, tasks: Sequence[Callable[[], Built]], threads: int) -> list[Built]:
        """The results of independent tasks, in order, with progress reported as they end."""
        results: list[Built] = []
        pool = ThreadPoolExecutor(max(threads, 1))
        try:
            for result in (pool.map if min(threads, len(tasks)) > 1 else map)(lambda task: task(), tasks):
                results.append(result)
                self.report(len(results) / len(tasks))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # an interrupted fit must not wait for the rest
        return results

    def fit_models(
        self, learner: Learner, cache: KernelCache, problems: Sequence[LazyProblem], n_jobs: int | None
    ) -> list[Submodel]:
        """Fit independent sub-problems on as many threads as are asked for and memory allows."""

        def fit(problem: LazyProblem) -> Submodel:
            ours = not isinstance(learner, Wrapped)  # a user's classifier keeps scikit-learn's checks
            with config_context(assume_finite=ours, skip_parameter_validation=ours):
                return learner.fit(*problem())

        threads = min(thread_count(n_jobs), WORKING_BYTES // learner.working_bytes(Subproblem(cache)))
        return self.run([partial(fit, each) for each in problems], threads if learner.thread_safe else 1)
