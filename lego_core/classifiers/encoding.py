"""Attributes of any kind as a matrix of finite numbers, learned from the training rows alone."""

import numpy as np
import pandas as pd

from lego_core.classifiers.savable import Savable
from lego_core.data.frames import as_numbers, kind_of, nominal_codes
from lego_core.errors import LegoError

MOST_CATEGORIES = 100  # per attribute, so that a column of names cannot become a column per row
MAX_CELLS = 500_000_000
FURTHEST = 1e6  # in training ranges: a wild value in a new row must not overflow a distance


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise LegoError(
            f"{rows:,} rows by {columns:,} columns is more than the {MAX_CELLS:,} cells that the "
            "classifiers take. Use fewer rows or fewer attributes."
        )


class Encoder(Savable):
    """Fills in missing numbers with the mean, spreads categories over 0/1 columns and scales to [0, 1].

    With `scaled=False`, numeric attributes keep their own units.
    """

    saved_as = "encoder"
    saved_state = ("names", "kinds", "categories", "two_valued", "low", "high", "mean", "scaled")

    def __init__(self, attributes: pd.DataFrame, scaled: bool) -> None:
        columns = [column for _, column in attributes.items()]
        self.names = list(attributes.columns)
        self.kinds = list(map(_kind, columns))
        kept = [
            _kept_categories(column) if kind == "nominal" else ([], False)
            for kind, column in zip(self.kinds, columns, strict=True)
        ]
        self.categories = [categories for categories, _ in kept]
        self.two_valued = [two_valued for _, two_valued in kept]
        matrix = self._numbers(attributes)
        finite = np.isfinite(matrix)
        known = finite.sum(axis=0)
        self.low = np.where(known, matrix.min(axis=0, where=finite, initial=np.inf), 0.0)
        self.high = np.where(known, matrix.max(axis=0, where=finite, initial=-np.inf), 0.0)
        self.mean = matrix.sum(axis=0, where=finite) / np.maximum(known, 1)
        self.scaled = np.repeat([scaled or kind == "date" for kind in self.kinds], self.widths())

    @property
    def width(self) -> int:
        return sum(self.widths())

    def transform(self, attributes: pd.DataFrame) -> np.ndarray:
        """Encode a frame that has the training columns, in their order."""
        matrix = self._numbers(attributes)
        if not np.isfinite(matrix).all():
            np.copyto(matrix, self.mean, where=np.isnan(matrix))
            np.copyto(matrix, self.high, where=matrix == np.inf)
            np.copyto(matrix, self.low, where=matrix == -np.inf)
        # What never varied in training has no scale, and must not push new rows far away.
        span = np.where(self.high > self.low, self.high - self.low, np.inf)
        matrix -= np.where(self.scaled, self.low, 0.0)
        matrix /= np.where(self.scaled, span, 1.0)
        furthest = np.where(self.scaled, FURTHEST, np.inf)
        return matrix.clip(-furthest, furthest, out=matrix)

    def widths(self) -> list[int]:
        """How many columns each attribute becomes."""
        return [
            1 if two_valued else max(1, len(categories))
            for categories, two_valued in zip(self.categories, self.two_valued, strict=True)
        ]

    def _numbers(self, attributes: pd.DataFrame) -> np.ndarray:
        check_cells(len(attributes), self.width)
        if set(self.kinds) == {"numeric"} and all(dtype.kind in "biuf" for dtype in attributes.dtypes):
            return np.array(attributes.to_numpy(dtype=np.float64, na_value=np.nan), order="C")
        blocks = [
            _indicators(column, kept, two) if kind == "nominal" else _measurements(column, kind)[None]
            for (_, column), kind, kept, two in zip(
                attributes.items(), self.kinds, self.categories, self.two_valued, strict=True
            )
        ]
        return np.concatenate(blocks, out=np.empty((len(attributes), self.width)).T).T


def _kind(column: pd.Series) -> str:
    return "numeric" if column.dtype.kind == "b" else kind_of(column)


def _measurements(column: pd.Series, kind: str) -> np.ndarray:
    if _kind(column) == kind:
        return as_numbers(column)
    if column.isna().all():
        return np.full(len(column), np.nan)
    if _kind(column) == "nominal" and kind == "numeric":
        numbers = pd.to_numeric(column.astype(object), errors="coerce")
        if (unread := column[numbers.isna() & column.notna()]).size:
            raise LegoError(
                f"Attribute {column.name!r} held numbers in training, but here it holds {unread.iloc[0]!r}."
            )
        return as_numbers(numbers)
    expected = "dates" if kind == "date" else "numbers"
    raise LegoError(f"Attribute {column.name!r} held {expected} in training, but here it does not.")


def _kept_categories(column: pd.Series) -> tuple[list[str], bool]:
    """The categories that get a 0/1 column, and whether there are just two, which share one."""
    codes, names = nominal_codes(column)
    if len(names) <= MOST_CATEGORIES:
        return names, len(names) == 2
    counts = np.bincount(codes)[1:]
    commonest = np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]
    return sorted(names[code] for code in commonest if counts[code] > 1), False


def _indicators(column: pd.Series, categories: list[str], two_valued: bool) -> np.ndarray:
    """Shape (columns, rows). A missing or unknown category has no column to set, and is NaN if two-valued."""
    codes, names = nominal_codes(column)
    places, other = {name: place for place, name in enumerate(categories)}, len(categories)
    positions = np.array([other, *(places.get(name, other) for name in names)])[codes]
    if two_valued:
        return np.array([[0, 1, np.nan]], dtype=np.float32)[:, positions]
    return positions == np.arange(len(categories))[:, None] if categories else np.zeros((1, len(column)))
