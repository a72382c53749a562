"""Holding BLAS to one thread while our own threads do the work."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import scipy.linalg  # noqa: F401 (loads SciPy's own BLAS, so that the controller sees it)
from threadpoolctl import ThreadpoolController

_lock, _limit, _holders = threading.Lock(), ExitStack(), 0
_controller = cache(ThreadpoolController)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is process-wide, so the first to enter sets it and the last to leave lifts it."""
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()
