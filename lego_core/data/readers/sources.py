"""From one or several files to one table: which file plays which part, and which reader it needs."""

import re
from dataclasses import replace
from pathlib import Path

from lego_core.data.layout import joins, margins
from lego_core.data.options import ReadOptions
from lego_core.data.readers.arff import read_arff
from lego_core.data.readers.dataframes import read_parquet
from lego_core.data.readers.delimited import read_delimited
from lego_core.data.readers.excel import is_workbook, read_workbook
from lego_core.data.readers.files import File, read_file, unpack
from lego_core.data.readers.libsvm import looks_like_libsvm, read_libsvm
from lego_core.data.readers.mulan import name_labels
from lego_core.data.table import Table
from lego_core.errors import LegoError
from lego_core.text.phrases import listed

EXTENSIONS = (
    *("csv", "tsv", "tab", "txt", "dat", "data", "xlsx", "xlsm", "xls", "parquet", "pq"),
    *("arff", "xml", "libsvm", "svm", "svmlight", "gz", "bz2", "zip"),
)
_NOT_TABLES = {
    ".json",
    ".jsonl",
    ".html",
    ".htm",
    ".pdf",
    ".docx",
    ".md",
    ".sav",
    ".dta",
    ".rds",
    ".pkl",
    ".npy",
}
_PAPERWORK = re.compile(r"(readme|licen[cs]e|citation|codebook|changelog)", re.IGNORECASE)
_TEST = re.compile(r"(?<![a-z])(test(ing)?|tst)(?![a-z])", re.IGNORECASE)
_TRAIN = re.compile(r"(?<![a-z])(train(ing)?|tra)(?![a-z])", re.IGNORECASE)
_LABELS = re.compile(r"(?<![a-z])(labels?|targets?|tags|y)(?![a-z])", re.IGNORECASE)
_WEB_PAGE = re.compile(rb"\W{0,20}<(!doctype|html|table|\?xml)\b", re.IGNORECASE)
_ARFF = re.compile(r"(?:\s*+%.*+)*+\s*+@(relation|attribute)\s", re.IGNORECASE)


def title_of(name: str) -> str:
    """`emotions` for emotions-train.arff."""
    stem = File(name, b"").stem
    return _TEST.sub("", _TRAIN.sub("", stem)).strip("-_. ") or stem


def gather(path: str | Path, options: ReadOptions) -> tuple[list[File], ReadOptions]:
    """The files that a path and the options name, and an ARFF file's XML if it lies beside it."""
    files = unpacked([read_file(path)])
    for option in ("labels_file", "test_file"):
        other = getattr(options, option)
        if other is not None and (
            Path(other).expanduser().is_file() or other not in [file.name for file in files]
        ):
            found = unpacked([read_file(other)])
            if found[0].name in [file.name for file in files]:
                found[0] = replace(found[0], name=f"{Path(other).absolute().parent.name}/{found[0].name}")
            files, options = files + found, replace(options, **{option: found[0].name})  # type: ignore[arg-type]
    if (
        files[0].suffix == ".arff"
        and not options.labels_file
        and all(file.suffix != ".xml" for file in files)
    ):
        beside = {entry.name.casefold(): entry for entry in Path(path).expanduser().parent.iterdir()}
        names = (f"{stem}.xml".casefold() for stem in (files[0].stem, title_of(files[0].name)))
        files += [read_file(beside[name]) for name in names if name in beside][:1]
    return files, options


def unpacked(files: list[File]) -> list[File]:
    """Without the paperwork that archives carry."""
    found = [inner for file in files for inner in unpack(file)]
    useful = [file for file in found if file.suffix not in _NOT_TABLES and not _PAPERWORK.match(file.name)]
    if not found:
        raise LegoError(f"{files[0].name} is an empty archive. Pack the data again.")
    return useful or found


def read_table(file: File, options: ReadOptions) -> Table:
    """The format is told from the content, since file names are often wrong."""
    if file.content.startswith(b"PAR1") or file.suffix == ".parquet":
        table = margins.without_totals(read_parquet(file), options)
    elif is_workbook(file):
        table = read_workbook(file, options)
    elif file.suffix in _NOT_TABLES or _WEB_PAGE.match(file.content):
        raise LegoError(
            f"{file.name} is not a format that can be read. Save it as CSV, Excel, Parquet, ARFF or LIBSVM."
        )
    elif file.suffix == ".arff" or _ARFF.match(file.text):
        table = read_arff(file)
    elif file.suffix in (".libsvm", ".svm", ".svmlight") or (
        not options.separator and looks_like_libsvm(file.text)
    ):
        table = read_libsvm(file)
    else:
        table = read_delimited(file, options)
    return require_rows(table)


def require_rows(table: Table) -> Table:
    if not len(table.lines) or not (table.columns or table.sparse):
        raise LegoError(
            f"There are no rows of data in {table.source}. Export the table again, with its rows."
        )
    return table


def assemble(files: list[File], options: ReadOptions) -> Table:
    """The options say which file holds the labels or the test rows; failing that, the names do."""
    xml = [file for file in files if file.suffix == ".xml"]
    xml = [file for file in xml if file.name == options.labels_file] or xml
    tables = [file for file in files if file.suffix != ".xml"]
    if not tables:
        raise LegoError(f"{xml[0].name} only names labels. Give the ARFF file, with this one beside it.")
    test = [file for file in tables if file.name == options.test_file]
    if not test and len(tables) > 1:
        test = [file for file in tables if _TEST.search(file.stem) and file.name != options.labels_file]
    train = [file for file in tables if file not in test]
    if not train:
        train, test = test, []
    # Mulan's archives hold the whole dataset beside its two parts.
    parts = {title_of(file.name) for file in train if test and _TRAIN.search(file.stem)}
    train = [file for file in train if _TRAIN.search(file.stem) or file.stem not in parts]
    if len(xml) > 1:
        raise LegoError(
            f"Several files name labels: {listed([file.name for file in xml])}. Choose one (--labels-file)."
        )
    table = _with_labels(train, options)
    if test:
        table = joins.add_test_rows(table, _with_labels(test, options))
    if xml:
        name_labels(table, xml[0])
    return table


def _with_labels(files: list[File], options: ReadOptions) -> Table:
    if len(files) == 1:
        return read_table(files[0], options)
    labels = [file for file in files if file.name == options.labels_file]
    labels = labels or [file for file in files if _LABELS.search(file.stem)]
    if len(files) > 2 or len(labels) != 1:
        raise LegoError(
            f"It is not clear how {listed([file.name for file in files])} belong together. Give one table, "
            "or say which holds the labels (--labels-file) or the test rows (--test-file)."
        )
    (data,) = (file for file in files if file is not labels[0])
    # The sheet, separator and header row that were asked for describe the main file.
    own_layout = replace(
        options, sheet=None, separator=None, header_row=0 if options.header_row == 0 else None
    )
    return joins.add_labels(read_table(data, options), read_table(labels[0], own_layout), options)


def name_of(table: Table) -> str:
    """A name for the dataset."""
    if table.understood["format"] == "DataFrame":
        return "DataFrame"
    return title_of(table.source) if table.test_part else File(table.source, b"").stem
