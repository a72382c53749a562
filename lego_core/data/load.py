"""A dataset from a name, a path or a DataFrame."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from lego_core.data.catalogue import library
from lego_core.data.cells import as_texts
from lego_core.data.dataset import Dataset
from lego_core.data.frames import Kind, kind_of
from lego_core.data.inference.reading import find_columns, type_columns, understand
from lego_core.data.layout import joins, margins
from lego_core.data.options import ReadOptions, flag
from lego_core.data.readers import sources
from lego_core.data.readers.dataframes import read_frame, value_as_text
from lego_core.data.readers.files import File
from lego_core.data.readers.sources import EXTENSIONS
from lego_core.data.table import Table
from lego_core.errors import LegoError
from lego_core.text.phrases import listed, quoted

__all__ = ["EXTENSIONS", "load", "load_for_prediction"]
Like: TypeAlias = pd.DataFrame | Mapping[str, Kind]
Source: TypeAlias = str | os.PathLike | pd.DataFrame | File


def load(source: Source, labels: Any = None, **options: Any) -> Dataset:
    """Load a built-in or imported dataset by name, or read a file or a DataFrame.

    `labels` names the label columns or one column of tags, or is a DataFrame of labels. `options` are the
    fields of `ReadOptions`. What was decided on the way is in the dataset's `notices`; what cannot be decided
    raises LegoError.
    """
    separate = labels if isinstance(labels, pd.DataFrame) else None
    reading = ReadOptions.of(labels=labels if separate is None else None, **options)
    if reference := _reference(source):
        return _select(library.open_dataset(reference), reading)
    table = _table(source, reading)
    if separate is not None:
        table = joins.add_labels(table, read_frame(separate, "the labels"), reading)
    return understand(table, reading, sources.name_of(table)).certain_dataset()


class NewRows(NamedTuple):
    """A file to predict on."""

    X: pd.DataFrame  # the attributes that the model knows
    others: pd.DataFrame  # every other column, such as names and identifiers, as the text that was typed
    notices: tuple[str, ...]


def load_for_prediction(source: Source, like: Like, **options: Any) -> NewRows:
    """Every row of a file, with the columns of `like` read as the kinds that they have there."""
    reading = ReadOptions.of(**options)
    kinds = {name: kind_of(c) for name, c in like.items()} if isinstance(like, pd.DataFrame) else dict(like)
    reference = _reference(source)
    table = (
        read_frame(library.open_dataset(reference).X, str(source))
        if reference
        else _table(source, reading, False)
    )
    found = _match_columns(table, list(kinds))
    used, absent = set(found.values()), np.zeros(len(table.lines), np.int8)
    others = {name: as_texts(cells).to_pandas() for name, cells in table.columns.items() if name not in used}
    table.columns = {name: table.columns.get(found[name], absent) for name in kinds}
    typed = type_columns(table, reading, kinds)
    for name, column in typed.columns.items():
        if column.typed.problem:
            # Its kind is the model's, so the advice to change it does not apply.
            raise LegoError(column.typed.problem.split(", or make the column")[0].rstrip(".") + ".")
        if column.typed.note:
            typed.notices.append(f"In {quoted(name)}: {column.typed.note}.")
    values = {name: column.values for name, column in typed.columns.items()}
    if isinstance(like, pd.DataFrame):
        values |= {name: _as_known(values[name], like[name]) for name in kinds if kinds[name] == "nominal"}
    X = pd.DataFrame(values)
    return NewRows(X, pd.DataFrame(others, index=X.index), tuple(typed.notices))


def _match_columns(table: Table, names: list[str]) -> dict[str, str]:
    """The table's column for each name, whatever its letter case and spacing."""
    loose = {" ".join(name.casefold().split()): name for name in reversed(table.columns)}
    found = {
        name: name if name in table.columns else loose.get(" ".join(name.casefold().split()), "")
        for name in names
    }
    lacking = [
        name for name in names if not found[name] and not (table.sparse and re.fullmatch(r"x\d+", name))
    ]
    if lacking:
        raise LegoError(
            f"{table.source} lacks {listed(lacking)}, which the model was trained on. "
            f"Add or rename columns; it has {listed(list(table.columns))}."
        )
    return found


def _as_known(values: pd.Categorical, known: pd.Series) -> pd.Categorical:
    """Spell categories as the training data did: the number 1 or True for "1" or "TRUE", "1" for "1.0"."""

    def key(value: Any) -> str:
        return str(value_as_text(value)).casefold().removesuffix(".0")

    categories = [False, True] if known.dtype.kind == "b" else pd.Categorical(known).categories.tolist()
    if set(categories).issuperset(values.categories):
        return values
    by_key = {key(value): value for value in categories} | {value: value for value in categories}
    spelled = [by_key.get(text, by_key.get(key(text), text)) for text in values.categories]
    codes, distinct = pd.factorize(pd.Index(spelled))
    return pd.Categorical.from_codes(np.append(codes, -1)[values.codes], distinct)


def _reference(source: Source) -> str | None:
    """A file of that name comes before a dataset of that name."""
    if not isinstance(source, str) or os.path.isfile(os.path.expanduser(source)):  # noqa: PTH111, PTH113
        return None
    if (reference := library.find(source)) or Path(source).suffix or len(Path(source).parts) > 1:
        return reference
    names = [title if key.startswith("imported-") else key for key, title in library.available().items()]
    raise LegoError(
        f"There is no file or dataset {quoted(source)}. Give a path, or one of {listed(names, 30)}."
    )


def _table(source: Source, options: ReadOptions, labelled: bool = True) -> Table:
    if isinstance(source, pd.DataFrame):
        if options.labels_file or options.test_file:
            raise LegoError(
                "labels_file and test_file go with a file. With a DataFrame, pass labels=DataFrame."
            )
        table = sources.require_rows(read_frame(source))
        return margins.without_totals(table, options) if labelled else table
    if isinstance(source, File):
        files = sources.unpacked([source])
    elif isinstance(source, str | os.PathLike):
        files, options = sources.gather(Path(source), options)
    else:
        raise LegoError(f"Cannot load a {type(source).__name__}. Give a name, a path or a DataFrame.")
    return sources.assemble(files if labelled else [f for f in files if f.suffix != ".xml"] or files, options)


def _select(dataset: Dataset, options: ReadOptions) -> Dataset:
    """A named dataset is already read, so only its labels can be narrowed and its attributes set aside."""
    if others := [name for name in options.given() if name not in ("labels", "ignore")]:
        raise LegoError(
            f"{flag(others[0])} applies to a file, and {dataset.name} is already read. Leave it out."
        )
    if not options.given():
        return dataset
    labels = find_columns(read_frame(dataset.Y, f"{dataset.name}'s labels"), options.labels) or list(
        dataset.Y
    )
    ignored = find_columns(read_frame(dataset.X, dataset.name), options.ignore)
    return replace(
        dataset,
        X=dataset.X.drop(columns=ignored),
        Y=dataset.Y[[name for name in dataset.Y if name in labels]],
        set_aside=dataset.set_aside | dict.fromkeys(ignored, "as asked"),
    )
