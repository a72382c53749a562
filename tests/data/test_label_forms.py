"""Labels as people keep them: structured cells, counts, long tables and codes."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lego_core as lego
from lego_core.data.readers.files import File
from tests.data.survey import SAMPLES, assert_refused, noted, save

FORMS = SAMPLES / "labels"
COUNTS = pd.read_csv(FORMS / "counts.csv")
PLANTS = (COUNTS.iloc[:, 1:] > 0).astype("int8")
SIZES = COUNTS[["size"]]
LISTS = [list(PLANTS.columns[row == 1]) for row in PLANTS.to_numpy()]
PLOTS = pd.read_csv(FORMS / "plots.csv")
LONG = COUNTS.assign(plot_id=PLOTS.plot_id).drop(columns="size").melt("plot_id", None, "plant", "n")


def assert_plants(dataset, names=tuple(PLANTS)):
    assert dataset.Y.to_dict("list") == PLANTS.set_axis(names, axis=1).to_dict("list")


@pytest.mark.parametrize(
    ("name", "options", "names"),
    [
        ("list_of_objects.csv", {}, None),
        ("dict_of_weights.csv", {}, None),
        ("list_semicolons.csv", {"labels": "plants"}, None),
        ("double_space_option.csv", {}, ["Bed A Fern", "Bed B Ivy", "Bed C Moss"]),
        ("two_row_header.csv", {"labels": "Fern..Moss"}, ["Fern", "Ivy", "Moss"]),
        ("not_selected.csv", {"labels": "q3_1..q3_3"}, ["q3_1", "q3_2", "q3_3"]),
        ("counts.csv", {"labels": "fern..moss", "present_above": 0}, None),
        ("vote_shares.csv", {"labels": "fern..moss", "present_above": 0.49}, None),
        ("plots.csv", {"labels_file": FORMS / "plots_long_labels.csv"}, None),
        ("text_only.csv", {}, None),
        ("tags_as_attribute.csv", {"labels": "plants"}, None),
        ("padded_numbers.csv", {"numeric": "age"}, None),
        ("distinct_ids.csv", {}, None),
        ("annotations.jsonl", {}, None),
        ("survey.dta", {}, None),
    ],
)
def test_samples(name, options, names):
    dataset = lego.load(FORMS / name, **options)
    assert_plants(dataset, names or list(PLANTS))
    assert not noted(dataset, "duplicate")
    assert FORMS.parent.name not in json.dumps(dataset.settings)


def test_questions_above_their_options_name_the_other_columns():
    assert {"Do you garden?", "Region"} < set(lego.load(FORMS / "two_row_header.csv", "Fern..Moss").X)
    assert_refused(FORMS / "two_row_header.csv", "not clear", "'Do you garden?'")


@pytest.mark.parametrize("options", [{}, {"numeric": "age"}])
def test_numbers_with_a_suffix(options):
    assert lego.load(FORMS / "padded_numbers.csv", **options).X.age.tolist()[:4] == [3, 14, 41, 19]
    months = (FORMS / "padded_numbers.csv").read_bytes().replace(b"041Y", b"041M")
    assert_refused(File("ages.csv", months), "'041M'", "unit", **options)


@pytest.mark.parametrize(
    "write",
    [
        lambda tags: "c(" + ", ".join(map(json.dumps, tags)) + ")",
        lambda tags: "{" + ",".join(tags) + "}",
        lambda tags: "[" + " | ".join(tags) + "]",
        lambda tags: "".join(f"<{tag}>" for tag in tags),
        lambda tags: ", ".join(map(repr, tags)),
        lambda tags: str(list(np.array(tags))),
        lambda tags: str([{"id": 7, "plant": tag} for tag in tags]),
        lambda tags: json.dumps({name: name in tags for name in PLANTS}),
        lambda tags: {name: "yes" if name in tags else "no" for name in PLANTS},
        lambda tags: np.array([{"name": tag, "by": "me"} for tag in tags]),
    ],
)
def test_structured_cells(write):
    assert_plants(lego.load(SIZES.assign(plants=list(map(write, LISTS)))))


@given(st.lists(st.text("ab,;'\"[]{}:\\é", min_size=1), min_size=2, max_size=4, unique=True))
def test_a_quoted_name_is_kept_whole(names):
    for write in (json.dumps, repr):
        frame = pd.DataFrame({"x": [1.5, 2.5], "tags": [write(names), write(names[:1])]})
        assert set(lego.load(frame, "tags").Y) == set(names)


@pytest.mark.parametrize(
    "cell",
    [
        "['fern', 'mo",
        "['fern'] and more",
        '[[0, 5, "fern"]]',
        '{"choices": ["fern"]}',
        '[{"a": "fern", "b": "x"}]',
        "[" * 5000 + "]" * 5000,
    ],
    ids=range(6),
)
@pytest.mark.parametrize("labels", [None, "plants"])
def test_a_form_that_is_not_understood_is_named(cell, labels):
    cells = list(map(str, LISTS))
    cells[4] = cell
    assert_refused(SIZES.assign(plants=cells), cell[:20], "row 5", "not understood", labels=labels)


def test_amounts_inside_cells():
    shares = pd.read_csv(FORMS / "vote_shares.csv").iloc[:, 1:]
    assert_plants(lego.load(SIZES.assign(votes=shares.to_dict("records")), "votes", present_above=0.49))
    vectors = SIZES.assign(votes=shares.to_numpy().tolist())
    assert_refused(vectors, "--present-above", labels="votes")
    assert_plants(lego.load(vectors, "votes", present_above=0.49), list("012"))
    assert_refused(SIZES.assign(votes=["fern:0.9; ivy:0.2", "moss:1"] * 6), "not understood", labels="votes")


def test_counts_ask_for_a_threshold_and_about_a_negative_code():
    assert_refused(FORMS / "counts.csv", "--present-above", labels="fern..moss")
    coded = COUNTS.assign(ivy=COUNTS.ivy.replace(0, -9))
    assert_refused(coded, "'-9'", "--means-no -9", labels="fern..moss", present_above=0)
    assert_plants(lego.load(coded, "fern..moss", present_above=0, means_no=-9))


def test_counts_in_a_second_file_or_sheet(tmp_path):
    species = COUNTS.drop(columns="size").assign(plot_id=PLOTS.plot_id)[::-1]
    second = save(tmp_path, species.to_csv(index=False))
    assert_plants(lego.load(FORMS / "plots.csv", labels_file=second, present_above=0))
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        species.to_excel(book, sheet_name="Species", index=False)
        PLOTS.to_excel(book, sheet_name="Sites", index=False)
    dataset = lego.load(tmp_path / "book.xlsx", labels_sheet="species", present_above=0)
    assert_plants(dataset)
    assert list(dataset.X) == ["size"] and "labels_file" not in dataset.settings


@pytest.mark.parametrize("key", ["plot_id", "id"])
def test_a_long_table_with_counts(key):
    long = LONG.rename(columns={"plot_id": key})
    assert_plants(lego.load(PLOTS, long))
    many = lego.load(PLOTS, long, present_above=3).Y
    assert many[list(PLANTS)].to_dict("list") == (COUNTS.iloc[:, 1:] > 3).astype(int).to_dict("list")


def test_what_a_long_table_lacks_or_adds_is_said():
    long = pd.concat([LONG.query("n > 0 and plot_id != 'p00'"), LONG.head(1).assign(plot_id="p99")])
    dataset = lego.load(PLOTS, long)
    assert dataset.Y.iloc[0].sum() == 0
    assert noted(dataset, "without any label: 1 row") and noted(dataset, "Left out: 1 entry")
    assert_refused(PLOTS, "'n', 'year'", "--ignore", labels=long.assign(year=2020))
    assert lego.load(PLOTS, long.assign(year=2020), ignore="year").Y.equals(dataset.Y)


def test_one_long_table_is_gathered_only_if_its_rows_repeat():
    long = PLOTS.merge(LONG.query("n > 0").drop(columns="n"))
    assert_plants(lego.load(long, "plant"))
    assert len(lego.load(long.assign(size=np.arange(len(long)) / 7), "plant").Y) == len(long)


@pytest.mark.parametrize(
    ("no", "yes", "options"),
    [
        ("Nicht gewählt", None, {}),
        ("0", None, {}),
        ("2", "1", {"means_no": 2}),
        ("off", "on", {"means_no": "Off"}),
    ],
)
def test_any_spelling_of_no(no, yes, options):
    boxes = {name: np.where(rows, yes or f"Beds of {name}s", no) for name, rows in PLANTS.items()}
    assert_plants(lego.load(SIZES.assign(**boxes), "fern..moss", **options))


def test_a_second_answer_is_not_taken_for_yes():
    answers = PLANTS.map(lambda value: "yes" if value else "no").assign(ivy=["no", "maybe"] * 6)
    assert_refused(SIZES.join(answers), "'maybe'", labels="fern..moss")


def test_minus_one_beside_zeros_is_asked_about():
    path = FORMS / "uncertain_minus_one.csv"
    assert_refused(path, "'blight'", "--missing -1", "--means-no -1")
    assert lego.load(path, means_no=-1).Y.blight.sum() == 8


@pytest.mark.parametrize(
    ("options", "rows", "counts"),
    [
        ({"blank_labels": "no", "unknown_labels": "drop"}, 6, [4, 2, 2]),
        ({"unknown_labels": "no"}, 12, [4, 4, 4]),
    ],
)
def test_blank_and_unknown_are_told_apart(options, rows, counts):
    Y = lego.load(FORMS / "uncertain_and_blank.csv", missing=-1, **options).Y
    assert (len(Y), Y.sum().tolist()) == (rows, counts)


def health_survey(oldest_asked):
    random = np.random.default_rng(0)
    age = random.integers(20, 80, 900)
    labels = {"diabetes": random.random(900) < (age - 20) / 200, "asthma": random.random(900) < 0.2}
    drugs = np.where(age > oldest_asked, np.nan, random.integers(2, size=900))
    return pd.DataFrame({"age": age, "height": random.normal(170, 9, 900), **labels, "drugs": drugs})


def test_losing_many_rows_is_asked_about_and_described():
    frame = health_survey(59)
    lost = frame.drugs.isna()
    figures = (
        f"'drugs' in {lost.sum()}",
        f"most in 'age' (mean {frame.age[lost].mean():.1f} against {frame.age[~lost].mean():.1f}).",
        f"'diabetes' goes from {frame.diabetes.mean():.0%} to {frame.diabetes[~lost].mean():.0%}",
    )
    assert_refused(frame, *figures, "--ignore drugs", "--unknown-labels drop", labels="diabetes..drugs")
    assert lego.load(frame, "diabetes..drugs", ignore="drugs").Y.shape == (900, 2)
    dropped = lego.load(frame, "diabetes..drugs", unknown_labels="drop")
    assert len(dropped.Y) == (~lost).sum() and noted(dropped, *figures)
    assert noted(lego.load(health_survey(75), "diabetes..drugs"), "Left out", "'age' (mean")


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_value_labels(tmp_path, write):
    path = tmp_path / ("survey.dta" if write is pyreadstat.write_dta else "survey.sav")
    frame = SIZES.assign(side=[1, 2, np.nan] * 4).join(2 - PLANTS.astype(float))
    names = {"side": {1: "north", 2: "south"}} | {name: {1: "Yes", 2: "No"} for name in PLANTS}
    write(frame, path, variable_value_labels=names)
    dataset = lego.load(path)
    assert_plants(dataset)
    assert dataset.X.side.tolist()[:3] == ["north", "south", np.nan]
    assert_refused(File(path.name, path.read_bytes()[:200]), "damaged")


def test_json():
    records = SIZES.assign(plants=LISTS).to_dict("records")
    assert_plants(lego.load(File("plots.json", json.dumps(records, indent=1).encode())))
    lines = "\n".join(map(json.dumps, records)).encode()
    assert_plants(lego.load(File("plots.txt", lines)))
    assert_refused(File("plots.jsonl", lines[:-4]), "line 12")
    assert_refused(File("plots.json", b"[1, 2]"), "Record 1")


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.RData", b"\0", "R data"),
        ("a.dat", b"RDX3\nX\n\0", "R data"),
        ("a", b"SQLite format 3\0", "database"),
    ],
)
def test_other_formats_are_named(name, content, format):
    assert_refused(File(name, content), format, "Save it as CSV")
