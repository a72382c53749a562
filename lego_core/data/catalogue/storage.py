"""A dataset as bytes: a zip of `dataset.json` and `columns.arrow`, exact and free of code (docs/data.md)."""

import io
import zipfile
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lego_core.data import limits
from lego_core.data.dataset import Dataset
from lego_core.data.frames import as_labels, kind_of
from lego_core.data.readers.arff_header import categories
from lego_core.data.readers.files import File, unpack
from lego_core.errors import LegoError
from lego_core.storage import workspace

_FORMAT, _VERSION = "dataset", 1


def to_bytes(dataset: Dataset) -> bytes:
    attributes, arrays = [], []
    for name, column in dataset.X.items():
        entry: dict[str, Any] = {"name": name}
        if kind_of(column) == "nominal":
            nominal = pd.Categorical(column)
            entry["values"], column = nominal.categories.tolist(), nominal.codes
        attributes.append(entry)
        arrays.append(pa.array(column))
    arrays += [pa.array(label) for label in dataset.Y.to_numpy(np.int8).T]
    if dataset.test_rows is not None:
        arrays.append(pa.array(dataset.test_rows))
    record = {
        "name": dataset.name,
        "attributes": attributes,
        "labels": list(dataset.Y.columns),
        "has_test_rows": dataset.test_rows is not None,
        "notices": dataset.notices,
        "about": dataset.about,
        "credit": dataset.credit,
        "generated": dataset.generated,
        "set_aside": dataset.set_aside,
        "settings": dataset.settings,
    }
    table, columns, packed = pa.table(arrays, list(map(str, range(len(arrays))))), io.BytesIO(), io.BytesIO()
    with pa.ipc.new_file(columns, table.schema) as writer:
        writer.write_table(table)
    parts = {
        "dataset.json": workspace.encode_record(_FORMAT, _VERSION, record),
        "columns.arrow": columns.getvalue(),
    }
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            # A ZipInfo has a fixed date, so equal datasets give equal bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return packed.getvalue()


def from_bytes(content: bytes, source: str = "The stored dataset") -> Dataset:
    parts = {file.name: file.content for file in unpack(File(source, content), limits.MAX_STORED_BYTES)}
    record = workspace.decode_record(parts.get("dataset.json", b""), _FORMAT, _VERSION, source)
    try:
        table = pa.ipc.open_file(parts["columns.arrow"]).read_all()
        table.validate(full=True)
        return _dataset(record, table)
    except (KeyError, TypeError, ValueError, OSError, StopIteration, pa.ArrowException) as error:
        raise LegoError(f"{source} is damaged. Import the data again.") from error


def _dataset(record: dict[str, Any], table: pa.Table) -> Dataset:
    arrays, attributes = iter(table.columns), {}
    for entry in record["attributes"]:
        values, array = entry.get("values"), next(arrays)
        if values is None:
            attributes[entry["name"]] = (
                array.to_pandas() if pa.types.is_timestamp(array.type) else array.to_numpy()
            )
        else:
            is_text = all(isinstance(value, str) for value in values)
            dtype = categories(tuple(values)) if is_text else pd.CategoricalDtype(values)
            attributes[entry["name"]] = pd.Categorical.from_codes(array.to_numpy(), dtype=dtype)
    labels = as_labels(pd.DataFrame({name: next(arrays).to_numpy() for name in record["labels"]}))
    return Dataset(
        str(record["name"]),
        pd.DataFrame(attributes),
        labels,
        test_rows=next(arrays).to_numpy().astype(bool) if record["has_test_rows"] else None,
        notices=tuple(record["notices"]),
        about=str(record["about"]),
        credit=str(record["credit"]),
        generated=bool(record["generated"]),
        set_aside=dict(record["set_aside"]),
        settings=dict(record["settings"]),
    )
