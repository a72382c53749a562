"""A dataset from a name, a path or a DataFrame: the readers, then layout, then inference."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from lego_core.data.catalogue import library
from lego_core.data.dataset import Dataset
from lego_core.data.inference.columns import Column
from lego_core.data.inference.interpret import Reading, interpret
from lego_core.data.inference.roles import as_groups
from lego_core.data.layout import joins
from lego_core.data.layout.sheets import find_table
from lego_core.data.notices import flag
from lego_core.data.options import ReadOptions
from lego_core.data.readers import excel, formats, mulan, sources
from lego_core.data.readers.dataframes import read_frame
from lego_core.data.readers.files import File
from lego_core.data.table import Table
from lego_core.errors import LegoError
from lego_core.text.phrases import listed, quoted

type Source = str | os.PathLike | pd.DataFrame | File


def load(source: Source, labels: Any = None, **options: Any) -> Dataset:
    """Load a dataset by name, or read it from a file or a DataFrame.

    Parameters
    ----------
    source : str, path or DataFrame
        A file, or the name of a built-in or imported dataset.
    labels : str, list of str or DataFrame, optional
        The label columns, a range ``"first..last"``, one column of tags, or a table of labels. By default
        they are worked out.
    **options
        How to read it, as listed in docs/data.md: ``sheet``, ``separator``, ``decimal``, ``missing``,
        ``present_above``, ``text``, ``groups``, ``adjust_only``, ``ignore`` and so on.

    Returns
    -------
    Dataset
        What was decided on the way is in its ``notices``.

    Raises
    ------
    LegoError
        If something cannot be decided. The message names the place and the option that settles it.

    Examples
    --------
    >>> import pandas as pd
    >>> import lego_core as lego
    >>> trips = pd.DataFrame({"age": [34, 51, 28], "modes": ["bus; bike", "bike", "bus"]})
    >>> lego.load(trips, labels="modes").Y
       bus  bike
    0    1     1
    1    0     1
    2    1     0
    """
    separate = labels if isinstance(labels, pd.DataFrame) else None
    reading = ReadOptions.of(labels=labels if separate is None else None, **options)
    if reference := find_reference(source):
        return _select(library.open_dataset(reference), reading)
    table = read_source(source, reading)
    if separate is not None:
        table = joins.add_labels(table, read_frame(separate, "the labels"), reading)
    return understand(table, reading).certain_dataset()


def read_source(source: Source, options: ReadOptions, needs: Sequence[str] | None = None) -> Table:
    """`needs` names a model's columns, if these are rows to predict on."""
    if isinstance(source, pd.DataFrame):
        if options.labels_file or options.test_file:
            raise LegoError(
                "labels_file and test_file go with a file. With a DataFrame, pass labels=DataFrame."
            )
        return find_table(read_frame(source), options, needs)
    if isinstance(source, File):
        return read_files(sources.unpacked([source]), options, needs)
    if isinstance(source, str | os.PathLike):
        return read_files(*sources.gather(Path(source), options), needs)
    raise LegoError(f"Cannot load a {type(source).__name__}. Give a name, a path or a DataFrame.")


def read_files(files: list[File], options: ReadOptions, needs: Sequence[str] | None = None) -> Table:
    parts = sources.assign_parts(files, options)
    # The sheet, separator and header row that were asked for describe the main file.
    own = replace(
        options, sheet=options.labels_sheet, separator=None, header_row=0 if options.header_row == 0 else None
    )

    def read_part(part: sources.Part) -> Table:
        table = find_table(formats.read(part.data, options), options, needs)
        if options.labels_sheet and not excel.is_workbook(part.labels or part.data):
            raise LegoError(
                f"{(part.labels or part.data).name} is no workbook, so it has no sheet of labels."
            )
        if labels := part.labels or (options.labels_sheet and part.data):
            table = joins.add_labels(table, find_table(formats.read(labels, own), own), options)
        return table

    table = read_part(parts.train)
    if parts.test:
        table = joins.add_test_rows(table, read_part(parts.test))
    if parts.xml and needs is None:
        mulan.name_labels(table, parts.xml)
    return table


def name_of(table: Table) -> str:
    """A name for what the table holds."""
    if table.understood["format"] == "DataFrame":
        return "DataFrame"
    return sources.dataset_name(table.source) if table.test_part else File(table.source, b"").stem


def understand(table: Table, options: ReadOptions) -> Reading:
    return interpret(joins.gather_long_rows(table, options), options, name_of(table))


def find_reference(source: Source) -> str | None:
    """A file of that name comes before a dataset of that name."""
    if not isinstance(source, str) or os.path.isfile(os.path.expanduser(source)):  # noqa: PTH111, PTH113
        return None
    if (reference := library.find(source)) or Path(source).suffix or len(Path(source).parts) > 1:
        return reference
    names = [title if key.startswith("imported-") else key for key, title in library.available().items()]
    raise LegoError(
        f"There is no file or dataset {quoted(source)}. Give a path, or one of {listed(names, 30)}."
    )


def _select(dataset: Dataset, options: ReadOptions) -> Dataset:
    """A named dataset is already read, so only the roles of its columns can change."""
    if others := [
        name for name in options.given() if name not in ("labels", "ignore", "adjust_only", "groups")
    ]:
        raise LegoError(
            f"{flag(others[0])} applies to a file, and {dataset.name} is already read. Leave it out."
        )
    if not options.given():
        return dataset
    labels = read_frame(dataset.Y, f"{dataset.name}'s labels").find(options.labels) or list(dataset.Y)
    table = read_frame(dataset.X, dataset.name)
    ignored, adjusted = table.find(options.ignore), table.find(options.adjust_only)
    grouping = table.find([options.groups] if options.groups else [])
    return replace(
        dataset,
        X=dataset.X.drop(columns=[*ignored, *adjusted, *grouping]),
        Y=dataset.Y[[name for name in dataset.Y if name in labels]],
        set_aside=dataset.set_aside | dict.fromkeys(ignored, "as asked"),
        adjust_only=pd.concat([dataset.adjust_only, dataset.X[adjusted]], axis=1)
        if adjusted
        else dataset.adjust_only,
        groups=as_groups(Column(table, grouping[0], options)) if grouping else dataset.groups,
    )
