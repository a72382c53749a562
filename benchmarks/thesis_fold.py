"""One fold of the thesis preset, as a real run, beside a plain scikit-learn loop on the same cores.

The run's time includes starting its processes, mining, and saving. The loop is handed the descriptions free.
"""

import argparse
import tempfile
import time
from dataclasses import replace

import joblib
import numpy as np

import lego_core as lego
from benchmarks.plain import plain_predict
from lego_core.estimators import attribute_set
from lego_core.evaluation.folds import make_folds
from lego_core.experiments.runner import execute
from lego_core.experiments.spec import PRESETS
from lego_core.experiments.store import Run
from lego_core.mining.search import compile_kernels


def time_one_fold(dataset, spec, cores):
    """Seconds for the run, seconds for the loop, and the share of label decisions on which they agree."""
    _, test = make_folds(dataset.Y, spec.split, spec.folds, spec.seed)[0]
    tested = np.isin(np.arange(len(dataset.Y)), test)
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        run = Run.create(folder, replace(spec, split="given"), [replace(dataset, test_rows=tested)])
        status = execute(run, cores)
        ours = time.perf_counter() - start
        if status.done < status.total:
            raise SystemExit(run.failures().to_string())

        descriptions = run.descriptions(dataset.name, 1)
        plain, agreements = 0.0, []
        for cell in run.cells:
            attributes, selector, method, learner = cell.configuration
            X = attribute_set(dataset.X, descriptions.get(selector, []), attributes)
            start = time.perf_counter()
            labels = plain_predict(
                method, learner, X[~tested], dataset.Y[~tested], X[tested], cores, spec.seed
            )
            plain += time.perf_counter() - start
            agreements.append((labels == run.predictions(cell)["predicted"]).mean())
    return ours, plain, float(np.mean(agreements))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="*", default=["emotions", "scene", "yeast"])
    parser.add_argument("--cores", type=int, default=joblib.cpu_count())
    parser.add_argument("--quick", action="store_true", help="Emotions, with the untuned learners")
    options = parser.parse_args()
    spec = PRESETS["thesis"]
    if options.quick:
        options.datasets, spec = ["emotions"], replace(spec, learners=("svm-linear", "svm-rbf-libsvm"))
    compile_kernels()

    def show(name, ours, plain, agreement):
        print(
            f"| {name} | {ours:.1f} s | {plain:.1f} s | {plain / ours:.1f}× | {agreement:.2%} |", flush=True
        )

    print(f"{len(spec.configurations)} fits for each dataset, on {options.cores} cores\n")
    print(
        "| Dataset | lego run | Plain loop | Speed-up | Same label decisions |\n|---|---|---|---|---|",
        flush=True,
    )
    rows = []
    for name in options.datasets:
        dataset = lego.load(name)
        rows.append(time_one_fold(dataset, spec, options.cores))
        show(dataset.name, *rows[-1])
    ours, plain, agreements = np.array(rows).T
    show("All", ours.sum(), plain.sum(), agreements.mean())


if __name__ == "__main__":
    main()
