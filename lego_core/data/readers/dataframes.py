"""DataFrames, and the Parquet files that hold them."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lego_core.data import limits
from lego_core.data.cells import number_as_text, tidy
from lego_core.data.notices import Notice
from lego_core.data.readers.files import File
from lego_core.data.table import Cells, Table, compact, unique_names
from lego_core.errors import LegoError


def read_frame(frame: pd.DataFrame, source: str = "the DataFrame") -> Table:
    limits.check_shape(source, *frame.shape)
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named)
    notices: list[Notice] = []
    titles = (" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns)
    names = unique_names(map(tidy, titles), notices)
    columns = {name: _cells(column) for name, (_, column) in zip(names, frame.items(), strict=True)}
    return Table(
        source,
        columns,
        np.arange(len(frame)) + 1,
        "",
        typed=True,
        notices=notices,
        understood={"format": "DataFrame"},
    )


def value_as_text(value: Any) -> str | None:
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        items = sorted(map(str, value)) if isinstance(value, set | frozenset) else map(str, value)
        return "[" + ", ".join(f"'{item}'" if '"' in item else f'"{item}"' for item in items) + "]"
    if pd.isna(value) is True:
        return None
    return number_as_text(float(value)) if isinstance(value, float | np.floating) else str(value)


def _cells(column: pd.Series) -> Cells:
    column = column.infer_objects()
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, texts = pd.factorize(pd.Index(map(value_as_text, column.cat.categories), dtype="str"))
        return pd.Categorical.from_codes(np.append(codes, -1)[column.cat.codes], texts)
    if column.dtype.kind == "M":
        return pd.to_datetime(column, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if column.dtype.kind in "iuf":
        return compact(column.to_numpy(np.float64, na_value=np.nan))
    return pa.array(list(map(value_as_text, column)), pa.string())


def read_parquet(file: File) -> Table:
    import pyarrow.parquet  # slow to import

    try:
        parquet = pyarrow.parquet.ParquetFile(pa.BufferReader(file.content))
        facts = parquet.metadata
        limits.check_shape(file.name, facts.num_rows, facts.num_columns)
        size = sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
        limits.check_bytes(file.name, size, limits.MAX_STORED_BYTES)
        frame = parquet.read().to_pandas()
    except LegoError:
        raise
    except (pa.ArrowException, OSError, ValueError, TypeError, KeyError) as error:
        raise LegoError(
            f"{file.name} cannot be read as Parquet: it is damaged or cut short. Export it again."
        ) from error
    table = read_frame(frame, file.name)
    table.understood = {"format": "Parquet"}
    return table
