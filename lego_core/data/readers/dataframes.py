"""DataFrames, and the files that hold one: Parquet, JSON Lines, Stata and SPSS."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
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

_SCALE = 12  # the most steps of a scale


def read_frame(frame: pd.DataFrame, source: str = "the DataFrame", kind: str = "DataFrame") -> Table:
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
        understood={"format": kind},
    )


def value_as_text(value: Any) -> str | None:
    if isinstance(value, list | tuple | set | frozenset | dict | np.ndarray):
        return json.dumps(value, ensure_ascii=False, skipkeys=True, default=_as_json)
    if pd.isna(value) is True:
        return None
    return number_as_text(float(value)) if isinstance(value, float | np.floating) else str(value)


def _as_json(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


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


@contextmanager
def _reporting_damage(file: File, kind: str) -> Iterator[None]:
    try:
        yield
    except LegoError:
        raise
    except Exception as error:  # each library fails in its own ways
        raise LegoError(
            f"{file.name} cannot be read as {kind}: it is damaged or cut short. Export it again."
        ) from error


def read_parquet(file: File) -> Table:
    import pyarrow.parquet  # slow to import

    with _reporting_damage(file, "Parquet"):
        parquet = pyarrow.parquet.ParquetFile(pa.BufferReader(file.content))
        facts = parquet.metadata
        limits.check_shape(file.name, facts.num_rows, facts.num_columns)
        size = sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
        limits.check_bytes(file.name, size, limits.MAX_STORED_BYTES)
        return read_frame(parquet.read().to_pandas(maps_as_pydicts="lossy"), file.name, "Parquet")


def read_json(file: File) -> Table:
    """One object for each row: on a line each, or in one list."""
    is_list, records = file.text.lstrip().startswith("["), list[Any]()
    for line, text in enumerate([file.text] if is_list else file.text.split("\n"), 1):
        try:
            records += json.loads(text) if is_list else [json.loads(text)] if text.strip() else []
        except (ValueError, RecursionError) as error:
            line += getattr(error, "lineno", 1) - 1
            raise LegoError(
                f"{file.name}, line {line} is not valid JSON. Give one whole object for each row, "
                "on a line each or in one list."
            ) from error
    if others := [number for number, record in enumerate(records, 1) if not isinstance(record, dict)]:
        raise LegoError(f"Record {others[0]} of {file.name} is no JSON object. Give one for each row.")
    limits.check_shape(file.name, len(records), len(set().union(*records)), sheet=True)
    with _reporting_damage(file, "JSON"):
        return read_frame(pd.DataFrame(records), file.name, "JSON")


def read_statistics_file(file: File, kind: str) -> Table:
    """Stata or SPSS, with value labels in place of their codes."""
    import pyreadstat  # slow to import

    read = pyreadstat.read_dta if kind == "Stata" else pyreadstat.read_sav
    with _reporting_damage(file, kind):
        _, facts = read(io.BytesIO(file.content), metadataonly=True)
        limits.check_shape(file.name, facts.number_rows or 0, facts.number_columns or 0)
        frame, _ = read(io.BytesIO(file.content), apply_value_formats=True)
        # Among many plain numbers, a label such as "Refused" is a stray word, not one more category.
        many = [name for name, column in frame.select_dtypes("category").items() if column.nunique() > _SCALE]
        return read_frame(frame.astype(dict.fromkeys(many, object)), file.name, kind)
