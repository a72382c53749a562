"""One training set, and the work on it that several methods can share."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from time import perf_counter
from typing import Any, TypeVar

import numpy as np
from joblib import effective_n_jobs
from sklearn import config_context
from threadpoolctl import ThreadpoolController

from lego_core.classifiers.encoding import Encoder, check_size
from lego_core.classifiers.learners.base import Learner, Model
from lego_core.classifiers.learners.wrapped import Wrapped
from lego_core.classifiers.space import Sample, Space, kernel_fits
from lego_core.data.frames import as_tables

WORKING_BYTES = 1_200_000_000  # for all the fits that run at once
Built = TypeVar("Built")
Problem = Callable[[], tuple[Sample, np.ndarray]]  # called when its turn comes, so few exist at a time

_thread_pools = cache(ThreadpoolController)


@contextmanager
def single_threaded_algebra() -> Iterator[None]:
    """BLAS may round differently on more threads, and would compete with the threads that fit models."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


class TrainingSet:
    def __init__(self, X: Any, Y: Any) -> None:
        if len(shape := getattr(X, "shape", ())) == 2:
            check_size(*shape)  # before a sparse matrix is made dense
        self.attributes, labels = as_tables(X, Y)
        self.has_names = hasattr(X, "columns") and all(isinstance(name, str) for name in X.columns)
        self.label_names = list(labels.columns)
        self.labels = labels.to_numpy()
        self._built: dict[Hashable, tuple[Any, float]] = {}
        self._used: set[Hashable] = set()
        self.seconds_saved = 0.0

    def start_method(self) -> None:
        """From here on, `seconds_saved` adds up what the work that this method reuses once cost."""
        self._used = set()
        self.seconds_saved = 0.0

    def shared(self, key: Hashable, build: Callable[[], Built]) -> Built:
        """Build once for all methods. `build` must not itself be the first to ask for shared work."""
        if key not in self._built:
            start = perf_counter()
            self._built[key] = build(), perf_counter() - start
        elif key not in self._used:
            self.seconds_saved += self._built[key][1]
        self._used.add(key)
        return self._built[key][0]

    def encoded(self, scaled: bool) -> tuple[Encoder, Space]:
        def encode() -> tuple[Encoder, Space]:
            encoder = Encoder(self.attributes, scaled)
            matrix = encoder.transform(self.attributes)
            return encoder, Space(matrix, matrix)

        return self.shared(("encoding", scaled), encode)

    def prepare(self, learner: Learner, kernels: bool = True) -> Space:
        """The encoded rows with the learner's distances and, unless columns will be added, kernels."""
        space = self.encoded(learner.scaled)[1]
        if learner.uses_distances and kernel_fits(len(self.labels)):
            self.shared("distances", space.distances)
            for gamma in learner.gammas(Sample(space)) if kernels else []:
                self.shared(("kernel", gamma), partial(space.kernel, gamma))
        return space


def fit_models(
    learner: Learner, space: Space, problems: Sequence[Problem], n_jobs: int | None
) -> list[Model]:
    """Fit independent sub-problems on as many threads as are asked for and memory allows."""

    def fit(problem: Problem) -> Model:
        ours = not isinstance(learner, Wrapped)  # a user's classifier keeps scikit-learn's checks
        with config_context(assume_finite=ours, skip_parameter_validation=ours):
            return learner.fit(*problem())

    affordable = WORKING_BYTES // learner.working_bytes(Sample(space))
    threads = min(effective_n_jobs(n_jobs), affordable, len(problems)) if learner.thread_safe else 1
    if threads <= 1:
        return [fit(problem) for problem in problems]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(fit, problems))
