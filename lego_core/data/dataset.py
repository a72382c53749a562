"""A multi-label dataset in memory."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lego_core.arrays.bits import distinct_label_sets
from lego_core.data import identity
from lego_core.data.notices import Notice, as_notice


@dataclass(frozen=True, eq=False)
class Dataset:
    """Attributes and labels of the same rows, as `load` returns them.

    Attributes
    ----------
    name : str
    X : DataFrame of shape (rows, attributes)
        Numeric, categorical and datetime columns. Missing values are NaN or NaT.
    Y : DataFrame of shape (rows, labels)
        Zeros and ones, as int8.
    test_rows : ndarray of bool, or None
        The dataset's own test part.
    notices : tuple of str
        What reading decided or noticed. Each also has a ``fact``, ``remedies`` and a ``severity``.
    about, credit : str
        What a built-in dataset holds, and who published it.
    generated : bool
        Whether it was made up for teaching.
    set_aside : dict
        The file's unused columns, each with the reason.
    settings : dict
        How it was read, as plain JSON. A model keeps this, to read new rows alike.
    groups : Series or None
        Rows with the same value belong together, as one patient's do. Folds never part them.
    adjust_only : DataFrame or None
        Columns that mining adjusts for, but never describes rows by, such as a survey's strata.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> data.summary["labels"], data.generated
    (8, True)
    """

    name: str
    X: pd.DataFrame
    Y: pd.DataFrame
    test_rows: np.ndarray | None = None
    notices: tuple[Notice, ...] = ()
    about: str = ""
    credit: str = ""
    generated: bool = False
    set_aside: dict[str, str] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    groups: pd.Series | None = None
    adjust_only: pd.DataFrame | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "notices", tuple(map(as_notice, self.notices)))

    @cached_property
    def fingerprint(self) -> str:
        """The data's identity: a hash of its columns' roles, names and values, and of its own split.

        It depends on neither the name of the dataset nor the file that it came from.
        """
        return identity.fingerprint(self)

    @cached_property
    def summary(self) -> dict[str, float]:
        """The numbers of rows, attributes, labels and label sets, and the mean number of labels in a row."""
        return {
            "rows": len(self.Y),
            "attributes": self.X.shape[1],
            "labels": self.Y.shape[1],
            "cardinality": float(self.Y.to_numpy().sum() / len(self.Y)),
            "label_sets": len(distinct_label_sets(self.Y.to_numpy())[0]),
        }

    def _repr_html_(self) -> str:
        from lego_core.charts.notebook import dataset_html

        return dataset_html(self)
