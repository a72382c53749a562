"""The commuting survey that most sample files hold, and ways to write it."""

from pathlib import Path

import numpy as np
import pytest

import lego_core as lego

SAMPLES = Path(__file__).with_name("samples")
CLEAN = (SAMPLES / "clean.csv").read_text(encoding="utf-8")
HEADER, *ROWS = CLEAN.splitlines()
LABELS = {
    "bus": [1, 0, 1, 0, 1, 0, 1, 1],
    "bike": [0, 1, 1, 0, 0, 1, 1, 0],
    "train": [1, 0, 0, 0, 1, 1, 1, 0],
}
AGES = [34, 51, 28, np.nan, 45, 62, 23, 39]
INCOMES = [1250.5, 980.25, 2100, 1575.75, 1320, 3050.5, 760, 1890.25]
REGIONS = ["Málaga", "Köln", "NA", "Málaga", "Köln", "Oslo", "Oslo", "NA"]


def assert_is_survey(dataset):
    assert list(dataset.Y.to_dict("list").items()) == list(LABELS.items())
    assert list(dataset.X) == ["region", "age", "income"]
    assert dataset.X.region.dtype == "category"
    assert dataset.X.region.tolist() == REGIONS
    np.testing.assert_array_equal(dataset.X.age, AGES)
    assert dataset.X.income.tolist() == INCOMES


def save(folder, content, name="survey.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def with_column(name, cells, at=1):
    """The survey's text with one more column."""
    rows = [line.split(",") for line in (HEADER, *ROWS)]
    for row, cell in zip(rows, [name, *cells], strict=True):
        row.insert(at, f'"{cell}"')
    return "".join(",".join(row) + "\n" for row in rows)


def assert_refused(source, *parts, **options):
    with pytest.raises(lego.LegoError) as refusal:
        lego.load(source, **options)
    assert [part for part in parts if part not in str(refusal.value)] == [], refusal.value


def noted(dataset, *parts):
    return any(all(part in notice for part in parts) for notice in dataset.notices)
