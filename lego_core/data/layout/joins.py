"""Tables that belong together: training and test rows, or attributes and labels, wide or long."""

import json
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from lego_core.data import limits
from lego_core.data.cells import as_texts, as_words
from lego_core.data.inference import binary, roles, tags
from lego_core.data.inference.columns import Column
from lego_core.data.notices import Notice, ReadError, Remedy, warning
from lego_core.data.options import ReadOptions
from lego_core.data.table import Cells, Table, loosely
from lego_core.errors import LegoError
from lego_core.text.phrases import counted, listed, quoted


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
    if not others:
        return labels
    theirs = _keys(labels, first)
    for name in table.columns:
        is_identifier = roles.why_useless(Column(table, name, options)) == roles.IDENTIFIER
        ours = _keys(table, name)
        # A long table omits rows without labels. Only its name tells its key from a label's 0 and 1.
        is_long = roles.is_named_as_identifier(first) and theirs.isin(ours).all()
        if is_identifier and (ours.isin(theirs).all() if theirs.is_unique else is_long):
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
    is_aligned = all(_keys(table, name).equals(_keys(labels, name)) for name in shared)
    if key is None and not is_aligned and len(shared) < len(labels.columns):
        return _add_long(table, labels, max(shared, key=lambda name: _keys(table, name).nunique()), options)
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
        if key is None
        and len(own) > 1
        and roles.why_useless(Column(labels, name, options)) == roles.IDENTIFIER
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


def _long_columns(labels: Table, own: list[str], options: ReadOptions) -> tuple[str, np.ndarray | None]:
    """The column that names each entry's label, and each entry's amount, if one is given."""
    columns = [Column(labels, name, options) for name in own]
    named = [name for name in own if loosely(name) in map(loosely, options.labels)]
    words = [c.name for c in columns if c.typed.kind == "nominal" and binary.read_binary(c).problem]
    names = named or (own if len(own) == 1 else words)
    if len(names) != 1:
        raise ReadError(
            f"{labels.source} has several entries for a row. Which column names the label is unclear.",
            *(Remedy(f"take {quoted(name)}", "labels", (name,)) for name in (words or own)[:5]),
        )
    amounts = [c for c in columns if c.name not in (*names, *words) and c.typed.kind != "date"]
    if len(found := [column.name for column in amounts]) > 1:
        aside = {
            name: (*options.ignore, *(other for other in found if other != name)) for name in ("", *found[:4])
        }
        raise ReadError(
            f"In {labels.source}, each of {listed(found)} could be a label's amount.",
            *(Remedy(f"take {quoted(name) if name else 'none'}", "ignore", aside[name]) for name in aside),
        )
    for column in amounts:
        if column.typed.problem:
            raise ReadError(column.typed.problem)
        is_number = column.typed.kind == "numeric"
        values = np.asarray(column.values if is_number else binary.read_binary(column).codes, float)
        if (unknown := ~(values >= 0)).any():
            where = f"{labels.line_word or 'row'} {labels.lines[unknown.argmax()]} of {labels.source}"
            fact = f"Column {quoted(column.name)} is unknown or negative in {where}."
            raise ReadError(
                fact,
                Remedy("correct it"),
                Remedy("set it aside, so that every entry counts", "ignore", (*options.ignore, column.name)),
            )
        return names[0], values
    return names[0], None


def _add_long(table: Table, labels: Table, key: str, options: ReadOptions) -> Table:
    """A table with an entry for each row and label becomes one column of tags, with their amounts."""
    own = [name for name in labels.columns if name not in table.columns]
    ignored = [name for name in own if loosely(name) in map(loosely, options.ignore)]
    name, amounts = _long_columns(labels, [name for name in own if name not in ignored], options)
    ours, theirs = _keys(table, key), _keys(labels, key)
    if not (matched := theirs.isin(ours) & (theirs != "")).any():
        raise LegoError(
            f"No {quoted(key)} of {labels.source} is in {table.source}. Write them alike in both."
        )
    entries = defaultdict[str, Counter[str]](Counter)
    for at, (row, label) in enumerate(zip(theirs, _keys(labels, name), strict=True)):
        if row and label:
            entries[row][label] += 1 if amounts is None else amounts[at]
    cells = [json.dumps([{"name": n, "count": c} for n, c in entries[row].items()]) for row in ours]
    fact = f"The entries of {labels.source} were gathered by {quoted(key)}, as the labels in {quoted(name)}."
    notices = [*table.notices, *labels.notices, Notice(fact)]
    if without := sum(not entries[row] for row in ours):
        notices.append(Notice(f"Without an entry, and so without any label: {counted(without, 'row')}."))
    if unused := int(np.count_nonzero(~matched)):
        notices.append(
            warning(f"Left out: {counted(unused, 'entry', 'entries')} whose {quoted(key)} has no row.")
        )
    columns = dict.fromkeys(ignored, pa.nulls(len(ours), pa.string())) | {name: pa.array(cells)}
    return replace(
        table,
        columns=table.columns | columns,
        labels=(name,),
        key=key,
        label_part=replace(labels, columns={}),
        notices=list(dict.fromkeys(notices)),
    )


def gather_long_rows(table: Table, options: ReadOptions) -> Table:
    """A single table is long if it repeats a row, identifier and all, for each of that row's labels."""
    named = [name for name in table.columns if (loosely(name),) == tuple(map(loosely, options.labels))]
    if not named or table.test_part or table.label_part:
        return table
    column, others = Column(table, named[0], options), [name for name in table.columns if name not in named]
    if column.typed.kind != "nominal" or binary.may_be_binary(column) or tags.looks_like_tags(column):
        return table
    for key in filter(roles.is_named_as_identifier, others):
        codes, _ = pd.factorize(keys := _keys(table, key))
        firsts = np.flatnonzero(~keys.duplicated())
        same = (as_words(table.columns[name]).codes for name in others)
        if (
            len(firsts) < len(keys)
            and "" not in keys
            and all((each == each[firsts[codes]]).all() for each in same)
        ):
            rows = replace(table, columns={name: table.columns[name] for name in others}).take(firsts)
            entries = replace(table, columns={name: table.columns[name] for name in (key, *named)})
            return _add_long(rows, entries, key, options)
    return table
