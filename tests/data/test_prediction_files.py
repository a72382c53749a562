import pandas as pd
import pytest

import lego_core as lego
from lego_core.data.load import load_for_prediction
from lego_core.data.readers.files import File

KINDS = {"zone": "nominal", "size": "numeric", "on": "date"}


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
