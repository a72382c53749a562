"""A multi-label dataset in memory."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lego_core.data import identity


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    X: pd.DataFrame  # numeric, categorical and datetime columns; missing values are NaN or NaT
    Y: pd.DataFrame  # int8 zeros and ones
    test_rows: np.ndarray | None = None  # boolean mask of the dataset's own test part, if it has one
    notices: tuple[str, ...] = ()  # what the reader decided or noticed, for the user to see
    about: str = ""
    credit: str = ""
    generated: bool = False
    set_aside: dict[str, str] = field(default_factory=dict)  # the file's unused columns, each with the reason
    settings: dict[str, Any] = field(default_factory=dict)  # the reading options that it was imported with
    groups: pd.Series | None = None  # rows with the same value belong together, as one patient's do
    adjust_only: pd.DataFrame | None = None  # columns that mining adjusts for, but never describes rows by

    @cached_property
    def fingerprint(self) -> str:
        """The data's identity: a hash of its columns' roles, names and values, and of its own split.

        It depends on neither the name of the dataset nor the file that it came from.
        """
        return identity.fingerprint(self)

    @cached_property
    def summary(self) -> dict[str, float]:
        return {
            "rows": len(self.Y),
            "attributes": self.X.shape[1],
            "labels": self.Y.shape[1],
            "cardinality": float(self.Y.to_numpy().sum() / len(self.Y)),
            "label_sets": len(self.Y.drop_duplicates()),
        }
