"""A small dataset, and models of it."""

import numpy as np
import pandas as pd

from lego_core import Dataset, LegoClassifier, MiningSettings
from lego_core.model_file import fit_model


def mixed_dataset(rows=60, labels=3):
    """Numbers, categories, dates and missing values; the last label never occurs."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "depth": np.where(rng.random(rows) < 0.1, np.nan, rng.random(rows)),
            "ground": pd.Categorical(rng.choice(["rock", "sand", "mud", None], rows)),
            "wet": rng.random(rows) < 0.5,
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(300, size=rows), "D"),
        }
    )
    Y = pd.DataFrame({"crab": X["depth"] > 0.5, "weed": X["ground"] == "rock", "eel": False})
    return Dataset("Shore", X, Y.iloc[:, :labels].astype("int8"))


def fitted(method="br", learner="svm-rbf", data=None, **options):
    estimator = LegoClassifier(method, learner, mining=MiningSettings(width=2, bins=3), n_jobs=1, **options)
    return estimator, fit_model(data or mixed_dataset(), estimator)
