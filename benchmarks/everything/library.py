"""The time of each warm call."""

import time
from dataclasses import replace
from functools import partial

import lego_core as lego
from lego_core.evaluation.folds import make_folds
from lego_core.evaluation.measures import evaluate
from lego_core.mining.search import compile_kernels, noise_test
from lego_core.networks.probabilities import what_if
from lego_core.selection import select


def seconds(work):
    """The best of up to five runs, as many as start within two seconds."""
    times = []
    while len(times) < 5 and sum(times) < 2:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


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
    times = {
        name: {title: f"{seconds(work):.3f}" for title, work in features(path)}
        for name, path in files.items()
    }
    yield "Library, seconds", times
