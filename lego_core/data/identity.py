"""A dataset's one identity. Stored work refers to data by it, so its bytes must never change."""

import hashlib
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lego_core.data.frames import as_numbers, kind_of, nominal_codes

if TYPE_CHECKING:
    from lego_core.data.dataset import Dataset

DIGITS = 32


def fingerprint(dataset: Dataset) -> str:
    """SHA-256 of each column's role, name, kind and values, in order, cut to 32 hexadecimal digits."""
    digest = hashlib.sha256()
    for role, name, column in _columns(dataset):
        kind, (values, categories) = kind_of(column), _canonical(column)
        digest.update(json.dumps([role, str(name), kind, len(column), categories]).encode())
        digest.update(np.ascontiguousarray(values).data)
    return digest.hexdigest()[:DIGITS]


def _columns(dataset: Dataset) -> Iterator[tuple[str, object, pd.Series]]:
    for role, table in (("attribute", dataset.X), ("label", dataset.Y), ("adjust only", dataset.adjust_only)):
        if table is not None:
            yield from ((role, name, column) for name, column in table.items())
    if dataset.groups is not None:
        yield "group", dataset.groups.name or "", dataset.groups
    if dataset.test_rows is not None:
        yield "test row", "", pd.Series(dataset.test_rows, dtype=np.int8)


def _canonical(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Little-endian values that depend on no dtype, unit of time or order of categories."""
    if kind_of(column) == "nominal":
        codes, categories = nominal_codes(column)
        return codes.astype("<i4"), categories
    if kind_of(column) == "date":
        return column.dt.tz_localize(None).to_numpy("datetime64[us]").astype("<i8"), []
    numbers = as_numbers(column) + 0.0  # which turns −0.0 into 0.0
    return np.where(np.isnan(numbers), 0x7FF8 << 48, numbers.view(np.int64)).astype("<i8"), []


def former_fingerprint(dataset: Dataset) -> str:
    """What release 0.1 called the attributes and labels. Only for recognising what it stored."""
    digest = hashlib.sha256()
    for table in (dataset.X, dataset.Y):
        digest.update(repr([(name, kind_of(column)) for name, column in table.items()]).encode())
        digest.update(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes())
    return digest.hexdigest()


def matches(dataset: Dataset, checksum: str) -> bool:
    """Whether this is the data of a report's script, by its fingerprint or release 0.1's checksum."""
    if len(checksum) == DIGITS:
        return dataset.fingerprint == checksum
    split = b"" if dataset.test_rows is None else dataset.test_rows.tobytes()
    return hashlib.sha256(former_fingerprint(dataset).encode() + split).hexdigest()[:16] == checksum
