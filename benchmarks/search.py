"""The default search with its noise test: beside release 0.1's, and on ten times the data. Needs git.

python -m benchmarks.search [--quick]
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import lego_core as lego
from benchmarks.mining import median_seconds
from tests.worlds import world

ROOT, RELEASE = Path(__file__).resolve().parents[1], "a801170"
# Either release runs this at its own defaults, warm, in a process of its own.
_TIMED = """
import resource, statistics, sys, time, lego_core as lego
small = lego.load("cafe")
lego.mine(small.X, small.Y, permutations=2)
data, times = lego.load(sys.argv[1]), []
while sum(times) < 3:
    start = time.perf_counter()
    lego.mine(data.X, data.Y, permutations=99)[0].p_value
    times.append(time.perf_counter() - start)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(statistics.median(times), peak)
"""


def timed(folder: Path | str, name: str) -> list[float]:
    environment = os.environ | {"PYTHONPATH": str(folder)}
    printed = subprocess.check_output([sys.executable, "-c", _TIMED, name], cwd=folder, env=environment)
    return list(map(float, printed.split()))


def beside_the_release(names: tuple[str, ...]) -> None:
    print("| Dataset | 0.1, 99 shuffles | Now, 99 draws | Ratio | Peak |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as released:
        archive = subprocess.check_output(["git", "archive", RELEASE, "lego_core"], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(released, filter="data")
        for name in names:
            (then, _), (now, peak) = timed(released, name), timed(ROOT, name)
            print(f"| {name} | {then:.2f} s | {now:.2f} s | {then / now:.1f}× | {peak:.0f} MB |", flush=True)


def growth(rows: int) -> None:
    """A planted change keeps the noise test from stopping early, so every size makes all of its draws."""
    print("\n| Rows × attributes, 8 labels | Time | Ratio to the row above |\n|---|--:|--:|")
    for sizes in ([(rows, 20), (10 * rows, 20), (100 * rows, 20)], [(rows, 20), (rows, 200), (rows, 2000)]):
        before = np.nan
        for count, width in sizes:
            X, Y, *_ = world(0, "smooth", "reverses", rows=count)
            X = X.join(pd.DataFrame(np.random.default_rng(0).random((count, width - 20))).add_prefix("n"))
            seconds = median_seconds(partial(lego.mine, X, Y), 0, 1 if count * width > 10**6 else 3)
            ratio = "" if np.isnan(before) else f"{seconds / before:.1f}×"
            print(f"| {count:,} × {width:,} | {seconds:.2f} s | {ratio} |", flush=True)
            before = seconds


if __name__ == "__main__":
    quick = "--quick" in sys.argv
    beside_the_release(("emotions",) if quick else ("emotions", "scene", "yeast", "enron"))
    lego.mine(lego.load("cafe"))
    growth(200 if quick else 2000)
