"""Which files belong to a dataset, and which part each plays."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lego_core.data.notices import ReadError, Remedy
from lego_core.data.options import ReadOptions
from lego_core.data.readers.files import File, extract, read_file
from lego_core.data.readers.formats import NOT_TABLES
from lego_core.errors import LegoError
from lego_core.text.phrases import listed

_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|citation|changelog)([-_ ][^.]*)?(\.(txt|cff|bib|rst))?|"
    r"codebook([\W_].*)?|(.*meta.*|datapackage|.*info.*)\.json",
    re.IGNORECASE,
)
_TEST = re.compile(r"(?<![a-z])(test(ing)?|tst)(?![a-z])", re.IGNORECASE)
_TRAIN = re.compile(r"(?<![a-z])(train(ing)?|tra)(?![a-z])", re.IGNORECASE)
_LABELS = re.compile(r"(?<![a-z])(labels?|targets?|tags|y)(?![a-z])", re.IGNORECASE)


def dataset_name(name: str) -> str:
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
        names = (f"{stem}.xml".casefold() for stem in (files[0].stem, dataset_name(files[0].name)))
        files += [read_file(beside[name]) for name in names if name in beside][:1]
    return files, options


def unpacked(files: list[File]) -> list[File]:
    """Without the paperwork that archives carry."""
    found = [inner for file in files for inner in extract(file)]
    useful = [file for file in found if file.suffix not in NOT_TABLES and not _PAPERWORK.fullmatch(file.name)]
    if not found:
        raise LegoError(f"{files[0].name} is an empty archive. Pack the data again.")
    return useful or found


class Part(NamedTuple):
    """The training or the test rows."""

    data: File
    labels: File | None


class Parts(NamedTuple):
    train: Part
    test: Part | None
    xml: File | None


def assign_parts(files: list[File], options: ReadOptions) -> Parts:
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
    parts = {dataset_name(file.name) for file in train if test and _TRAIN.search(file.stem)}
    train = [file for file in train if _TRAIN.search(file.stem) or file.stem not in parts]
    if len(xml) > 1:
        raise ReadError(
            f"Several files name labels: {listed([file.name for file in xml])}.",
            Remedy("choose one", "labels_file"),
        )
    return Parts(_part(train, options), _part(test, options) if test else None, xml[0] if xml else None)


def _part(files: list[File], options: ReadOptions) -> Part:
    if len(files) == 1:
        return Part(files[0], None)
    labels = [file for file in files if file.name == options.labels_file]
    labels = labels or [file for file in files if _LABELS.search(file.stem)]
    if len(files) > 2 or len(labels) != 1:
        raise ReadError(
            f"It is not clear how {listed([file.name for file in files])} belong together.",
            Remedy("give one table"),
            Remedy("say which holds the labels", "labels_file"),
            Remedy("which the test rows", "test_file"),
        )
    return Part(next(file for file in files if file is not labels[0]), labels[0])
