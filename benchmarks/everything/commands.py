"""Whole commands, from the start of Python to its end, with the peak memory of all their processes."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil


def timed(*arguments):
    start, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "lego_core", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    watched = psutil.Process(process.pid)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess, subprocess.TimeoutExpired):
            peak = max(peak, sum(each.memory_info().rss for each in [watched, *watched.children(True)]))
            process.wait(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return f"{time.perf_counter() - start:.2f} s, {peak / 1e6:,.0f} MB"


def measure(files, scratch):
    columns = {}
    for name, path in files.items():
        run, model, analysis = (path.with_suffix(suffix) for suffix in (".run", ".model", ".lego"))
        commands = {
            "`--help`": ["--help"],
            "`info`": ["info", path],
            "`mine`, no noise test": ["mine", path, "--permutations", 0, "--out", scratch / "mined.csv"],
            "`run`, 2 folds, linear SVM": [
                "run",
                path,
                "--learners",
                "svm-linear",
                "--folds",
                2,
                "--out",
                run,
            ],
            "`results`": ["results", run],
            "`fit`": ["fit", path, "--out", model],
            "`predict`": ["predict", model, path, "--out", scratch / "predicted.csv"],
            "`report`, no noise test": ["report", run, "--permutations", 0, "--out", scratch / "report.html"],
            "`export`": ["export", run, "--out", analysis],
            "`import`": ["import", analysis],
        }
        columns[name] = {title: timed(*arguments) for title, arguments in commands.items()}
    yield "Command", columns
