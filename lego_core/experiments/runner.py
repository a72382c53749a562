"""Works through a run's missing cells, saving each task's results as they arrive."""

import heapq
import math
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import joblib

from lego_core.errors import LegoError
from lego_core.experiments import control, tables
from lego_core.experiments.estimate import WORTH_PROCESSES, method_seconds, training_shape, work_seconds
from lego_core.experiments.store import Cell, Run, Status
from lego_core.experiments.tasks import Failure, fit_cells, mine_fold
from lego_core.experiments.workers import OneThread, Processes, WorkerDiedError, Workers

_DIED = Failure("Its process died twice, most likely for lack of memory. Try fewer jobs or a linear learner.")
_CACHE_EVERY = 60


@dataclass(order=True)
class _Task:
    position: tuple[int, float]  # its fold's place in the run, then the longest first
    cells: list[Cell] = field(compare=False)  # those that it fits, or that wait for its mining
    mines: bool = field(default=False, compare=False)
    retried: bool = field(default=False, compare=False)


class _Schedule:
    """The tasks that can start. A fold's S and L tasks join once it is mined."""

    def __init__(self, run: Run, missing: list[Cell]) -> None:
        self.run = run
        self.ready: list[_Task] = []
        self.settled = len(run.cells) - len(missing)
        self._place = {cell[:2]: place for place, cell in enumerate(run.cells)}
        folds: dict[tuple, list[Cell]] = {}
        for cell in missing:
            folds.setdefault(cell[:2], []).append(cell)
        for fold, cells in folds.items():
            described = [cell for cell in cells if cell.configuration.attributes != "O"]
            if described and run.mined(*fold) is None:
                heapq.heappush(self.ready, _Task((self._place[fold], -math.inf), described, mines=True))
                cells = [cell for cell in cells if cell.configuration.attributes == "O"]
            self._add_fits(cells)

    def _add_fits(self, cells: list[Cell]) -> None:
        """Long tasks start early, or one core would finish the run alone."""
        for group in _sharing(cells):
            shape = training_shape(self.run.spec, self.run.dataset(group[0].dataset))
            seconds = sum(method_seconds(*cell.configuration[2:], shape) for cell in group)
            heapq.heappush(self.ready, _Task((self._place[group[0][:2]], -seconds), group))

    def start_next(self, workers: Workers, threads: int) -> tuple[Future, _Task]:
        task, run = heapq.heappop(self.ready), self.run
        name, fold, first = task.cells[0]
        common = (run.dataset(name), run.folds(name) == fold, run.spec, threads)
        if task.mines:
            return workers.submit(mine_fold, *common), task
        mined = run.mined(name, fold) if first.selector else None
        descriptions = mined["selected"][first.selector] if mined else []
        configurations = [cell.configuration for cell in task.cells]
        return workers.submit(fit_cells, *common, configurations, descriptions), task

    def finish(self, task: _Task, result: Any) -> None:
        if task.mines and not isinstance(result, Failure):
            self.run.save_mined(task.cells[0].dataset, task.cells[0].fold, result)
            self._add_fits(task.cells)
            return
        outcomes = [result] * len(task.cells) if isinstance(result, Failure) else result
        for cell, outcome in zip(task.cells, outcomes, strict=True):
            self.run.save(cell, outcome)
            self.settled += 1

    def recover(self, task: _Task) -> None:
        """After a worker's death, try each cell alone, so that only the one at fault fails."""
        if task.retried:
            self.finish(task, _DIED)
            return
        for cells in [task.cells] if task.mines else [[cell] for cell in task.cells]:
            heapq.heappush(self.ready, _Task(task.position, cells, task.mines, retried=True))


def _sharing(cells: list[Cell]) -> list[list[Cell]]:
    """Cells that differ only in their method make one task, because they share kernels and models."""
    groups: dict[tuple, list[Cell]] = {}
    for cell in cells:
        groups.setdefault((*cell[:2], cell.configuration._replace(method="")), []).append(cell)
    return list(groups.values())


def _start_workers(run: Run, missing: list[Cell], jobs: int | None, scheduler: str) -> tuple[Workers, int]:
    """The workers, and the threads that each task may use."""
    if scheduler:
        from lego_core.experiments.cluster import Cluster

        return Cluster(scheduler), 1
    if jobs is None:
        whole = sum(work_seconds(run.spec, run.dataset(name)) for name in run.datasets)
        jobs = joblib.cpu_count() if whole * len(missing) / len(run.cells) > WORTH_PROCESSES else 1
    if jobs == 1:
        return OneThread(), 1
    return Processes(jobs), max(1, jobs // len(_sharing(missing)))


def execute(
    run: Run, jobs: int | None = None, scheduler: str = "", on_progress: Callable[[int], None] | None = None
) -> Status:
    """Run or resume until every cell is settled or the run is cancelled.

    `jobs` is the number of cores, by default all; `on_progress` gets the number of settled cells.
    """
    run.require_complete_folder()
    if jobs is not None and jobs < 1:
        raise LegoError(f"The number of jobs must be at least 1, not {jobs}.")
    with control.holding(run.folder):
        control.begin(run.folder)
        finished = set(run.finished_cells())
        if missing := [cell for cell in run.cells if cell not in finished]:
            workers, threads = _start_workers(run, missing, jobs, scheduler)
            try:
                with closing(workers):
                    run.prepare_to_work()
                    _work(_Schedule(run, missing), workers, threads, on_progress or (lambda _: None))
            except OSError as error:
                raise LegoError(
                    f"The run in {run.folder} stopped: {error.strerror or error}. "
                    "Every finished fit is safe. Put this right, then resume."
                ) from error
        if not control.is_cancelled(run.folder):
            tables.by_cell(run)
    return run.status()


def _work(schedule: _Schedule, workers: Workers, threads: int, on_progress: Callable[[int], None]) -> None:
    flying: dict[Future, _Task] = {}
    cached_at = time.monotonic()
    while (schedule.ready or flying) and not control.is_cancelled(schedule.run.folder):
        capacity = workers.capacity()
        while schedule.ready and len(flying) < capacity:
            future, task = schedule.start_next(workers, threads)
            flying[future] = task
        if time.monotonic() - cached_at > _CACHE_EVERY:
            tables.by_cell(schedule.run)
            cached_at = time.monotonic()
        for future in wait(flying, timeout=0.2, return_when=FIRST_COMPLETED).done:
            task = flying.pop(future)
            try:
                schedule.finish(task, workers.result(future))
            except WorkerDiedError:
                schedule.recover(task)
        on_progress(schedule.settled)
