"""Real survey answers that ship with the product. README.md gives their source."""

from pathlib import Path

import numpy as np
import pandas as pd

from lego_core.data.dataset import Dataset

ABOUT = (
    "Which of eight conditions each of 5,144 adults reported in a US health survey, with their age, sex, "
    "income and habits. The survey's weights are left out, so it describes this sample and not the US "
    "population, and it is no medical evidence."
)
CREDIT = (
    "National Health and Nutrition Examination Survey 2017–2018, US National Center for Health Statistics"
)
_LABELS = 8


def nhanes() -> Dataset:
    table = pd.read_csv(Path(__file__).with_name("adults.csv"))
    X, Y = table.iloc[:, :-_LABELS], table.iloc[:, -_LABELS:].astype(np.int8)
    kinds = {name: float if column.dtype.kind in "if" else "category" for name, column in X.items()}
    return Dataset("nhanes", X.astype(kinds), Y, about=ABOUT, credit=CREDIT)
