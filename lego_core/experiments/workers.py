"""Where tasks run on this machine: on a thread, or in processes that end when the run does."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from typing import Any, Protocol

from joblib.externals.loky import ProcessPoolExecutor

from lego_core.concurrency.threads import in_background
from lego_core.data.dataset import Dataset

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerDiedError(Exception):
    pass


class Workers(Protocol):
    def capacity(self) -> int:
        """How many tasks to keep in flight."""

    def submit(self, task: Callable, dataset: Dataset, *arguments: Any) -> Future: ...

    def result(self, future: Future) -> Any:
        """A finished task's value, or `WorkerDiedError`."""

    def close(self) -> None:
        """Give up whatever is in flight, without waiting."""


class OneThread:
    """For work too short to pay for starting processes."""

    def capacity(self) -> int:
        return 1

    def submit(self, task: Callable, dataset: Dataset, *arguments: Any) -> Future:
        return in_background(task, dataset, *arguments)

    def result(self, future: Future) -> Any:
        return future.result()

    def close(self) -> None:
        pass


def _end_with_parent(lifeline: Any) -> None:
    """The pipe closes even when the parent is killed outright."""

    def watch() -> None:
        try:
            lifeline.recv()
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class Processes:
    """Each process has an executor to itself, so that its death costs no other task."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._lifeline, self._held_end = multiprocessing.Pipe(duplex=False)
        self._idle: list[Any] = []
        self._busy: dict[Future, Any] = {}

    def capacity(self) -> int:
        return self._count

    def submit(self, task: Callable, dataset: Dataset, *arguments: Any) -> Future:
        if not self._idle:
            self._idle.append(
                ProcessPoolExecutor(
                    1, initializer=_end_with_parent, initargs=(self._lifeline,), env=_ONE_THREAD
                )
            )
        executor = self._idle.pop()
        try:
            future = executor.submit(task, dataset, *arguments)
        except BrokenExecutor:  # it died while idle
            return self.submit(task, dataset, *arguments)
        self._busy[future] = executor
        return future

    def result(self, future: Future) -> Any:
        executor = self._busy.pop(future)
        if isinstance(future.exception(), BrokenExecutor):
            executor.shutdown(wait=False)
            raise WorkerDiedError
        self._idle.append(executor)
        return future.result()

    def close(self) -> None:
        for executor in [*self._idle, *self._busy.values()]:
            executor.shutdown(kill_workers=True)
        self._held_end.close()
        self._lifeline.close()
