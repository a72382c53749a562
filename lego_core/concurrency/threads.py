"""Work on other threads."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from numbers import Integral
from typing import Any

from joblib import effective_n_jobs

from lego_core.errors import LegoError

type Map = Callable[..., Iterable[Any]]  # `map`, or a pool's


def thread_count(n_jobs: Any) -> int:
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise LegoError(f"n_jobs must be a number of threads, or -1 for all cores, not {n_jobs!r}.")
    return effective_n_jobs(n_jobs)


def in_background(work: Callable[..., Any], *arguments: Any) -> Future:
    """Not on an executor's thread, which Python would wait for when it exits."""
    future: Future = Future()

    def run() -> None:
        try:
            future.set_result(work(*arguments))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
