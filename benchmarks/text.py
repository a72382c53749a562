"""Time and peak memory of loading, mining and fitting short texts, each in a process of its own.

python benchmarks/text.py [--rows 50000] [--quick]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

LIMIT_MB = 2000


def write_posts(path, rows):
    """Twenty words each, from 20,000 with Zipf's frequencies. The labels depend on words and each other."""
    random = np.random.default_rng(0)
    shares = 1 / np.arange(1, 20_001)
    words = random.choice(len(shares), (rows, 20), p=shares / shares.sum())
    labels = {}
    for label in range(6):
        odds = 2.5 * (words == 10 + label).any(axis=1) - 1.5
        if label:
            odds += np.where((words == 20).any(axis=1), -1.5, 1) * labels[f"topic {label}"]
        labels[f"topic {label + 1}"] = (random.logistic(size=rows) < odds).astype(int)
    body = [" ".join(f"w{word}" for word in row) for row in words]
    pd.DataFrame({"body": body, **labels}).to_csv(path, index=False)


def measure(*arguments):
    start = time.perf_counter()
    command = [sys.executable, "-m", "lego_core", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    verdict = "FAILED" if status else "over the limit" if megabytes > LIMIT_MB else "ok"
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{arguments[0]:8}{seconds:8.1f} s {cpu:8.1f} s CPU {megabytes:8,.0f} MB  {verdict}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--quick", action="store_const", const=2_000, dest="rows")
    with tempfile.TemporaryDirectory() as folder:
        posts, model = Path(folder, "posts.csv"), Path(folder, "posts.model")
        write_posts(posts, parser.parse_args().rows)
        measure("info", posts)
        measure("mine", posts)
        measure("fit", posts, "--out", model)
        measure("predict", model, posts)
