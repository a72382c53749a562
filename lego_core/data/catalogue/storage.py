"""A dataset as bytes: a zip of JSON and Arrow, exact and free of code. See docs/workspace.md."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import BaseModel

from lego_core.data.dataset import Dataset
from lego_core.data.frames import as_labels, kind_of
from lego_core.data.limits import MAX_STORED_BYTES
from lego_core.data.notices import Notice, warning
from lego_core.errors import DamagedError
from lego_core.storage import archives, workspace
from lego_core.storage.records import Fields, Record

_RECORD, _COLUMNS = "dataset.json", "columns.arrow"


class _Column(BaseModel):
    name: Any
    values: list[Any] | None = None  # of a nominal column, whose array holds positions in them


def _from_version_1(fields: Fields) -> Fields:
    """Add the roles, and give each notice the severity that its first words stood for."""
    grave = ("Left out", "An attribute that")
    notices = [
        (warning if text.startswith(grave) else Notice)(text).to_record() for text in fields["notices"]
    ]
    return fields | {"adjust_only": None, "groups": None, "notices": notices}


class _DatasetRecord(Record):
    FORMAT = "dataset"
    MIGRATIONS = (_from_version_1,)

    name: str
    # In the order of the arrays.
    attributes: list[_Column]
    labels: list[str]
    has_test_rows: bool
    adjust_only: list[_Column] | None
    groups: _Column | None

    notices: list[dict[str, Any]]
    about: str
    credit: str
    generated: bool
    set_aside: dict[str, str]
    settings: dict[str, Any]


_AS_THEY_ARE = ("name", "about", "credit", "generated", "set_aside", "settings")


def to_bytes(dataset: Dataset) -> bytes:
    arrays: list[pa.Array] = []

    def add(column: pd.Series) -> _Column:
        nominal = pd.Categorical(column) if kind_of(column) == "nominal" else None
        arrays.append(pa.array(column if nominal is None else nominal.codes))
        return _Column(name=column.name, values=None if nominal is None else nominal.categories.tolist())

    attributes = [add(column) for _, column in dataset.X.items()]
    arrays += [pa.array(label) for label in dataset.Y.to_numpy(np.int8).T]
    if dataset.test_rows is not None:
        arrays.append(pa.array(dataset.test_rows))
    record = _DatasetRecord(
        attributes=attributes,
        labels=list(map(str, dataset.Y.columns)),
        has_test_rows=dataset.test_rows is not None,
        adjust_only=None if dataset.adjust_only is None else [add(c) for _, c in dataset.adjust_only.items()],
        groups=None if dataset.groups is None else add(dataset.groups),
        notices=[notice.to_record() for notice in dataset.notices],
        **{name: getattr(dataset, name) for name in _AS_THEY_ARE},
    )
    table, columns = pa.table(arrays, list(map(str, range(len(arrays))))), io.BytesIO()
    with pa.ipc.new_file(columns, table.schema) as writer:
        writer.write_table(table)
    return archives.write_zip([(_RECORD, record.to_bytes()), (_COLUMNS, columns.getvalue())], level=1)


def from_bytes(content: bytes, source: str = "The stored dataset") -> Dataset:
    archive = archives.Archive(content, source, MAX_STORED_BYTES)
    record = _DatasetRecord.from_bytes(archive.read(_RECORD), source)
    try:
        table = pa.ipc.open_file(archive.read(_COLUMNS)).read_all()
        table.validate(full=True)
        return _dataset(record, iter(table.columns))
    except (LookupError, TypeError, ValueError, OSError, StopIteration, pa.ArrowException) as error:
        raise DamagedError(f"{source} is damaged. Import the data again.") from error


def _dataset(record: _DatasetRecord, arrays: Iterator[pa.ChunkedArray]) -> Dataset:
    dtypes: dict[str, pd.CategoricalDtype] = {}  # shared, since wide data has thousands of equal ones

    def take(column: _Column) -> Any:
        array = next(arrays)
        if column.values is None:
            return array.to_pandas() if pa.types.is_timestamp(array.type) else array.to_numpy()
        if (key := repr(column.values)) not in dtypes:
            is_text = all(isinstance(value, str) for value in column.values)
            dtypes[key] = pd.CategoricalDtype(pd.Index(column.values, dtype="str" if is_text else None))
        return pd.Categorical.from_codes(array.to_numpy(), dtype=dtypes[key])

    def table(columns: list[_Column]) -> pd.DataFrame:
        return pd.DataFrame({column.name: take(column) for column in columns})

    return Dataset(
        X=table(record.attributes),
        Y=as_labels(pd.DataFrame({name: next(arrays).to_numpy() for name in record.labels})),
        test_rows=next(arrays).to_numpy().astype(bool) if record.has_test_rows else None,
        adjust_only=None if record.adjust_only is None else table(record.adjust_only),
        groups=record.groups and pd.Series(take(record.groups), name=record.groups.name),
        notices=tuple(map(Notice.from_record, record.notices)),
        **{name: getattr(record, name) for name in _AS_THEY_ARE},
    )


@workspace.until_changed
def stored_fingerprint(path: Path) -> str:
    return from_bytes(path.read_bytes(), str(path)).fingerprint
