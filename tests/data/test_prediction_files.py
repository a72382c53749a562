import io

import openpyxl
import pandas as pd
import pytest

import lego_core as lego
from lego_core.data.new_rows import load_new_rows
from lego_core.data.readers.files import File
from tests.data.survey import SAMPLES

KINDS = {"zone": "nominal", "size": "numeric", "on": "date"}
TYPES = {"nominal": "category", "numeric": float, "date": "datetime64[s]"}


def load_for_prediction(file, like, **options):
    if isinstance(like, dict):
        like = pd.DataFrame({name: pd.Series(dtype=TYPES[kind]) for name, kind in like.items()})
    return load_new_rows(file, like, {}, **options)


def test_one_row_takes_the_training_kinds():
    rows = load_for_prediction(File("new.csv", b"id,On,size,zone\n007,2024-05-01,,1\n"), KINDS)
    assert [(name, column.dtype.kind) for name, column in rows.X.items()] == [
        ("zone", "O"),
        ("size", "f"),
        ("on", "M"),
    ]
    assert (rows.X.zone[0], rows.X.on[0]) == ("1", pd.Timestamp("2024-05-01"))
    assert rows.others.to_dict("list") == {"id": ["007"]}


def test_no_row_is_left_out_for_its_labels_or_gaps():
    file = File("new.csv", b"zone,size,weight,a\nx,NA,NA,?\ny,2,3,\ny,4,5,1\ny,6,7,0\n")
    assert len(load_for_prediction(file, {"size": "numeric", "weight": "numeric"}).X) == 4


def test_categories_are_spelled_as_in_training():
    like = pd.DataFrame({"code": pd.Categorical([1, 2]), "text": ["1", "2"], "member": [True, False]})
    X = load_for_prediction(File("new.csv", b"code,text,member\n2,1.0,TRUE\n9,2,FALSE\n"), like).X
    assert X.to_dict("list") == {"code": [2, "9"], "text": ["1", "2"], "member": [True, False]}


def test_libsvm_rows_have_zeros_for_what_they_omit():
    X = load_for_prediction(File("new.libsvm", b" 2:5\n"), {"x1": "numeric", "x2": "numeric"}).X
    assert X.to_dict("list") == {"x1": [0], "x2": [5]}


@pytest.mark.parametrize(
    ("text", "message"),
    [(b"zone,size\na,1\n", "lacks 'on'"), (b"zone,size,on\na,big,2024-01-01\n", "'big' in row 1")],
)
def test_refusals(text, message):
    with pytest.raises(lego.LegoError, match=message):
        load_for_prediction(File("new.csv", text), KINDS)


def workbook(rows, formats=()):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for column, number_format in dict(formats).items():
        for cell in book.active[column]:
            cell.number_format = number_format
    book.save(content)
    return File("new.xlsx", content.getvalue())


def csv(rows):
    return File("new.csv", "".join(",".join(str(c or "") for c in row) + "\n" for row in rows).encode())


@pytest.mark.parametrize("write", [csv, workbook])
@pytest.mark.parametrize(
    ("last", "doubt"),
    [(["Total", 20, 40, "x"], "totals row"), (["Anna Maria van der Berg", None, None, None], "note")],
)
def test_every_record_is_kept_under_its_own_number(write, last, doubt):
    header, blank = ["name", "size", "weight", "zone"], [None] * 4
    rows = [
        header,
        ["Al", 2, 4, "x"],
        ["Bo", 3, 6, "y"],
        blank,
        ["Cy", 7, 14, "x"],
        header,
        ["Di", 8, 16, "y"],
    ]
    found = load_for_prediction(write([*rows, last, blank]), {"size": "numeric"})
    assert found.numbers.tolist() == [1, 2, 3, 4, 6, 7]
    assert found.X["size"].fillna(0).tolist() == [2, 3, 0, 7, 8, last[1] or 0]
    assert found.others.name.iloc[-1] == last[0]
    for words in ("blank row", doubt, "repeated header"):
        assert any(words in notice and notice.severity == "warning" for notice in found.notices)


def test_a_remark_below_figures_is_no_record():
    file = File("new.csv", b"size,weight,zone\n1,2,x\n3,4,y\n5,6,y\n\nSource: made up\n")
    assert load_for_prediction(file, {"size": "numeric"}).X["size"].tolist() == [1, 3, 5]


def rates(*cells):
    return [["rate", "a", "b"], *([cell, "1", str(at % 2)] for at, cell in enumerate(cells))]


def as_trained_on(training, new, forget_units=False):
    data = lego.load(training, ["a", "b"])
    return load_new_rows(new, data.X, {} if forget_units else data.settings).X.rate.tolist()


PERCENTAGES = [
    csv(rates("90%", "7%", "12.5%")),
    workbook(rates(0.9, 0.07, 0.125), {"A": "0%"}),
    workbook(rates(0.9, 0.07, 0.125), {"A": "0.0 %;[Red]-0.0 %"}),
    workbook(rates(90, 7, 12.5), {"A": '0"%"'}),
    File("new.xls", (SAMPLES / "labels/percentages.xls").read_bytes()),
]


@pytest.mark.parametrize("new", PERCENTAGES)
def test_a_percentage_is_the_number_that_is_shown(new):
    for training in PERCENTAGES[:2]:
        assert as_trained_on(training, new) == [90, 7, 12.5]


@pytest.mark.parametrize("forget_units", [False, True])
def test_percentages_for_a_model_of_fractions(forget_units):
    assert as_trained_on(csv(rates(0.9, 0.2)), PERCENTAGES[1], forget_units) == [0.9, 0.07, 0.125]


@pytest.mark.parametrize(
    ("trained", "new", "message"), [("%", 0.9, "0.9% or 90%"), (" kg", "900 g", "is in 'g'.*'kg'")]
)
def test_another_unit_is_refused(trained, new, message):
    with pytest.raises(lego.LegoError, match=message):
        as_trained_on(csv(rates(f"90{trained}", f"20{trained}")), csv(rates(new)))
