import numpy as np
import pandas as pd
import pytest

import lego_core as lego
from tests.data.survey import assert_refused, noted, save


def table(folder, **columns):
    rows = len(next(iter(columns.values())))
    frame = pd.DataFrame(
        {**columns, "kind": ["p", "q"] * rows, "a": [0, 1] * rows, "b": [1, 0] * rows}
        | {name: [*cells, *cells] for name, cells in columns.items()}
    )
    return save(folder, frame.to_csv(sep=";", index=False))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.200", "3.5"], [1.2, 3.5]),
        (["1.200", "0.250"], [1.2, 0.25]),
        (["1.200", "3,5"], [1200, 3.5]),
        (["1.200", "2.500.000"], [1200, 2500000]),
        (["1,200", "3.5"], [1200, 3.5]),
        (["1,200", "3,5"], [1.2, 3.5]),
        (["1.234,5", "-7"], [1234.5, -7]),
        (["1\u202f234,5", "2\xa0000"], [1234.5, 2000]),
        (["1'234.5", "12,34,567.0"], [1234.5, 1234567]),
        (["−5", "(6.5)", "7-", "+8"], [-5, -6.5, -7, 8]),
        (["1,5E+03", "2e-2"], [1500, 0.02]),
        (["$1,200.50", "-$3", "4"], [1200.5, -3, 4]),
        (["12,5 %", "7 %"], [12.5, 7]),
        (["70 kg", "82.5 kg"], [70, 82.5]),
        (["3", "NA", "n/a", "?", "#DIV/0!", "-", "", "4"], [3, *[np.nan] * 6, 4]),
        ([*["7"] * 40, "2.5"], [*[7] * 40, 2.5]),
        ([*["1.200"] * 40, "2,5"], [*[1200] * 40, 2.5]),
    ],
)
def test_numbers_as_people_write_them(tmp_path, cells, values):
    np.testing.assert_array_equal(lego.load(table(tmp_path, x=cells)).X.x, values * 2)


@pytest.mark.parametrize(("mark", "value"), [("point", 1.2), (",", 1200)])
def test_a_number_with_two_readings_is_asked_about(tmp_path, mark, value):
    path = table(tmp_path, x=["950", "1.200"])
    assert_refused(path, "'x'", "'1.200'", "line 3", "1.2 (--decimal point)", "1200 (--decimal comma)")
    assert lego.load(path, decimal=mark).X.x[1] == value


def test_other_columns_settle_a_convention_in_plain_sight(tmp_path):
    columns = {
        "x": ["950", "1.200"],
        "y": ["0,5", "2"],
        "d": ["01/02/2024", "3/4/2024"],
        "e": ["1/13/2024", ""],
    }
    dataset = lego.load(table(tmp_path, **columns))
    assert (dataset.X.x[1], dataset.X.d[0]) == (1200, pd.Timestamp("2024-01-02"))
    assert noted(dataset, "'x'", "two ways") and noted(dataset, "'d'", "two ways")


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        (["1.5", "2.5", "3,5"], "'3,5'"),
        (["12", "13", "1O"], "'1O'"),
        (["12", "13", "about 14"], "'about 14'"),
        (["1.5", "2", "inf"], "'inf'"),
        (["5 kg", "300 g"], "unit"),
        (["50%", "0.5"], "unit"),
        (["2024-01-01", "2024-01-05", "2024-02-30"], "'2024-02-30'"),
        (["13/01/2024", "01/13/2024"], "'01/13/2024'"),
        (["01/02/2024", "03/04/2024"], "2024-02-01 (--date-order dmy), or read it as 2024-01-02"),
    ],
)
def test_a_stray_value_does_not_turn_a_column_into_categories(tmp_path, cells, named):
    path = table(tmp_path, x=cells)
    assert_refused(path, "survey.csv", "'x'", "line", named)
    assert lego.load(path, nominal="x").X.x.tolist() == cells * 2


@pytest.mark.parametrize(
    "cells",
    [
        ["01234", "20095"],
        ["0", "2", "3+"],
        ["18-24", "25-34"],
        ["None", "NA", "mild"],
        ["1 day", "2 weeks"],
        ["1A", "2B"],
    ],
)
def test_codes_and_bands_are_categories(tmp_path, cells):
    assert lego.load(table(tmp_path, x=cells)).X.x.tolist() == cells * 2


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("2024-01-31", "2024-01-31"),
        ("2024/1/31 14:05", "2024-01-31 14:05"),
        ("2024-01-31T14:05:09+02:00", "2024-01-31 12:05:09"),
        ("2024/01/31 2:05:09 PM GMT+1", "2024-01-31 13:05:09"),
        ("31/01/2024", "2024-01-31"),
        ("1/31/24 2:05 PM", "2024-01-31 14:05"),
        ("02.01.2024", "2024-01-02"),
        ("31-Jan-99", "1999-01-31"),
        ("January 31, 2024", "2024-01-31"),
        ("3. März 2024", "2024-03-03"),
    ],
)
def test_dates(tmp_path, text, iso):
    assert lego.load(table(tmp_path, x=[text, ""])).X.x.tolist()[:2] == [pd.Timestamp(iso), pd.NaT]


def test_declared_missing_values(tmp_path):
    dataset = lego.load(
        table(tmp_path, x=["4", "-99", "5"], y=["red", "blue", "skip"]), missing=["-99", "skip"]
    )
    assert dataset.X[["x", "y"]].head(3).isna().to_numpy().tolist() == [[0, 0], [1, 0], [0, 1]]


@pytest.mark.parametrize("cells", [["45322", "45323", "45324"], ["20240131", "20240201", "20240202"]])
def test_numbers_become_dates_on_request(tmp_path, cells):
    path = table(tmp_path, x=cells)
    assert lego.load(path, dates="x").X.x.tolist()[:3] == list(pd.date_range("2024-01-31", periods=3))
    assert noted(lego.load(path), "--dates") == (cells[0] == "45322")
