"""Files as survey tools and statistics packages write them."""

import numpy as np
import pandas as pd
import pytest

import lego_core as lego
from tests.data.survey import (
    CLEAN,
    LABELS,
    REGIONS,
    assert_is_survey,
    assert_refused,
    noted,
    save,
    with_column,
)

TICKS = np.array(list(LABELS.values())).T
PEOPLE = pd.DataFrame({"age": [34, 51, 28, 70, 45, 62, 23, 39], "town": ["Bonn", "Kiel"] * 4})
TABLE = PEOPLE.join(pd.DataFrame(LABELS))


def write(folder, frame, name="export.csv", **options):
    if name.endswith("xlsx"):
        frame.to_excel(folder / name, index=False)
        return folder / name
    return save(folder, frame.to_csv(**{"index": False} | options), name)


def assert_labels(dataset, names):
    assert dataset.Y.to_dict("list") == dict(zip(names, LABELS.values(), strict=True))
    assert dataset.X.to_dict("list") == PEOPLE.to_dict("list")


def chosen(names):
    return [[name for name, tick in zip(names, row, strict=True) if tick] for row in TICKS]


@pytest.mark.parametrize(
    "names",
    [
        ["Bus (city, Regional)", "Bike", "Train"],
        ["Bus, tram, or metro", "Bike", "Train"],
        ["Yes, by bus", "Yes, by bike", "Train"],
        ["Android", "iPhone", "Windows"],
    ],
)
def test_an_option_may_contain_the_comma_that_separates_options(tmp_path, names):
    assert_labels(lego.load(write(tmp_path, PEOPLE.assign(use=list(map(", ".join, chosen(names)))))), names)


def test_a_stated_comma_always_separates(tmp_path):
    path = write(tmp_path, PEOPLE.assign(use=list(map(", ".join, chosen(["Bus, tram", "Bike", "Train"])))))
    assert noted(lego.load(path), "'Bus, tram'", "--tag-separator")
    assert list(lego.load(path, tag_separator=",").Y) == ["Bus", "tram", "Bike", "Train"]


@pytest.mark.parametrize("container", [set, tuple, np.array])
@pytest.mark.parametrize("names", [list(LABELS), [7, 12, 30]])
def test_python_containers_are_tags(tmp_path, container, names):
    cells = [str(container(tags)) for tags in chosen(names)]
    assert_labels(lego.load(write(tmp_path, PEOPLE.assign(use=cells))), map(str, names))


@pytest.mark.parametrize("vectors", [TICKS.tolist(), list(TICKS), list(TICKS.astype(float))])
def test_lists_of_zeros_and_ones_are_one_label_a_position(tmp_path, vectors):
    frame = PEOPLE.assign(labels=vectors)
    assert_labels(lego.load(frame), "012")
    assert_labels(lego.load(write(tmp_path, frame)), "012")


@pytest.mark.parametrize("name", ["export.csv", "export.xlsx"])
@pytest.mark.parametrize("ticks", [("Bus", "By bike", "Rail"), (1, 2, 3)])
def test_a_ticked_box_may_hold_its_wording_or_code(tmp_path, name, ticks):
    boxes = {f"Q4_{at}": [tick if on else None for on in TICKS[:, at]] for at, tick in enumerate(ticks)}
    dataset = lego.load(write(tmp_path, PEOPLE.assign(**boxes), name))
    assert_labels(dataset, boxes)
    assert noted(dataset, "blank was read as no")


@pytest.mark.parametrize("ticks", [{}, {0: "", 1: "x"}])
def test_a_rare_remark_beside_the_labels_is_no_label(tmp_path, ticks):
    frame = TABLE.replace(ticks).assign(remark=["late", "", "late", *[""] * 5])
    assert lego.load(write(tmp_path, frame)).Y.to_dict("list") == LABELS


def test_surveymonkey_names_come_from_both_header_rows(tmp_path):
    boxes = {name: np.where(rows, name, "") for name, rows in LABELS.items()}
    top = "age,town,Which do you use?,,\nOpen-Ended Response,Response,bus,bike,train\n"
    path = save(tmp_path, top + PEOPLE.assign(**boxes).to_csv(index=False, header=False))
    dataset = lego.load(path)
    assert_labels(dataset, LABELS)
    assert_labels(lego.load(path, header_row=dataset.settings["header_row"]), LABELS)


@pytest.mark.parametrize(("separator", "corner"), [(",", ['""']), (" ", []), ("\t", [])])
def test_r_writes_row_names_and_a_bare_na(tmp_path, separator, corner):
    rows = [[*corner, *(f'"{name}"' for name in TABLE)]]
    for name, (age, town, *ticks) in zip([90, 4, 311, 17, 52, 8, 140, 66], TABLE.to_numpy(), strict=True):
        rows.append([f'"{name}"', str(age), "NA" if name == 4 else f'"{town}"', *map(str, ticks)])
    dataset = lego.load(save(tmp_path, "\n".join(map(separator.join, rows))))
    assert dataset.set_aside == {"column 1": "identifier"}
    assert dataset.X.age.tolist() == PEOPLE.age.tolist()
    assert dataset.X.town.isna().tolist() == [False, True, *[False] * 6]
    assert dataset.Y.to_dict("list") == LABELS


@pytest.mark.parametrize("quoting", [1, 2])
def test_a_quoted_na_is_a_value(tmp_path, quoting):
    dataset = lego.load(write(tmp_path, TABLE.assign(town=REGIONS), quoting=quoting))
    assert dataset.X.town.tolist() == REGIONS


def test_na_is_a_value_where_only_the_header_and_some_cells_are_quoted(tmp_path):
    assert_is_survey(
        lego.load(save(tmp_path, CLEAN.replace("respondent", '"respondent"').replace("Málaga", '"Málaga"')))
    )


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("cost", [" $-   ", " $(1,193.75)", " $ 12.50 ", "$7.00"], [0, -1193.75, 12.5, 7]),
        ("cost", ["Fr. 1'193.75", "Fr. 12.50"], [1193.75, 12.5]),
        ("start", ["09:30", "0:15", "9:45:00 PM", "12:00 am"], [9.5, 0.25, 21.75, 0]),
        ("day", ["03jan2024", "28FEB2024"], [pd.Timestamp("2024-01-03"), pd.Timestamp("2024-02-28")]),
        ("postcode", ["20095", "80331"], ["20095", "80331"]),
        ("school_id", ["3", "12"], ["3", "12"]),
        ("paid", ["3", "12"], [3, 12]),
        ("rating", ["1 - Poor", "2", "3", "4"], ["1 - Poor", "2", "3", "4"]),
    ],
)
def test_values(tmp_path, name, cells, values):
    repeats = 8 // len(cells)
    dataset = lego.load(save(tmp_path, with_column(name, cells * repeats)))
    assert dataset.X[name].tolist() == values * repeats


def test_postcodes_in_a_workbook_are_categories_unless_asked(tmp_path):
    path = write(tmp_path, TABLE.assign(zip=[20095, 80331] * 4), "export.xlsx")
    assert lego.load(path).X.zip.tolist() == ["20095", "80331"] * 4
    assert lego.load(path, numeric=["zip"]).X.zip.tolist() == [20095, 80331] * 4


def test_a_background_variable_beside_the_labels_is_asked_about(tmp_path):
    path = write(tmp_path, PEOPLE.assign(male=[0, 0, 1, 1] * 2, **LABELS))
    assert_refused(path, "'male'", "--labels")


@pytest.mark.parametrize(
    ("ours", "theirs", "keys"),
    [("id", "sample", list("abcdefgh")), ("household", "household", [907, 15, 3321, 48, 7002, 61, 530, 12])],
)
def test_labels_in_another_order_follow_their_key(tmp_path, ours, theirs, keys):
    labels = write(tmp_path, pd.DataFrame({theirs: keys, **LABELS})[::-1], "labels.csv")
    dataset = lego.load(write(tmp_path, PEOPLE.assign(**{ours: keys})), labels_file=str(labels))
    assert_labels(dataset, LABELS)


def test_identical_labels_are_pointed_out():
    frame = pd.concat([TABLE.assign(coach=TABLE.bus)] * 3)
    assert noted(lego.load(frame), "'bus' and 'coach'")


def test_a_web_page_named_like_a_workbook_is_refused(tmp_path):
    assert_refused(save(tmp_path, TABLE.to_html(), "export.xls"), "export.xls", "Save it as CSV")


@pytest.mark.parametrize("seed", range(5))
def test_duplicate_rows_are_counted_as_pandas_counts_them(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.choice([0.5, 2, np.nan], (300, 40), p=[0.96, 0.02, 0.02])).add_prefix("x")
    frame["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.choice([0, 1, np.nan], 300), "s")
    frame[["a", "b"]] = random.integers(0, 2, (300, 2))
    assert noted(lego.load(frame, ["a", "b"]), f"{frame.duplicated().sum()} duplicate rows")


def test_categories_named_x_y_z_are_no_label(tmp_path):
    dataset = lego.load(save(tmp_path, with_column("group", list("xyzxyzxy"))))
    assert dataset.Y.to_dict("list") == LABELS
    assert dataset.X.group.tolist() == list("xyzxyzxy")


def test_notices_keep_the_ends_of_long_names():
    question = "Q6. Which of these did you use to get to work in the last month? "
    frame = TABLE.rename(columns={name: f"{question}[{name}]" for name in LABELS})
    assert noted(lego.load(frame), "Q6.", "[bus]", "[bike]", "[train]")
