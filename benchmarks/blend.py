"""The default classifier beside a random forest, LightGBM and BOOMER, on the same folds.

    python -m benchmarks.blend --peers PYTHON [--cache FOLDER] [--quick] [--parts scale,accuracy,teaching]

PYTHON is the interpreter of an environment with `mlrl-boomer==0.15.6` and `lightgbm`. With --cache, the
peers' predictions and times are kept and used again. Everything runs on one thread, and times are CPU
seconds for fitting and predicting. Exits with 1 if a target is missed. `--quick` takes three small datasets
and fewer rows, where the targets do not apply.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold

import lego_core as lego
from benchmarks import blend_peers
from lego_core.classifiers.encoding import Encoder

DATASETS = ("birds", "cal500", "emotions", "enron", "flags", "foodtruck", "medical", "scene", "yeast")
QUICK = ("emotions", "flags", "foodtruck")
TEACHING = ("tidepools", "cafe", "bicycles")
DEFAULT, PLAIN = "Blend", "Blend without descriptions"
PEERS = list(blend_peers.PEERS)


def folds(data, seed=0):
    for train, test in KFold(3, shuffle=True, random_state=seed).split(data.X):
        yield data.X.iloc[train], data.Y.iloc[train], data.X.iloc[test], data.Y.to_numpy()[test]


def ours(attributes, X, Y, unseen):
    start = time.process_time()
    model = lego.LegoClassifier(attributes=attributes, n_jobs=1).fit(X, Y)
    said = model.classify(unseen)
    return said.labels, said.probabilities, time.process_time() - start, model.classifier_.description_weight_


def theirs(peer, python, stem, X, Y, unseen):
    fold, out = Path(f"{stem}.npz"), Path(f"{stem}-{peer}.npz")
    if not out.exists():
        encoder = Encoder(X, scaled=False)
        np.savez(fold, X=encoder.transform(X), Y=Y.to_numpy(), unseen=encoder.transform(unseen))
        alone = os.environ | {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": ""}
        subprocess.run([python, "-P", blend_peers.__file__, peer, fold, out], check=True, env=alone)
    with np.load(out) as found:
        return found["labels"], found["scores"], float(found["seconds"]), np.nan


def measured(Y, truth, labels, scores, seconds, weight):
    # The same rule for everyone: the highest scores of the fold, as many as the training cardinality asks.
    cut = np.zeros(truth.size, bool)
    cut[np.argsort(-scores, axis=None, kind="stable")[: round(Y.to_numpy().mean() * truth.size)]] = True
    found = lego.evaluate(truth, labels, scores)
    return {
        **{name: found[name] for name in ("micro_f1", "average_precision", "ranking_loss")},
        "f1_at_cardinality": f1_score(truth.ravel(), cut),
        "seconds": seconds,
        "description_weight": weight,
    }


def table(names, peers=None, seeds=(0,)):
    """The mean of each measure, by classifier and dataset."""
    rows = []
    for name in names:
        splits = (split for seed in seeds for split in folds(lego.load(name), seed))
        for fold, (X, Y, unseen, truth) in enumerate(splits):
            said = {DEFAULT: ours("L", X, Y, unseen), PLAIN: ours("O", X, Y, unseen)}
            for peer in PEERS if peers else ():
                said[peer] = theirs(peer, peers[0], peers[1] / f"{name}-{fold}", X, Y, unseen)
            rows += [{"who": who, "dataset": name, **measured(Y, truth, *said[who])} for who in said]
    return pd.DataFrame(rows).groupby(["who", "dataset"], sort=False).mean()


def show(title, frame):
    print(f"\n{title}\n{frame.to_string(float_format='{:.4f}'.format)}", flush=True)


def accuracy(arguments):
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(arguments.cache or scratch)
        cache.mkdir(parents=True, exist_ok=True)
        found = table(QUICK if arguments.quick else DATASETS, (arguments.peers, cache))
    f1, means = found["micro_f1"].unstack(), found.groupby("who").mean()
    show("Micro F1", f1.assign(mean=f1.mean(axis=1)))
    show("Means", means)
    show("Weight of the descriptions", found.loc[DEFAULT, ["description_weight"]].T)
    if means.loc[DEFAULT, "micro_f1"] < 0.675:
        yield "mean micro F1 is below 0.675"
    yield from (
        f"a peer is not behind on {name}" for name in f1 if f1[name][PEERS].max() >= f1[name][DEFAULT]
    )
    for measure, sign in (("average_precision", 1), ("ranking_loss", -1), ("f1_at_cardinality", 1)):
        if (sign * means.loc[PEERS, measure]).max() >= sign * means.loc[DEFAULT, measure]:
            yield f"a peer is not behind on {measure}"
    for name, gain in (f1.loc[DEFAULT] - f1.loc[PLAIN]).items():
        if gain < -0.003:
            yield f"descriptions cost {name} {-gain:.4f}"
    for who, target in ((PLAIN, 3), (DEFAULT, 2)):
        ratio = means.loc["BOOMER", "seconds"] / means.loc[who, "seconds"]
        print(f"{who}: {ratio:.1f}× BOOMER's speed (target {target}×)")
        if ratio < target:
            yield f"{who} has less than {target}× BOOMER's speed"


def teaching(arguments):
    found = table(TEACHING, seeds=range(1 if arguments.quick else 3))
    f1 = found["micro_f1"].unstack()
    show("Micro F1 on the teaching sets", f1)
    show("Weight of the descriptions", found.loc[DEFAULT, ["description_weight"]].T)
    yield from (f"descriptions gain nothing on {name}" for name in f1 if f1[name][DEFAULT] <= f1[name][PLAIN])


def fit_generated(rows):
    """CPU seconds and peak bytes of the default fit, on 20 attributes and 20 labels."""
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 20))
    Y = (
        np.tanh(X @ random.normal(size=(20, 8)) / 3) @ random.normal(size=(8, 20))
        + random.normal(size=(rows, 20))
        > 2
    )
    lego.LegoClassifier(n_jobs=1).fit(X[:300], Y[:300])  # loads the compiled kernels
    start = time.process_time()
    lego.LegoClassifier().fit(X, Y)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.process_time() - start, peak


def scale(arguments):
    found = []
    for rows in (400, 4000) if arguments.quick else (10_000, 100_000):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            found.append(pool.submit(fit_generated, rows).result())
        print(f"{rows:,} rows, all cores: {found[-1][0]:.1f} CPU s, {found[-1][1] / 1e9:.2f} GB", flush=True)
    if found[1][1] > 2e9:
        yield "100,000 rows take more than 2 GB"
    if found[1][0] > 12 * found[0][0]:
        yield "ten times the rows take more than twelve times the time"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peers", default=sys.executable)
    parser.add_argument("--cache")
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--parts", default="scale,accuracy,teaching")  # a child inherits our peak memory
    given = parser.parse_args()
    ours("L", *next(folds(lego.load("tidepools")))[:3])  # loads the compiled kernels
    parts = {part.__name__: part for part in (accuracy, teaching, scale)}
    missed = [miss for name in given.parts.split(",") for miss in parts[name](given)]
    sys.exit(None if given.quick else "\n".join(f"Missed: {miss}" for miss in missed) or None)
