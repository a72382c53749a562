"""Warm calls: the time of each, and for those that must scale, the peak of the memory that they allocate."""

import time
import tracemalloc
from dataclasses import replace
from functools import partial

import lego_core as lego
from lego_core.evaluation.folds import make_folds
from lego_core.evaluation.measures import evaluate
from lego_core.mining.search import compile_kernels, noise_test
from lego_core.networks.probabilities import what_if
from lego_core.selection import select

SCALING = ("load", "mine", "select")


def seconds(work):
    """The best of up to five runs, as many as start within two seconds."""
    times = []
    while len(times) < 5 and sum(times) < 2:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def features(path):
    data = lego.load(path)
    X, Y = data.X, data.Y
    result = lego.mine(X, Y, permutations=0)
    labels, covers = list(Y.columns), partial(result.covers, X)
    yield "load", partial(lego.load, path)
    yield "mine, without the noise test", partial(lego.mine, X, Y, permutations=0)
    yield "mine with `weed`", partial(lego.mine, X, Y, quality="weed")
    yield "the noise test", partial(noise_test, result)
    yield "a subgroup's links", lambda: replace(result[0]).links
    yield "the table of all descriptions", result.to_frame
    for selector in ("chi2-br", "diverse"):
        picking = partial(select, [selector], covers, len(result), Y.to_numpy(), X.shape[1])
        yield f"select `{selector}`, and encode", lambda picking=picking: covers(*picking().values())
    yield "fold near-duplicates", lambda: type(result).leaders.func(result)
    yield "rescore a rule", lambda: result.evaluate(result.descriptions[0]).network
    yield "link stability", partial(lego.link_stability, result[0])
    yield "what if", partial(what_if, result.global_network, {labels[0]: 1}, labels[1:14])
    yield "stratify 10 folds", partial(make_folds, Y)
    classifier = lego.LegoClassifier()
    yield "fit the default classifier", partial(classifier.fit, X, Y)
    yield "predict", partial(classifier.classify, X)
    prediction = classifier.classify(X)
    yield "all measures", partial(evaluate, Y.to_numpy(), prediction.labels, prediction.scores)


def measure(files, _scratch):
    compile_kernels()
    times, memory = {name: {} for name in files}, {name: {} for name in files}
    for name, path in files.items():
        for feature, work in features(path):
            times[name][feature] = seconds(work)
            if feature.startswith(SCALING):
                memory[name][feature] = megabytes(work)

    def worded(figures, form):
        return {
            name: {
                feature: form.format(value)
                + (
                    f" ({value / figures['Yeast'][feature]:.1f}×)"
                    if name.startswith("10×") and feature.startswith(SCALING)
                    else ""
                )
                for feature, value in column.items()
            }
            for name, column in figures.items()
        }

    yield "Library, seconds", worded(times, "{:.3f}")
    yield "Library, MB", worded(memory, "{:,.0f}")
