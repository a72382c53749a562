import numpy as np
import pytest

import lego_core as lego
from tests.data.survey import AGES, INCOMES, LABELS, SAMPLES, assert_is_survey, assert_refused

OTHER_TABLES = ("with-header.libsvm", "hostile-names.csv", "labels", "refused", "stored")


@pytest.mark.parametrize("labels", [None, ["bus", "bike", "train"]])
@pytest.mark.parametrize(
    "name", sorted(path.name for path in SAMPLES.iterdir() if path.name not in OTHER_TABLES)
)
def test_every_spelling_of_the_survey_reads_alike(name, labels):
    dataset = lego.load(SAMPLES / name, labels)
    assert_is_survey(dataset)
    assert dataset.set_aside == {"respondent": "identifier"}
    assert dataset.fingerprint == lego.load(SAMPLES / "clean.csv").fingerprint


def test_libsvm_sample():
    dataset = lego.load(SAMPLES / "with-header.libsvm")
    assert dataset.Y.to_dict("list") == dict(zip("012", LABELS.values(), strict=True))
    assert dataset.X.to_dict("list") == {"x1": np.nan_to_num(AGES).tolist(), "x2": INCOMES}


def test_hostile_names_stay_as_typed():
    dataset = lego.load(SAMPLES / "hostile-names.csv")
    assert list(dataset.X) == ["=1+1", "<img src=x onerror=alert(1)>"]
    assert list(dataset.Y) == ["**bold** $x$ :smile:", "50% & more_\\\\", "![a](x.png)"]
    assert set(dataset.X["=1+1"]) == {"<b>b</b>", "@SUM(A1)"}


@pytest.mark.parametrize(
    ("name", "labels", "parts"),
    [
        ("label-typo.arff", None, ["'bicycle'", "label-typo.xml"]),
        ("cut-short.arff", None, ["line 17", "'bus', 'bike', 'train' missing"]),
        ("three-valued-label.csv", list(LABELS), ["'bike'", "'2'", "row 3 (line 4)"]),
        ("three-valued-label.csv", None, ["'bike'", "'2'", "row 3 (line 4)"]),
        ("header-only.csv", None, ["no rows"]),
    ],
)
def test_refusals_name_the_file_and_the_cause(name, labels, parts):
    assert_refused(SAMPLES / "refused" / name, name, *parts, labels=labels)
