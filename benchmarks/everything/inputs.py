"""Yeast as a CSV file, and two larger tables made from it."""

import numpy as np
import pandas as pd

import lego_core as lego


def write(folder, quick):
    """The files by name. Yeast comes first."""
    yeast, random = lego.load("yeast"), np.random.default_rng(2027)
    X, Y = yeast.X.to_numpy(), yeast.Y.to_numpy()

    def blurred(values):
        return values + random.normal(0, 0.05, values.shape)

    def more_rows(count, attributes):
        """Yeast's rows again, with noise in the attributes and one label in a hundred flipped."""
        rows = random.integers(len(X), size=count)
        return blurred(X[rows, :attributes]), Y[rows] ^ (random.random((count, Y.shape[1])) < 0.01)

    def more_labels():
        """Each further label is a noisy conjunction of two of Yeast's."""
        pairs = Y[:, random.integers(Y.shape[1], size=(2, 50))].min(axis=1)
        return X, np.hstack([Y, pairs ^ (random.random(pairs.shape) < 0.05)])

    tables = {
        "Yeast": lambda: (X, Y),
        "100,000 × 20": lambda: more_rows(100_000, 20),
        "64 labels": more_labels,
    }
    files = {}
    for number, name in enumerate(["Yeast"] if quick else tables):
        attributes, labels = tables[name]()
        table = (
            pd.DataFrame(attributes.round(6)).add_prefix("Att").join(pd.DataFrame(labels).add_prefix("Class"))
        )
        files[name] = folder / f"table{number}.csv"
        table.to_csv(files[name], index=False)
    return files
