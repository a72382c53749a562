"""A run small enough to repeat many times, and ways to watch one."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from lego_core import Dataset, MiningSettings
from lego_core.experiments.spec import ExperimentSpec
from tests.planted import planted_table

ROOT = Path(__file__).resolve().parents[2]
SPEC = ExperimentSpec(
    MiningSettings(width=2, bins=3), methods=("br", "clr", "mlknn"), learners=("tree", "svm-rbf"), folds=4
)


def small_dataset(seed=0, name="planted"):
    X, Y, _ = planted_table(seed, rows=120, labels=4, change="vanished", decoy=True)
    kind = np.resize(["rock", "sand", "mud"], 120)
    X = X.iloc[:, :5].assign(kind=kind).astype({"kind": "category"})
    return Dataset(name, X, Y.astype("int8"), test_rows=np.arange(120) >= 90)


def answers(run):
    """Every stored prediction, to the last bit."""
    stored = {cell: run.predictions(cell) for cell in run.finished_cells()}
    return {
        cell: [arrays[name].tobytes() for name in ("predicted", "scores", "queries")]
        for cell, arrays in stored.items()
    }


def start(*arguments, **options):
    command = [sys.executable, "-m", "lego_core", "run", *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
