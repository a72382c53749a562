"""Real processes, really killed."""

import signal
import sys
from dataclasses import replace
from functools import partial

import psutil
import pytest

from lego_core import LegoError
from lego_core.experiments import control
from lego_core.experiments.runner import execute
from lego_core.experiments.store import Run
from tests.experiments.small import SPEC, answers, small_dataset, start, wait_until


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_killed_workers_and_a_killed_run_lose_only_the_tasks_in_flight(fresh, unbroken):
    process = start("--out", fresh.folder, "--jobs", 2)
    try:
        wait_until(lambda: len(fresh.finished_cells()) >= 4)
        main = psutil.Process(process.pid)
        for worker in sorted(main.children(), key=lambda child: child.memory_info().rss)[-2:]:
            worker.kill()
        enough = len(fresh.finished_cells()) + 8
        wait_until(lambda: len(fresh.finished_cells()) >= enough)
        main.suspend()  # so that it cannot finish during the next checks
        assert fresh.status().state == "running"
        with pytest.raises(LegoError, match="Another process"):
            execute(fresh, jobs=1)
        children = main.children(recursive=True)
    finally:
        process.kill()
        process.wait()
    wait_until(lambda: all(map(is_gone, children)))
    process.communicate()
    status = fresh.status()
    assert (status.state, status.failed) == ("stopped", 0)
    saved = {cell: fresh.stamp(cell) for cell in fresh.finished_cells()}
    assert execute(fresh, jobs=1).state == "finished"
    assert saved == {cell: fresh.stamp(cell) for cell in saved}
    assert answers(fresh) == answers(unbroken)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on the size of files")
def test_a_write_that_the_system_cuts_short_leaves_no_half_file(fresh, unbroken):
    import resource

    execute(fresh, jobs=1, on_progress=lambda done: done and control.cancel(fresh.folder))
    done, limits = fresh.status().done, resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        with pytest.raises(LegoError, match="Every finished fit is safe"):
            execute(fresh, jobs=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert fresh.status().done == done and not list(fresh.folder.rglob("*.partial"))
    execute(fresh, jobs=1)
    assert answers(fresh) == answers(unbroken)


def test_two_launches_start_one_process_and_an_early_cancel_is_heard(fresh):
    before = set(psutil.Process().children())
    control.launch(fresh.folder)
    control.launch(fresh.folder)
    assert len(set(psutil.Process().children()) - before) == 1
    assert fresh.status().state == "running"
    control.cancel(fresh.folder)
    wait_until(lambda: fresh.status().state != "running")
    assert (fresh.status().state, fresh.status().done) == ("stopped", 0)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends Ctrl+C to a whole console")
def test_a_piped_run_shows_its_progress_and_ctrl_c_stops_it_and_its_workers(tmp_path):
    run = Run.create(tmp_path, replace(SPEC, folds=100, repeats=9), [small_dataset()])
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # which a background job would not be
    process = start("--out", tmp_path, "--jobs", 2, preexec_fn=heeding, encoding="utf-8")
    try:
        assert "of 13,500 fits" in next(line for line in process.stdout if "to go" in line)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert "To resume: lego run --out" in process.communicate(timeout=120)[0]
    finally:
        process.kill()
    wait_until(lambda: all(map(is_gone, children)))
    assert (process.returncode, run.status().state) == (1, "stopped")
