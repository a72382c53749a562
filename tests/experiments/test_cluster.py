"""A real scheduler and workers on loopback."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest
from sklearn.neighbors import KNeighborsClassifier

from lego_core import LegoError
from lego_core.experiments import cluster
from lego_core.experiments.manifest import library_versions
from lego_core.experiments.runner import execute
from lego_core.experiments.store import Run
from tests.browser.driver import free_port
from tests.experiments.small import ROOT, answers, small_dataset


@pytest.fixture
def dask(tmp_path):
    """Start `dask …` in an empty folder of its own."""
    processes = []

    def start(*arguments):
        folder = tmp_path / f"dask-{len(processes)}"
        folder.mkdir()
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        variables = {
            "PYTHONPATH": str(ROOT),
            "LEGO_HOME": str(folder),
            "DASK_TEMPORARY_DIRECTORY": str(folder),
        }
        command = [sys.executable, "-m", "dask", *arguments, *local]
        processes.append(subprocess.Popen(command, cwd=folder, env=os.environ | variables))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_a_cluster_gives_the_same_predictions_though_a_worker_and_then_the_scheduler_is_killed(
    dask, fresh, unbroken, monkeypatch, tmp_path
):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 120)
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    scheduler = dask("scheduler", "--port", str(port))
    workers = [dask("worker", address, "--no-nanny", "--nthreads", threads) for threads in "12"]

    def kill_a_worker(done):
        if done >= 15:
            workers[0].kill()

    status = execute(fresh, scheduler=address, on_progress=kill_a_worker)
    assert workers[0].wait(10) != 0
    assert (status.state, status.failed) == ("finished", 0)
    assert answers(fresh) == answers(unbroken)

    own = replace(fresh.spec, attributes="L", methods=[("mine", KNeighborsClassifier())], folds=2)
    there, here = (Run.create(tmp_path / name, own, [small_dataset()]) for name in ("there", "here"))
    assert execute(there, scheduler=address).done == execute(here, jobs=1).done == 2
    assert answers(there) == answers(here)

    for path in fresh.folder.glob("dataset-1/fold-0[234]/*.npz"):
        path.unlink()
    with monkeypatch.context() as patch, pytest.raises(LegoError, match="A Dask worker has numpy"):
        patch.setattr(cluster, "library_versions", lambda: library_versions() | {"numpy": "1.0"})
        execute(fresh, scheduler=address)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 5)  # also how long Dask tries to reconnect
    with pytest.raises(LegoError, match="no longer answers"):
        execute(fresh, scheduler=address, on_progress=lambda _: scheduler.kill())
    assert (fresh.status().state, fresh.status().failed) == ("stopped", 0)


def test_a_scheduler_that_is_not_there_is_named(fresh, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    for address in (f"tcp://127.0.0.1:{free_port()}", "pigeon://127.0.0.1:1"):
        with pytest.raises(LegoError, match="No Dask scheduler answers"):
            execute(fresh, scheduler=address)
