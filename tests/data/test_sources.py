import bz2
import gzip
import io
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lego_core as lego
from lego_core.data import limits
from tests.data.survey import CLEAN, HEADER, ROWS, SAMPLES, assert_is_survey, assert_refused, noted, save

FRAME = pd.read_csv(SAMPLES / "clean.csv", keep_default_na=False, na_values=[""])
ATTRIBUTES, LABELS = FRAME.iloc[:, :4], FRAME.iloc[:, 4:]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(folder, **sheets):
    with pd.ExcelWriter(folder / "book.xlsx") as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return folder / "book.xlsx"


@pytest.mark.parametrize("sample", ["excel-german.csv", "loose-syntax.arff", "title-rows.xlsx"])
@pytest.mark.parametrize("suffix", ["gz", "bz2", "zip"])
def test_compressed_files(tmp_path, sample, suffix):
    content = (SAMPLES / sample).read_bytes()
    extras = {"__MACOSX/._" + sample: "\0", "README.txt": "About"}
    packed = {
        "gz": gzip.compress(content),
        "bz2": bz2.compress(content),
        "zip": zipped({f"d/{sample}": content} | extras),
    }
    assert_is_survey(lego.load(save(tmp_path, packed[suffix], f"{sample}.{suffix}")))
    assert_refused(save(tmp_path, packed[suffix][:-30], f"cut.{suffix}"), f"cut.{suffix}", "cut short")


def test_dataframes_and_parquet(tmp_path):
    typed = FRAME.astype(
        {"region": "category", "age": "Int64", "bus": bool, "bike": "boolean", "train": bool}
    )
    typed.set_index("respondent").to_parquet(tmp_path / "survey.parquet")
    for source in (FRAME, typed, FRAME.astype(object), tmp_path / "survey.parquet"):
        assert_is_survey(lego.load(source))
    assert_is_survey(lego.load(ATTRIBUTES, LABELS))


def test_a_sheet_is_found_or_asked_for(tmp_path):
    codebook = pd.DataFrame({"column": ["age", "bus"], "meaning": ["In years", "Takes the bus"]})
    assert_is_survey(lego.load(workbook(tmp_path, Codebook=codebook, Answers=FRAME)))
    path = workbook(tmp_path, Pilot=FRAME.head(5), Answers=FRAME)
    assert_refused(path, "'Pilot', 'Answers'", "--sheet")
    assert_refused(path, "no sheet 'Main'", sheet="Main")
    assert_is_survey(lego.load(path, sheet="answers"))


def test_typed_cells_of_a_workbook_are_never_ambiguous(tmp_path):
    frame = pd.DataFrame({"x": [1.234, "n/a", 5.678], "on": [datetime(2024, 2, day) for day in (1, 2, 3)]})
    dataset = lego.load(workbook(tmp_path, S=frame.assign(a=[True, False, True], b=[False, True, True])))
    np.testing.assert_array_equal(dataset.X.x, [1.234, np.nan, 5.678])
    assert dataset.X.on.tolist() == frame.on.tolist()


def test_a_train_and_test_pair(tmp_path):
    train = save(tmp_path, "\n".join([HEADER, *ROWS[:5]]), "survey-train.csv")
    test = save(tmp_path, FRAME.iloc[5:, ::-1].to_csv(index=False), "survey-test.csv")
    archive = save(tmp_path, zipped({path.name: path.read_bytes() for path in (test, train)}), "both.zip")
    for dataset in (lego.load(train, test_file=test), lego.load(archive)):
        assert_is_survey(dataset)
        assert (dataset.name, dataset.test_rows.tolist()) == ("survey", [False] * 5 + [True] * 3)
    save(tmp_path, test.read_text(encoding="utf-8").replace("760.0", "lots"), test.name)
    assert_refused(train, "row 2 (line 3) of survey-test.csv", test_file=test)
    assert_refused(
        train, "t.csv lacks 'bus'", test_file=save(tmp_path, ATTRIBUTES.to_csv(index=False), "t.csv")
    )


def test_labels_in_a_second_file(tmp_path):
    attributes = save(tmp_path, ATTRIBUTES.to_csv(index=False), "people.csv")
    shuffled = FRAME.drop(columns=["region", "age", "income"]).sample(frac=1, random_state=0)
    for labels, how in ((LABELS, "by position"), (shuffled, "by 'respondent'")):
        dataset = lego.load(attributes, labels_file=save(tmp_path, labels.to_csv(index=False), "modes.csv"))
        assert_is_survey(dataset)
        assert noted(dataset, how)
    for labels, part in (
        (LABELS.head(7), "has 7"),
        (shuffled.query("respondent != 3"), "no 'respondent' '3'"),
    ):
        assert_refused(attributes, part, labels_file=save(tmp_path, labels.to_csv(index=False), "modes.csv"))


def test_libsvm_parts_need_not_mention_the_same_columns(tmp_path):
    train, test = save(tmp_path, "0,1 1:2\n1 1:3 # why\n", "a.txt"), save(tmp_path, "10 7:0.5\n", "b.txt")
    dataset = lego.load(train, test_file=test)
    assert dataset.X.to_dict("list") == {"x1": [2, 3, 0], "x7": [0, 0, 0.5]}
    assert dataset.Y.to_dict("list") == {"0": [1, 0, 0], "1": [1, 1, 0], "10": [0, 0, 1]}


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("2 2000000000 3\n0 1:1\n1 1:2\n", "limit"),
        ("2 3 2000000000\n0 1:1\n1 1:2\n", "limit"),
        ("3 3 2\n0 1:1\n1 1:2\n", "states 3 rows"),
        ("0 1:1\n1 2:\n", "line 2"),
    ],
)
def test_libsvm_refusals(tmp_path, text, part):
    assert_refused(save(tmp_path, text, "a.libsvm"), "a.libsvm", part)


def test_a_far_index_takes_no_memory(tmp_path):
    assert list(lego.load(save(tmp_path, "0 1:2\n1 2000000000:3\n", "a.svm")).X) == ["x1", "x2000000000"]


def test_a_stray_cell_in_a_sheets_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "a", 1
    book.save(tmp_path / "far.xlsx")
    assert_refused(tmp_path / "far.xlsx", "far.xlsx", "limit")


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_CELLS", "MAX_COLUMNS", "MAX_LABELS"])
@pytest.mark.parametrize(
    "sample", ["clean.csv", "tag-column.csv", "sparse-labels-first.arff", "with-header.libsvm"]
)
def test_limits(monkeypatch, limit, sample):
    monkeypatch.setattr(limits, limit, 2)
    assert_refused(SAMPLES / sample, sample, "limit")


def test_the_unpacked_size_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100)
    for content in (gzip.compress(CLEAN.encode()), bz2.compress(CLEAN.encode()), zipped({"a.csv": CLEAN})):
        assert_refused(save(tmp_path, content, "packed"), "unpacks to more than")


def test_mistakes_in_the_call(tmp_path):
    assert_refused("emotion", "no file or dataset 'emotion'", "'emotions'")
    assert_refused(tmp_path / "absent.csv", "no file")
    assert_refused(tmp_path, "folder")
    assert_refused(FRAME, "no reading option 'sep'", sep=";")
    assert_refused(FRAME, "--decimal", decimal=";")
    assert_refused("tidepools", "--sheet applies to a file", sheet="A")
