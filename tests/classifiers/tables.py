"""Small seeded problems for the classifiers' tests."""

import numpy as np

import lego_core as lego


def problem(rows=90, attributes=5, labels=4, seed=0, noise=0.5):
    """Training attributes, training labels and unseen attributes. Each label follows a noisy hyperplane."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows + 40, attributes))
    Y = X @ random.normal(size=(attributes, labels)) + noise * random.normal(size=(len(X), labels)) > 0.5
    return X[:rows], Y[:rows].astype(int), X[rows:]


def own_split(name):
    data = lego.load(name)
    return data.X[~data.test_rows], data.Y[~data.test_rows], data.X[data.test_rows], data.Y[data.test_rows]
