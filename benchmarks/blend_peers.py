"""Fit one peer of `benchmarks.blend` on one fold: python blend_peers.py PEER FOLD.npz OUT.npz.

It imports nothing of ours, because BOOMER pins an older scikit-learn and needs an environment of its own.
"""

import sys
import time

import numpy as np


def forest(X, Y, unseen):
    from sklearn.ensemble import RandomForestClassifier

    start = time.process_time()
    model = RandomForestClassifier(random_state=0).fit(X, Y)
    shares = zip(model.predict_proba(unseen), model.classes_, strict=True)
    scores = np.column_stack([share @ classes for share, classes in shares])
    return scores > 0.5, scores, time.process_time() - start


def lightgbm(X, Y, unseen):
    from lightgbm import LGBMClassifier

    start = time.process_time()
    model = LGBMClassifier(n_jobs=1, random_state=0, verbose=-1)
    scores = np.column_stack(
        [model.fit(X, y).predict_proba(unseen)[:, 1] if y.std() else np.full(len(unseen), y[0]) for y in Y.T]
    )
    return scores > 0.5, scores, time.process_time() - start


def boomer(X, Y, unseen):
    from mlrl.boosting import BoomerClassifier

    X, unseen = X.astype(np.float32), unseen.astype(np.float32)
    start = time.process_time()
    model = BoomerClassifier().fit(X, Y.astype(np.uint8))
    labels, seconds = model.predict(unseen), time.process_time() - start
    return labels > 0, model.decision_function(unseen), seconds


PEERS = {"Random forest": forest, "LightGBM": lightgbm, "BOOMER": boomer}

if __name__ == "__main__":
    peer, fold, out = sys.argv[1:]
    with np.load(fold) as arrays:
        labels, scores, seconds = PEERS[peer](arrays["X"], arrays["Y"], arrays["unseen"])
    np.savez(out, labels=labels, scores=scores, seconds=seconds)
