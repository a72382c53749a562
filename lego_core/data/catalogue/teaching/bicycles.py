"""Faults in bicycles: links that appear where a value is missing."""

import numpy as np
import pandas as pd
from scipy.special import expit

from lego_core.data.catalogue.teaching.dice import Dice
from lego_core.data.dataset import Dataset

ABOUT = (
    "Which of six faults a workshop found in each of 1,200 bicycles. A worn chain makes the gears skip, and "
    "a bent wheel makes the brakes rub. Rust usually does no harm, but in one kind of bicycle it eats spokes "
    "and rims, and two new links appear. Mine the data to find out which: an empty cell can be the clue."
)


def planted(X: pd.DataFrame) -> np.ndarray:
    """A bicycle that was never serviced has no months since its service. Outdoors, its rust does harm."""
    return (X["months since service"].isna() & (X["kept"] == "outdoors")).to_numpy()


def bicycles(seed: int = 4, rows: int = 1200) -> Dataset:
    dice = Dice(seed, rows)
    X = pd.DataFrame(
        {
            "km a week": dice.between(5, 150),
            "ground": dice.one_of({"tarmac": 0.45, "cobbles": 0.3, "trails": 0.25}),
            "tyre pressure (bar)": dice.between(2, 6, 1),
            "age (years)": dice.between(1, 15),
            "kept": dice.one_of({"indoors": 0.5, "outdoors": 0.5}),
            "months since service": np.where(dice.happens(0.25), np.nan, dice.between(1, 24)),
        }
    )
    neglected, rough = planted(X), (X["ground"] != "tarmac").to_numpy()
    distance, pressure, age = X[["km a week", "tyre pressure (bar)", "age (years)"]].to_numpy().T

    rust = dice.happens(expit((age - 8) / 2))
    by_rust = np.where(rust, 0.8, 0.15)
    chain = dice.happens(expit((distance - 80) / 18))
    gears = dice.happens(np.where(chain, 0.85, 0.1))
    wheel = dice.happens(np.where(neglected, by_rust, np.where(rough, 0.72, 0.15)))
    brakes = dice.happens(np.where(wheel, 0.85, 0.1))
    puncture = dice.happens(np.where(neglected, by_rust, expit((3.9 - pressure) * 2)))
    faults = {
        "rust": rust,
        "worn chain": chain,
        "skipping gears": gears,
        "bent wheel": wheel,
        "rubbing brakes": brakes,
        "puncture": puncture,
    }
    return Dataset("bicycles", X, pd.DataFrame(faults).astype(np.int8), about=ABOUT, generated=True)
