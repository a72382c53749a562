"""Works through a run's missing cells, saving each task's results as they arrive."""

import heapq
import math
import time
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import joblib

from lego_core.errors import LegoError
from lego_core.experiments import control, estimate, own_estimators, tables
from lego_core.experiments.folder import Cell
from lego_core.experiments.forecast import Forecast
from lego_core.experiments.store import Run, Status
from lego_core.experiments.tasks import Failure, fit_cells, mine_fold
from lego_core.experiments.workers import OneThread, Processes, WorkerDiedError, Workers

_DIED = Failure("Its process died twice, most likely for lack of memory. Try fewer jobs or a linear learner.")
_CACHE_EVERY, _FORECAST_EVERY = 60, 1  # seconds


@dataclass(order=True)
class _Task:
    position: tuple[int, float]  # its fold's place in the run, then the longest first
    cells: list[Cell] = field(compare=False)  # those that it fits, or that wait for its mining
    mines: bool = field(default=False, compare=False)
    retried: bool = field(default=False, compare=False)
    started: float = field(default=0, compare=False)

    @property
    def kind(self) -> Hashable:
        """The same for tasks that differ only in their fold."""
        return self.cells[0].dataset, () if self.mines else tuple(cell.configuration for cell in self.cells)


class _Schedule:
    """The tasks that can start. A fold's S and L tasks join once it is mined."""

    def __init__(self, run: Run, missing: list[Cell]) -> None:
        self.run = run
        self.ready: list[_Task] = []
        self.settled = len(run.cells) - len(missing)
        self._place = {cell[:2]: place for place, cell in enumerate(run.cells)}
        self._estimates: dict[Hashable, float] = {}
        folds: dict[tuple, list[Cell]] = {}
        for cell in missing:
            folds.setdefault(cell[:2], []).append(cell)
        for fold, cells in folds.items():
            described = [cell for cell in cells if cell.configuration.attributes != "O"]
            if described and run.mined(*fold) is None:
                heapq.heappush(self.ready, _Task((self._place[fold], -math.inf), described, mines=True))
                cells = [cell for cell in cells if cell.configuration.attributes == "O"]
            self._add_fits(cells)
        self.tasks = [task for task in self.ready if task.mines] + self._fit_tasks(missing)
        self.seconds = sum(map(self._estimate, self.tasks))
        self.forecast = Forecast(self._estimates, Counter(task.kind for task in self.tasks))

    def _estimate(self, task: _Task) -> float:
        if task.kind not in self._estimates:
            spec, dataset = self.run.spec, self.run.dataset(task.cells[0].dataset)
            self._estimates[task.kind] = (
                estimate.search_seconds(spec, estimate.training_shape(spec, dataset))
                if task.mines
                else estimate.fold_seconds(spec, dataset, [cell.configuration for cell in task.cells])
            )
        return self._estimates[task.kind]

    def _fit_tasks(self, cells: list[Cell]) -> list[_Task]:
        """Cells that differ only in their method make one task, because they share kernels and models."""
        tasks: dict[tuple, _Task] = {}
        for cell in cells:
            key = (*cell[:2], cell.configuration._replace(method=""))
            tasks.setdefault(key, _Task((self._place[cell[:2]], 0), [])).cells.append(cell)
        # Long tasks start early, or one core would finish the run alone.
        return [replace(task, position=(task.position[0], -self._estimate(task))) for task in tasks.values()]

    def _add_fits(self, cells: list[Cell]) -> None:
        for task in self._fit_tasks(cells):
            heapq.heappush(self.ready, task)

    def start_next(self, workers: Workers, threads: int) -> tuple[Future, _Task]:
        task, run = heapq.heappop(self.ready), self.run
        name, fold, first = task.cells[0]
        common = (run.dataset(name), run.tested(name, fold), run.spec, threads)
        task.started = time.monotonic()
        if task.mines:
            return workers.submit(mine_fold, *common), task
        mined = run.mined(name, fold) if first.selector else None
        descriptions = mined.selected[first.selector] if mined else []
        configurations = [cell.configuration for cell in task.cells]
        return workers.submit(fit_cells, *common, configurations, descriptions), task

    def finish(self, task: _Task, result: Any) -> None:
        if not task.retried:
            self.forecast.finish(task.kind, time.monotonic() - task.started)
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
        self.forecast.finish(task.kind, time.monotonic() - task.started)
        for cells in [task.cells] if task.mines else [[cell] for cell in task.cells]:
            heapq.heappush(self.ready, _Task(task.position, cells, task.mines, retried=True))


def _start_workers(schedule: _Schedule, jobs: int | None, scheduler: str) -> tuple[Workers, int]:
    """The workers, and the threads that each task may use."""
    if jobs is None:
        jobs = joblib.cpu_count() if schedule.seconds > estimate.WORTH_PROCESSES else 1
    if jobs == 1 and not scheduler:
        return OneThread(), 1
    own_estimators.check_portable(schedule.run.spec.estimators)
    if scheduler:
        from lego_core.experiments.cluster import Cluster

        return Cluster(scheduler), 1
    return Processes(jobs), max(1, jobs // sum(not task.mines for task in schedule.tasks))


def execute(
    run: Run,
    jobs: int | None = None,
    scheduler: str = "",
    on_progress: Callable[[int], None] | None = None,
    *,
    estimators: Mapping[str, Any] | None = None,
) -> Status:
    """Run or resume an experiment, until every fit has finished or failed, or the run is cancelled.

    Parameters
    ----------
    run : Run
    jobs : int, optional
        The cores to use; by default all. The predictions do not depend on it.
    scheduler : str
        The address of a Dask scheduler to run on, such as ``"tcp://127.0.0.1:8786"``.
    on_progress : callable, optional
        Is told the number of fits that have finished or failed, several times a second.
    estimators : dict, optional
        Your own estimators by name, for a run that was opened from its folder. They must have the classes
        and settings that the run began with.

    Returns
    -------
    Status
        Its `state`, and the fits that are `done` and that `failed` out of the `total`.

    Examples
    --------
    >>> import tempfile
    >>> import lego_core as lego
    >>> from sklearn.naive_bayes import GaussianNB
    >>> spec = lego.ExperimentSpec(attributes=["O"], learners=[("Bayes", GaussianNB())], folds=2)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = lego.Run.create(folder, spec, [lego.load("cafe")])
    ...     lego.execute(lego.Run(folder), estimators={"Bayes": GaussianNB()})
    Status(state='finished', done=2, total=2, failed=0)
    """
    if estimators:
        spec = replace(run.spec, estimators=run.spec.estimators | dict(estimators))
        run.check_same(spec)
        run.spec = spec
    run.require_complete_folder()
    if jobs is not None and jobs < 1:
        raise LegoError(f"The number of jobs must be at least 1, not {jobs}.")
    with control.working(run.folder):
        if missing := run.missing_cells():
            run.spec.require_estimators({cell.configuration for cell in missing})
            schedule = _Schedule(run, missing)
            workers, threads = _start_workers(schedule, jobs, scheduler)
            try:
                with closing(workers):
                    run.prepare_to_work()
                    _work(schedule, workers, threads, on_progress or (lambda _: None))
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
    cached_at, announced_at = time.monotonic(), -math.inf
    while (schedule.ready or flying) and not control.is_cancelled(schedule.run.folder):
        capacity = workers.capacity()
        while schedule.ready and len(flying) < capacity:
            future, task = schedule.start_next(workers, threads)
            flying[future] = task
        if time.monotonic() - cached_at > _CACHE_EVERY:
            tables.by_cell(schedule.run)
            cached_at = time.monotonic()
        if (now := time.monotonic()) - announced_at > _FORECAST_EVERY:
            under_way = [(task.kind, now - task.started) for task in flying.values() if not task.retried]
            control.announce(schedule.run.folder, schedule.forecast.seconds_left(under_way, capacity))
            announced_at = now
        for future in wait(flying, timeout=0.2, return_when=FIRST_COMPLETED).done:
            task = flying.pop(future)
            try:
                schedule.finish(task, workers.result(future))
            except WorkerDiedError:
                schedule.recover(task)
        on_progress(schedule.settled)
