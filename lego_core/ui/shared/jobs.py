"""Work that goes on in a thread while the user clicks. Tabs that ask for the same work share it."""

import threading
import time
import uuid
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, wait
from contextlib import suppress
from typing import Any

import streamlit as st

from lego_core.concurrency.progress import Progress
from lego_core.concurrency.threads import in_background
from lego_core.ui.shared import address

type Work = Callable[[Progress], Any]
_WATCHING_SECONDS = 3  # a tab that has not looked for this long does not keep a cancelled job alive


class Job:
    def __init__(self, work: Work) -> None:
        self.share = 0.0
        self.stopped = False
        self.last_seen: dict[str, float] = {}
        self.outcome = in_background(work, self._report)

    def _report(self, share: float) -> None:
        if self.stopped:
            raise CancelledError
        self.share = share


_jobs: dict[Hashable, Job] = {}
_lock = threading.Lock()


def _tab() -> str:
    return st.session_state.setdefault("tab", uuid.uuid4().hex)


def _cancelled() -> set[Hashable]:
    return st.session_state.setdefault("cancelled_jobs", set())


def start(key: Hashable, work: Work) -> None:
    """Start `work(progress)`, unless it is under way already."""
    _cancelled().discard(key)
    with _lock:
        if key not in _jobs:
            _jobs[key] = Job(work)


def exists(key: Hashable) -> bool:
    return key in _jobs and not was_cancelled(key)


def was_cancelled(key: Hashable) -> bool:
    return key in _cancelled()


def release(key: Hashable) -> None:
    """Stop the job, unless another tab is watching it."""
    with _lock, suppress(KeyError):
        job = _jobs[key]
        job.last_seen.pop(_tab(), None)
        if time.monotonic() - max(job.last_seen.values(), default=-_WATCHING_SECONDS) >= _WATCHING_SECONDS:
            _jobs.pop(key).stopped = True


def stop_all() -> None:
    for job in list(_jobs.values()):
        job.stopped = True


def follow(key: Hashable, text: str, patience: float = 0.0) -> bool:
    """True if the job has ended, or does within `patience` seconds. Until then, show progress and Cancel."""
    job = _jobs.get(key)
    if job is None:
        return True
    if wait([job.outcome], patience).done:
        _jobs.pop(key, None)
        with suppress(CancelledError):
            job.outcome.result()  # raises what the work raised
        return True
    _progress(key, job, text)
    return False


@st.fragment(run_every=0.5)
def _progress(key: Hashable, job: Job, text: str) -> None:
    job.last_seen[_tab()] = time.monotonic()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(job.share, 1.0), text)
        cancel = st.button("Cancel", key=f"cancel-{key}")
    if cancel:
        _cancelled().add(key)
        release(key)
    if cancel or job.outcome.done():
        address.write_url()
        st.rerun()
