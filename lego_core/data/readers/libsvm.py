"""LIBSVM's multi-label format: `0,2 1:34 2:1250.5`, perhaps below a line of counts."""

import math
import re
from array import array

import numpy as np

from lego_core.data import limits
from lego_core.data.readers.files import File
from lego_core.data.table import Cells, Table, compact
from lego_core.errors import LegoError
from lego_core.text.phrases import quoted

_COUNTS = re.compile(r"(\d{1,18})\s+(\d{1,18})\s+(\d{1,18})")
_ROW = re.compile(r"(\d+(, ?\d+)*)?(^|\s+)\d+:[-+.\deE]+(\s+\d+:|\s*$)")
_LABELS = re.compile(r"((?:\d{1,9}(?:\.0)?(?:\s*,\s*\d{1,9}(?:\.0)?)*,?)?)(?:\s+|$|^)(?=\w+:|$)")


def looks_like_libsvm(text: str) -> bool:
    lines = [line for raw in text[:20_000].split("\n")[:20] if (line := raw.partition("#")[0].strip())]
    return (
        bool(lines)
        and any(map(_ROW.match, lines))
        and all(map(_LABELS.match, lines[1:-1]))
        and bool(_COUNTS.fullmatch(lines[0]) or _LABELS.match(lines[0]))
    )


def _parse(line: str, where: str) -> tuple[list[int], dict[int, float]]:
    try:
        if not (match := _LABELS.match(line)):
            raise ValueError
        pairs = [word.split(":") for word in line[match.end() :].split() if not word.startswith("qid:")]
        features = {int(index): float(value) for index, value in pairs}
        if (
            len(features) < len(pairs)
            or min(features, default=0) < 0
            or any(map(math.isinf, features.values()))
        ):
            raise ValueError
    except ValueError:
        raise LegoError(
            f"{where}: {quoted(line)} is not label numbers and then index:value pairs, each index once, "
            "as in 0,2 1:34 2:0.5. Correct or delete the line."
        ) from None
    return [int(float(label)) for label in match[1].replace(",", " ").split()], features


def read_libsvm(file: File) -> Table:
    """Labels are named by their numbers, and attributes x1, x2, … by their indices."""
    labels: dict[int, list[int]] = {}
    features: dict[int, tuple[array, array]] = {}
    lines: list[int] = []
    stated = None
    texts = file.text.removesuffix("\n").split("\n")
    for number, raw in enumerate(texts, 1):
        line, where = raw.partition("#")[0].strip(), f"{file.name}, line {number}"
        if not lines and not stated and (counts := _COUNTS.fullmatch(line)):
            stated = list(map(int, counts.groups()))
            limits.check_labels(file.name, stated[2])
            limits.check_shape(file.name, stated[0], stated[1] + stated[2])
            continue
        # A row with no label and only zeros is one space; below a line of counts, it may be empty.
        if not line and raw != " " and not (stated and not raw and len(texts) - 1 == stated[0]):
            continue
        present, values = _parse(line, where)
        for label in present:
            labels.setdefault(label, []).append(len(lines))
        for index, value in values.items():
            if index not in features:
                features[index] = array("i"), array("d")
            features[index][0].append(len(lines))
            features[index][1].append(value)
        lines.append(number)
        limits.check_labels(file.name, len(labels))
        limits.check_shape(file.name, len(lines), len(features) + len(labels))
    if stated:
        _check_counts(file.name, stated, len(lines), max(features, default=0), max(labels, default=0))
        first = int(stated[2] in labels and 0 not in labels)
        labels = {label: [] for label in range(first, first + stated[2])} | labels
    columns: dict[str, Cells] = {}
    for index, (rows, numbers) in sorted(features.items()):
        column = np.zeros(len(lines))
        column[np.asarray(rows)] = numbers
        columns[f"x{index}"] = compact(column)
    for label, members in sorted(labels.items()):
        columns[str(label)] = np.bincount(members, minlength=len(lines)).clip(max=1).astype(np.int8)
    names = tuple(map(str, sorted(labels)))
    return Table(
        file.name,
        columns,
        np.array(lines, int),
        labels=names,
        sparse=True,
        strict=True,
        understood={"format": "LIBSVM"},
    )


def _check_counts(source: str, stated: list[int], rows: int, feature: int, label: int) -> None:
    if rows != stated[0] or feature > stated[1] or label > stated[2]:
        raise LegoError(
            f"The first line of {source} states {stated[0]:,} rows, "
            f"{stated[1]:,} attributes and {stated[2]:,} labels, but there are {rows:,} rows, "
            f"with indices up to {feature:,} and labels up to {label:,}. The file may be cut short. "
            "Correct or delete that line."
        )
