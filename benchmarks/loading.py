"""Loading speed beside pandas and liac-arff, and the memory that sparse data takes."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import arff
import numpy as np
import pandas as pd
import psutil

import lego_core as lego
from lego_core.data.inference.numbers import parse_number
from lego_core.data.layout.headers import sort_of
from lego_core.data.writers import to_arff

PEERS = {
    ".csv": ("pandas.read_csv", pd.read_csv, 1.5),
    ".arff": ("liac-arff", lambda path: arff.loads(path.read_text(encoding="utf-8")), 0.5),
}
PUBLISHED = {
    "emotions": "emotions.arff",
    "scene": "scene-train.arff",
    "yeast": "yeast.arff",
    "cal500": "cal500.arff",
}
SPARSE_JOB = """
import sys, lego_core as lego
data = lego.load(sys.argv[1])
lego.LegoClassifier(learner=sys.argv[2]).fit(data.X, data.Y).predict(data.X)
"""


def tables(scale: float) -> dict[str, tuple[pd.DataFrame, pd.DataFrame]]:
    random = np.random.default_rng(0)

    def labels(rows: int, count: int) -> pd.DataFrame:
        return pd.DataFrame(random.random((rows, count)) < 0.2, dtype=np.int8).add_prefix("label")

    numeric, mixed, binary = (int(rows * scale) for rows in (50_000, 200_000, 30_000))
    survey = {
        "id": np.arange(mixed),
        **{f"choice{n}": random.choice(["north", "south", "east", "west"], mixed) for n in range(4)},
        **{f"count{n}": random.integers(0, 90, mixed) for n in range(4)},
        **{f"amount{n}": (random.random(mixed) * 5000).round(2) for n in range(4)},
    }
    words = pd.DataFrame(random.random((binary, 500)) < 0.04, dtype=np.int8).add_prefix("word")
    return {
        "numbers": (
            pd.DataFrame(random.normal(size=(numeric, 100)).round(6)).add_prefix("x"),
            labels(numeric, 10),
        ),
        "survey": (pd.DataFrame(survey), labels(mixed, 6)),
        "binary": (words, labels(binary, 22)),
    }


def best_of(job: Callable[[], object], repeats: int, clock: Callable[[], float]) -> float:
    times = []
    for _ in range(repeats):
        # A user reads a file once, so no repeat may profit from the cells that the last one saw.
        parse_number.cache_clear()
        sort_of.cache_clear()
        start = clock()
        job()
        times.append(clock() - start)
    return min(times)


def write_sparse(path: Path, X: pd.DataFrame, Y: pd.DataFrame) -> None:
    # The first labels follow the first words, so that there is something to find and to learn.
    Y = Y | X.to_numpy()[:, : Y.shape[1]]
    header = [
        f"@relation 'sparse: -C -{Y.shape[1]}'",
        *(f"@attribute {name} {{0,1}}" for name in [*X, *Y]),
        "@data",
    ]
    rows = ("{" + ",".join(f"{at} 1" for at in np.flatnonzero(row)) + "}" for row in np.hstack([X, Y]))
    path.write_text("\n".join([*header, *rows]), encoding="utf-8")


def peak_megabytes(*arguments: str) -> float:
    job, peak = psutil.Popen([sys.executable, "-c", SPARSE_JOB, *arguments]), 0
    while job.poll() is None:
        peak = max(peak, job.memory_info().rss)
        time.sleep(0.01)
    if job.returncode:
        raise subprocess.CalledProcessError(job.returncode, "the sparse job")
    return peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tenth of the rows")
    parser.add_argument("--cpu", action="store_true", help="CPU time of all threads instead of wall time")
    parser.add_argument("--learners", nargs="*", default=["svm-linear"], help="for the sparse job")
    options = parser.parse_args()
    timed = partial(best_of, repeats=3, clock=time.process_time if options.cpu else time.perf_counter)
    made = tables(0.1 if options.quick else 1)
    print(
        "| File | Rows | Attributes + labels | `lego_core.load` | Peer | Its time | Ours ÷ peer's | Target |"
    )
    print("|---|--:|--:|--:|---|--:|--:|--:|")

    def compare(path: Path, labels: list[str] | None = None) -> None:
        peer, read, target = PEERS[path.suffix]
        ours, theirs = timed(partial(lego.load, path, labels)), timed(partial(read, path))
        size = lego.load(path, labels).summary
        print(
            f"| {path.name} | {size['rows']:,} | {size['attributes']:,} + {size['labels']} | {ours:.3f} s "
            f"| {peer} | {theirs:.3f} s | {ours / theirs:.2f} | ≤ {target} |"
        )

    with tempfile.TemporaryDirectory() as folder:
        for name, file in PUBLISHED.items():
            if (published := Path(os.environ.get("LEGO_DATA_DIR", ""), name, file)).is_file():
                compare(published)
                data = lego.load(name)
                data.X.join(data.Y).to_csv(csv := Path(folder, f"{name}.csv"), index=False)
                compare(csv, list(data.Y))
        for name, (X, Y) in made.items():
            X.join(Y).to_csv(csv := Path(folder, f"{name}.csv"), index=False)
            compare(csv, list(Y))
            (dense := Path(folder, f"{name}.arff")).write_text(to_arff(X, Y, name), encoding="utf-8")
            compare(dense)
        X, Y = made["binary"]
        write_sparse(sparse := Path(folder, "sparse.arff"), X, Y)
        print(f"\n| Sparse ARFF, {len(X):,} × 500 with 22 labels | Peak memory | Target |\n|---|--:|--:|")
        for learner in options.learners:
            print(
                f"| Load, mine, fit and predict ({learner}) | {peak_megabytes(str(sparse), learner):,.0f} "
                "MB | < 2,000 MB |"
            )


if __name__ == "__main__":
    main()
