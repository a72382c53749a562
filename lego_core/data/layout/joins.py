"""Tables that belong together: training and test rows, or attributes and labels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from lego_core.data import limits
from lego_core.data.cells import as_texts, as_words
from lego_core.data.inference.columns import Column
from lego_core.data.inference.roles import why_useless
from lego_core.data.notices import Notice
from lego_core.data.options import ReadOptions
from lego_core.data.table import Cells, Table
from lego_core.errors import LegoError
from lego_core.text.phrases import listed, quoted


def _joined(first: Cells, second: Cells) -> Cells:
    if isinstance(first, pd.Categorical) and isinstance(second, pd.Categorical):
        return pd.api.types.union_categoricals([first, second])
    arrays = isinstance(first, np.ndarray) and isinstance(second, np.ndarray)
    if arrays and (first.dtype.kind == "M") == (second.dtype.kind == "M"):
        return np.concatenate([first, second])
    return pa.concat_arrays([as_texts(first), as_texts(second)])


def add_test_rows(train: Table, test: Table) -> Table:
    """Columns are matched by name."""
    names, tables = list(dict.fromkeys([*train.columns, *test.columns])), (train, test)
    labels = train.labels or test.labels
    limits.check_shape(train.source, len(train.lines) + len(test.lines), len(names))
    if train.sparse and test.sparse:
        labels = tuple(sorted({*train.labels, *test.labels}, key=int))
        names = [*sorted(set(names) - set(labels), key=lambda name: int(name[1:])), *labels]
    for table, other in (tables, tables[::-1]):
        if not table.sparse and (lacking := [name for name in names if name not in table.columns]):
            raise LegoError(
                f"{table.source} lacks {listed(lacking)}, which {other.source} has. "
                "Give both the same columns."
            )
    columns = {
        name: _joined(*(table.columns.get(name, np.zeros(len(table.lines), np.int8)) for table in tables))
        for name in names
    }
    return replace(
        train,
        columns=columns,
        lines=np.concatenate([train.lines, test.lines]),
        numbers=np.concatenate([train.numbers, train.numbers[-1] + test.numbers]),
        labels=labels,
        missing=train.missing or test.missing,
        test_rows=np.repeat([False, True], [len(train.lines), len(test.lines)]),
        test_part=test,
        notices=list(dict.fromkeys(train.notices + test.notices)),
    )


def _keys(table: Table, name: str) -> pd.Index:
    words = as_words(table.columns[name])
    return pd.Index(words.spread(np.array(words.texts.to_pylist(), object), ""))


def _with_shared_identifier(table: Table, labels: Table, options: ReadOptions) -> Table:
    """The labels' first column under the table's name for it, if both hold the same identifiers."""
    first, *others = labels.columns
    if not others or not _keys(labels, first).is_unique:
        return labels
    for name in table.columns:
        is_identifier = why_useless(Column(table, name, options)) == "identifier"
        if is_identifier and _keys(table, name).isin(_keys(labels, first)).all():
            renamed = dict(zip([name, *others], labels.columns.values(), strict=True))
            return replace(labels, columns=renamed)
    return labels


def add_labels(table: Table, labels: Table, options: ReadOptions) -> Table:
    """Rows are matched by an identifier that both tables have, or else by position."""
    notices = table.notices + labels.notices
    if labels.understood.get("header_row") == 0 or (
        all(map(str.isdecimal, labels.columns)) and set(labels.columns) & set(table.columns)
    ):
        renamed = {f"label {name.split()[-1]}": cells for name, cells in labels.columns.items()}
        labels = replace(labels, columns=renamed)
    if not set(labels.columns) & set(table.columns):
        labels = _with_shared_identifier(table, labels, options)
    shared = [name for name in labels.columns if name in table.columns]
    key = next((name for name in shared if _keys(labels, name).is_unique), None)
    if key is not None:
        positions = _keys(labels, key).get_indexer(_keys(table, key))
        if (positions < 0).any():
            row = int(positions.argmin())
            raise LegoError(
                f"{labels.source} has no {quoted(key)} {quoted(_keys(table, key)[row])}, which is in "
                f"{table.place(row)}. Add its labels, or delete that row."
            )
        unused = len(labels.lines) - len(set(positions))
        notices.append(
            Notice(
                f"Labels were matched to rows by {quoted(key)}"
                + (f"; {unused:,} had no row." if unused else ".")
            )
        )
        labels = labels.take(positions)
    elif len(labels.lines) != len(table.lines):
        raise LegoError(
            f"{table.source} has {len(table.lines):,} rows, but {labels.source} has {len(labels.lines):,}. "
            "Give them the same rows in the same order, or an identifier column of the same name."
        )
    for name in shared:
        if not _keys(table, name).equals(_keys(labels, name)):
            raise LegoError(
                f"Column {quoted(name)} differs between {table.source} and {labels.source}. Rename one, "
                "or sort both alike."
            )
    own = [name for name in labels.columns if name not in shared]
    identifiers = [
        name
        for name in own[:1]
        if len(own) > 1 and why_useless(Column(labels, name, options)) == "identifier"
    ]
    if key is None:
        notices.append(Notice(f"The labels of {labels.source} were matched to rows by position."))
    if not own:
        raise LegoError(
            f"{labels.source} has no column that {table.source} lacks. Check the file with the labels."
        )
    return replace(
        table,
        columns=table.columns | {name: labels.columns[name] for name in own},
        labels=tuple(name for name in own if name not in identifiers),
        key=key or "",
        label_part=labels,
        notices=list(dict.fromkeys(notices)),
    )
