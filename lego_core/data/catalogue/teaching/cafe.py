"""Orders in a café: a link that flips from a certain date, and a decoy that changes only a frequency."""

import numpy as np
import pandas as pd

from lego_core.data.catalogue.teaching.dice import Dice
from lego_core.data.dataset import Dataset

ABOUT = (
    "Which of six items are on each of 1,600 orders in a small chain of cafés. People take coffee or tea, "
    "a croissant with coffee, cake with tea, and soup or a sandwich. Then one branch starts a meal deal, and "
    "there soup and sandwich go together. Mine the data to find out where and when. The link flips but "
    "stays a link, so edit distance misses it. Cold days are a decoy: they sell more soup, and change no "
    "link."
)


def planted(X: pd.DataFrame) -> np.ndarray:
    """The station branch has sold soup and a sandwich as one deal since July."""
    return ((X["branch"] == "station") & (X["date"] >= "2025-07-01")).to_numpy()


def cafe(seed: int = 0, rows: int = 1600) -> Dataset:
    dice = Dice(seed, rows)
    X = pd.DataFrame(
        {
            "branch": dice.one_of({"station": 0.4, "campus": 0.35, "market": 0.25}),
            "date": np.datetime64("2025-01-01", "us") + dice.random.randint(0, 365, rows).astype("m8[D]"),
            "hour": 1.0 * dice.random.randint(8, 18, rows),
            "weather": dice.one_of({"cold": 0.35, "mild": 0.4, "warm": 0.25}),
            "order": dice.one_of({"eat in": 0.55, "take away": 0.45}),
            "queue (people)": 1.0 * dice.random.poisson(3, rows),
        }
    )
    coffee = dice.happens(0.55)
    tea = dice.happens(np.where(coffee, 0.15, 0.75))
    croissant = dice.happens(np.where(coffee, 0.65, 0.2))
    cake = dice.happens(np.where(tea, 0.7, 0.2))
    soup = dice.happens(np.where(X["weather"] == "cold", 0.75, 0.35))
    sandwich = dice.happens(np.where(soup == planted(X), 0.8, 0.2))
    items = {
        "coffee": coffee,
        "tea": tea,
        "croissant": croissant,
        "cake": cake,
        "soup": soup,
        "sandwich": sandwich,
    }
    return Dataset("cafe", X, pd.DataFrame(items).astype(np.int8), about=ABOUT, generated=True)
