"""Shared kernels beside plain scikit-learn, and two-stage voting beside asking every pair.

    python -m benchmarks.classifiers [--quick]

Each dataset's own training and test parts; both sides get the same cores, grid and inner folds.
Exits with 1 if a target is missed. `--quick` runs on a few rows, where the targets do not apply.
"""

import sys
import time
from functools import partial

import lego_core as lego
from benchmarks.plain import plain_predict
from lego_core.classifiers import METHODS, make_method

SPEED_TARGETS = {("br", "svm-rbf-tuned"): 4, ("clr", "svm-rbf"): 3, ("br", "svm-linear-tuned"): None}
LEAST_AGREEMENT = 0.999  # the solvers stop within a tolerance, so a row on the boundary may differ
MOST_PAIRS_ASKED = 0.3


def fastest(work, runs):
    """The shortest wall time, and the result."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def own_split(name, quick):
    data = lego.load(name)
    every = slice(None, None, 12 if quick else 1)
    return [table[part][every] for part in (~data.test_rows, data.test_rows) for table in (data.X, data.Y)]


def fit_and_predict(method, learner, X, Y, X_test):
    return make_method(method, learner).fit(X, Y).predict(X_test)


def beside_plain(quick):
    print("| Dataset | Method | Learner | Plain | LeGo | Ratio | Target | Same cells |")
    print("|---|---|---|--:|--:|--:|--:|--:|")
    for name in ("scene", "yeast"):
        tables, runs = own_split(name, quick)[:3], 1 if quick else 3
        for (method, learner), target in SPEED_TARGETS.items():
            plain, expected = fastest(partial(plain_predict, method, learner, *tables, n_jobs=-1), runs)
            ours, predicted = fastest(partial(fit_and_predict, method, learner, *tables), runs)
            same = (predicted == expected).mean()
            print(
                f"| {name} | {METHODS[method].short} | `{learner}` | {plain:.2f} s | {ours:.2f} s "
                f"| {plain / ours:.1f}× | {f'{target}×' if target else ''} | {same:.2%} |",
                flush=True,
            )
            if same < LEAST_AGREEMENT:
                yield f"{name}, {method}, {learner}: only {same:.2%} of the cells agree"
            if target and not quick and plain / ours < target:
                yield f"{name}, {method}, {learner}: {plain / ours:.1f}× is less than {target}×"


def pairs_asked(quick):
    X, Y, X_test, Y_test = own_split("yeast", quick)
    print("\n| Yeast, `svm-rbf` | Pairs asked per row | Of CLR's | Predict | Hamming loss |")
    print("|---|--:|--:|--:|--:|")
    pairs, seconds = {}, {}
    for method in (name for name, info in METHODS.items() if info.pairwise):
        model = make_method(method, "svm-rbf").fit(X, Y)
        seconds[method], prediction = fastest(partial(model.classify, X_test), 1 if quick else 7)
        pairs[method] = prediction.queries.mean() - Y.shape[1]
        print(
            f"| {METHODS[method].short} | {pairs[method]:.1f} | {pairs[method] / pairs['clr']:.0%} "
            f"| {seconds[method] * 1000:.0f} ms | {(prediction.labels != Y_test.to_numpy()).mean():.4f} |"
        )
    if not quick and pairs["tsvm"] > MOST_PAIRS_ASKED * pairs["clr"]:
        yield f"TSVM asks more than {MOST_PAIRS_ASKED:.0%} of CLR's pairs"
    if not quick and seconds["tsvm"] >= seconds["clr"]:
        yield "TSVM predicts no faster than CLR"


if __name__ == "__main__":
    quick = "--quick" in sys.argv
    missed = [*beside_plain(quick), *pairs_asked(quick)]
    sys.exit("\n".join(f"Missed: {miss}" for miss in missed) or None)
