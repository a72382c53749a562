import numpy as np
import pandas as pd
import pytest

import lego_core as lego
from tests.data.survey import AGES, CLEAN, INCOMES, LABELS, assert_refused, noted, save, with_column


def spelled(folder, yes, no, **cells):
    """`cells` replaces a label's value in the second row."""
    frame = pd.DataFrame(LABELS).map(lambda value: yes if value else no)
    frame.loc[1, list(cells)] = list(cells.values())
    return save(folder, frame.assign(income=INCOMES).to_csv(index=False))


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("1", "-1"),
        ("+1", "−1"),
        ("Y", "n"),
        ("true", "False"),
        ("WAHR", "FALSCH"),
        ("X", ""),
        ("✓", " "),
        ("1", ""),
    ],
)
def test_spellings(tmp_path, yes, no):
    assert lego.load(spelled(tmp_path, yes, no)).Y.to_dict("list") == LABELS


@pytest.mark.parametrize(
    ("yes", "no", "unknown"),
    [("yes", "no", ""), ("1", "0", ""), ("1", "0", "?"), ("x", "", "?"), ("1", "0", "NA")],
)
def test_an_unknown_label_is_not_a_no(tmp_path, yes, no, unknown):
    path = spelled(tmp_path, yes, no, bike=unknown)
    dataset = lego.load(path)
    assert dataset.X.income.tolist() == INCOMES[:1] + INCOMES[2:]
    assert noted(dataset, "Left out: 1 of 8 rows", "'bike'", "line 3")
    assert lego.load(path, unknown_labels="no").Y.bike.tolist() == [0, 0, *LABELS["bike"][2:]]


@pytest.mark.parametrize(("yes", "no", "stray"), [("yes", "no", "yse"), ("1", "0", "11"), ("1", "0", "-1")])
@pytest.mark.parametrize("label", ["bus", "train"])
def test_a_typo_does_not_demote_a_label_to_an_attribute(tmp_path, yes, no, stray, label):
    assert_refused(spelled(tmp_path, yes, no, **{label: stray}), f"'{label}'", f"'{stray}'", "line 3")


@pytest.mark.parametrize("at", [1, 4])
def test_a_yes_no_attribute_makes_the_labels_a_question(tmp_path, at):
    path = save(tmp_path, with_column("smoker", ["yes", "no"] * 4, at))
    assert_refused(path, "'smoker', 'bus', 'bike', 'train'", "--labels")
    dataset = lego.load(path, labels="BUS..train")
    assert dataset.Y.to_dict("list") == LABELS
    assert "smoker" in dataset.X


def test_binary_attributes_are_not_taken_for_labels():
    values = np.random.default_rng(0).integers(0, 2, (30, 12))
    frame = pd.DataFrame(values, columns=[*(f"word{n}" for n in range(10)), "sport", "news"])
    assert_refused(frame, "not clear")
    assert_refused(frame.assign(length=np.arange(30) / 7), "not clear")


def test_a_misspelt_label_name_gets_a_suggestion(tmp_path):
    assert_refused(save(tmp_path, CLEAN), "'bikes'", "Did you mean 'bike'?", labels=["bus", "bikes"])


@pytest.mark.parametrize(
    "join", ["|".join, ", ".join, str, lambda tags: tags], ids=["bar", "comma", "repr", "list"]
)
def test_tag_columns(join):
    tags = [join([name for name in LABELS if LABELS[name][row]]) for row in range(8)]
    dataset = lego.load(pd.DataFrame({"age": AGES, "modes": tags}))
    assert list(dataset.Y.to_dict("list").items()) == list(LABELS.items())


def test_tags_merge_across_letter_case_and_may_be_unknown():
    frame = pd.DataFrame({"x": [1.5, 2, 3, 4], "tags": ["sea sky", "Sky", "?", "sky"]})
    dataset = lego.load(frame, "tags", tag_separator="space", unknown_labels="drop")
    assert dataset.Y.to_dict("list") == {"sea": [1, 0, 0], "sky": [1, 1, 1]}
    assert noted(dataset, "'Sky'")


def test_places_with_commas_are_not_tags(tmp_path):
    places = ["Paris, France", "Lyon, France", "Bonn, Germany", "Köln, Germany"] * 2
    assert lego.load(save(tmp_path, with_column("place", places))).X.place.tolist() == places


@pytest.mark.parametrize(
    ("name", "cells", "at", "reason"),
    [
        ("email", [f"p{n}@example.org" for n in range(8)], 1, "identifier"),
        ("CustomerID", [907, 15, 3321, 48, 7002, 61, 530, 12], 1, "identifier"),
        ("", range(8), 0, "identifier"),
        (
            "remark",
            [
                "",
                "The bus is late on most days",
                "I like to ride in the sun",
                "",
                "No seat on the train",
                "",
                "",
                "",
            ],
            7,
            "free text",
        ),
        ("wave", [1] * 8, 4, "constant"),
        ("status", ["checked"] * 8, 7, "constant"),
        ("fax", [""] * 8, 1, "empty"),
    ],
)
def test_useless_columns_are_set_aside_visibly(tmp_path, name, cells, at, reason):
    path, name = save(tmp_path, with_column(name, cells, at)), name or "column 1"
    dataset = lego.load(path)
    assert (dataset.set_aside[name], list(dataset.Y)) == (reason, list(LABELS))
    assert noted(dataset, "Set aside", reason, name)
    assert name in lego.load(path, nominal=name).X


def test_distinct_measurements_are_not_identifiers(tmp_path):
    assert (
        "rent" in lego.load(save(tmp_path, with_column("rent", [400, 520, 610, 745, 800, 990, 1200, 1500]))).X
    )


def test_remarks():
    random = np.random.default_rng(1)
    common = random.integers(0, 2, 40)
    attributes = {"x": random.random(40), "leak": np.where(common, "low", "high")}
    frame = pd.DataFrame(attributes | {"common": common, "rare": np.arange(40) == 9, "never": 0}).astype(
        {"rare": int}
    )
    dataset = lego.load(pd.concat([frame, frame.head(3)]))
    assert list(dataset.Y) == ["common", "rare", "never"]
    assert noted(dataset, "Rare", "'rare'")
    assert noted(dataset, "Constant", "'never'")
    assert noted(dataset, "3 duplicate rows")
    assert noted(dataset, "'leak' copies 'common'")


@pytest.mark.parametrize(
    "cells",
    [
        ["a; b", "b", "b, c", "c"],
        ["a/b", "b", "b/c", "c"],
        ["a b", "b", "b c", "c"],
        ["a b", "b c", "c a", "b a"],
    ],
)
def test_tags_with_an_unclear_separator_are_asked_about(cells):
    assert_refused(pd.DataFrame({"x": [1.5, 2, 3, 4], "tags": cells}), "--tag-separator", labels="tags")
