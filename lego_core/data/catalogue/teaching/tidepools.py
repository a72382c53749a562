"""Species in tide pools: a small food web that breaks down in sheltered, shallow pools."""

import numpy as np
import pandas as pd

from lego_core.data.catalogue.teaching.dice import Dice
from lego_core.data.dataset import Dataset

ABOUT = (
    "Which of eight species live in each of 1,600 tide pools. Sea stars keep mussels and urchins down, "
    "urchins graze kelp, kelp shelters crabs and sculpins, and whelks eat mussels or barnacles. "
    "In one kind of pool this food web breaks down: mine the data to find out which."
)


def planted(X: pd.DataFrame) -> np.ndarray:
    """Sheltered, shallow pools overheat: sea stars stop hunting, kelp wilts, urchins graze barnacles."""
    return ((X["wave exposure"] == "sheltered") & (X["depth (cm)"] <= 50)).to_numpy()


def tidepools(seed: int = 11, rows: int = 1600) -> Dataset:
    dice = Dice(seed, rows)
    random = dice.random
    X = pd.DataFrame(
        {
            "wave exposure": dice.one_of({"sheltered": 0.42, "moderate": 0.3, "exposed": 0.28}),
            "depth (cm)": 5.0 * random.randint(1, 17, rows),
            "substrate": dice.one_of({"bedrock": 0.45, "boulders": 0.3, "sand": 0.25}),
            "area (m²)": np.round(0.2 + random.gamma(2, 1.5, rows), 1),
            "salinity (‰)": np.round(random.normal(33, 1.5, rows), 1),
            "season": dice.one_of(dict.fromkeys(["spring", "summer", "autumn", "winter"], 0.25)),
        }
    )
    broken = planted(X)

    def present(usually: np.ndarray | float, where_broken: np.ndarray | float | None = None) -> np.ndarray:
        return dice.happens(usually if where_broken is None else np.where(broken, where_broken, usually))

    star = present(np.where(X["salinity (‰)"] > 33, 0.75, 0.25))
    mussel = present(np.where(star, 0.18, 0.82), 0.5)
    urchin = present(np.where(star, 0.18, 0.82), 0.5)
    kelp = present(np.where(urchin, 0.18, 0.82), 0.5)
    on_rock = np.where(X["substrate"] == "sand", 0.2, 0.6)
    barnacle = present(on_rock, on_rock * np.where(urchin, 0.8, 1.2))
    whelk = present(np.where(mussel | barnacle, 0.82, 0.1), np.where(barnacle, 0.82, 0.4))
    crab = present(np.where(kelp, 0.8, 0.2), 0.5)
    sculpin = present(np.where(kelp, 0.6, 0.05) + np.where(X["area (m²)"] > 3, 0.3, 0), 0.45)
    species = {
        "sea star": star,
        "mussel": mussel,
        "barnacle": barnacle,
        "whelk": whelk,
        "urchin": urchin,
        "kelp": kelp,
        "kelp crab": crab,
        "sculpin": sculpin,
    }
    return Dataset("tidepools", X, pd.DataFrame(species).astype(np.int8), about=ABOUT, generated=True)
