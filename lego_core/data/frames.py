"""Whatever a caller passes as attributes or labels, as the DataFrames that the core works on."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from lego_core.errors import LegoError
from lego_core.text.phrases import listed

type Kind = Literal["numeric", "date", "nominal"]
# The categories of an attribute whose name is a statement, such as `soils has clay`.
LACKS, HAS = "lacks", "has"


def kind_of(column: pd.Series) -> Kind:
    kinds: dict[str, Kind] = {"i": "numeric", "u": "numeric", "f": "numeric", "M": "date"}
    return kinds.get(column.dtype.kind, "nominal")


def as_numbers(column: pd.Series) -> np.ndarray:
    """A numeric or date column as floats, NaN where missing. Dates count seconds since 1970."""
    if kind_of(column) == "date":
        return (column.dt.tz_localize(None) - pd.Timestamp(0).as_unit("s")).dt.total_seconds().to_numpy()
    return column.to_numpy(dtype=np.float64, na_value=np.nan)


def category_name(value: object) -> str:
    """A missing value turns a column of integers into floats, which must not rename its values."""
    return str(int(value) if isinstance(value, float | np.floating) and value.is_integer() else value)


def nominal_codes(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's place, from 1, among the sorted names of the values that occur; 0 is missing."""
    array = column.array
    codes, values = (
        (array.codes, array.categories) if isinstance(array, pd.Categorical) else array.factorize()
    )
    names = list(map(category_name, np.asarray(values, object)))
    occurring = np.flatnonzero(np.bincount(codes + np.intp(1))[1:])  # a category need not be any row's
    levels = sorted({names[code] for code in occurring.tolist()})
    place = {name: code for code, name in enumerate(levels, 1)}
    return np.array([*(place.get(name, 0) for name in names), 0], np.int32)[codes], levels


def _as_frame(table: Any, what: str, prefix: str) -> pd.DataFrame:
    if isinstance(table, pd.Series):
        table = table.to_frame()
    if not isinstance(table, pd.DataFrame):
        values = table.toarray() if hasattr(table, "toarray") else table
        values = np.asarray(values) if hasattr(values, "__array__") else values
        if np.ndim(values) != 2:
            raise LegoError(f"The {what} must be a table with two dimensions: rows and columns.")
        table = pd.DataFrame(values).add_prefix(prefix)
    names = table.columns.map(str)
    if names.has_duplicates:
        raise LegoError(f"Two {what} are named {names[names.duplicated()][0]!r}. Rename one of them.")
    return table.set_axis(names, axis=1).infer_objects()


def as_attributes(X: Any) -> pd.DataFrame:
    """A DataFrame with unique text names; an array's or sparse matrix's columns become x0, x1, …"""
    return _as_frame(X, "attributes", "x")


def _lists_names(Y: Any) -> bool:
    if not isinstance(Y, list | tuple | pd.Series) and getattr(Y, "ndim", None) != 1:
        return False
    rows = [row for row in Y if isinstance(row, list | tuple | set | frozenset)]
    has_names = any(isinstance(item, str) for row in rows for item in row)
    return has_names or len(set(map(len, rows))) > 1 or (bool(rows) and hasattr(Y, "ndim"))


def as_labels(Y: Any) -> pd.DataFrame:
    """A DataFrame of int8 zeros and ones; an array's columns become y0, y1, …"""
    if _lists_names(Y):
        raise LegoError(
            "The labels are lists of names, but must be a 0/1 column for each label. Convert them with "
            "sklearn.preprocessing.MultiLabelBinarizer, or read the table with lego_core.load."
        )
    labels = _as_frame(Y, "labels", "y")
    valid = labels.isin([0, 1]).to_numpy(dtype=bool)
    if not valid.all():
        row, column = np.argwhere(~valid)[0]
        raise LegoError(
            f"Label {labels.columns[column]!r} holds {labels.iat[row, column]} in row {row + 1}. "
            "Labels must be 0 or 1."
        )
    return pd.DataFrame(labels.to_numpy(dtype=np.int8), index=labels.index, columns=labels.columns)


def as_tables(X: Any, Y: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Attributes and labels of the same rows, paired by position."""
    attributes, labels = as_attributes(X), as_labels(Y)
    if len(attributes) != len(labels):
        raise LegoError(f"The attributes have {len(attributes)} rows, but the labels have {len(labels)}.")
    if attributes.empty or labels.empty:
        raise LegoError("The data needs at least one row, one attribute and one label.")
    return attributes, labels


def training_columns(X: Any, names: list[str], by_name: bool = True) -> pd.DataFrame:
    """A model's training attributes, in their order: by name if X has names, else by position."""
    attributes = as_attributes(X)
    if by_name and isinstance(X, pd.DataFrame | pd.Series):
        if missing := [name for name in names if name not in attributes.columns]:
            raise LegoError(f"The data lacks attributes that the model needs: {listed(missing)}.")
        return attributes[names]
    if attributes.shape[1] != len(names):
        raise LegoError(f"The model needs {len(names)} attributes, but the data has {attributes.shape[1]}.")
    return attributes.set_axis(names, axis=1)


def group_numbers(groups: Any, rows: int) -> np.ndarray:
    """Each row's group, from 0 in order of appearance. A row without one gets a group of its own."""
    if groups is None:
        return np.arange(rows)
    if np.shape(groups) != (rows,):
        raise LegoError(f"The groups need one value for each of the {rows:,} rows.")
    numbers = pd.factorize(pd.Series(groups))[0]
    return np.where(numbers < 0, numbers.max() + np.cumsum(numbers < 0), numbers)
