"""Columns that are not plain attributes: text, multi-select answers, groups and a survey's design."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer

import lego_core as lego
from lego_core.data.catalogue import storage
from lego_core.data.new_rows import load_new_rows
from lego_core.data.readers.files import File
from tests.data.survey import SAMPLES, assert_refused, noted

WORDS = ["refund", "late", "parcel", "Broken", "thanks", "the", "was", "my", "café", "again", "please", "box"]


def posts(rows=300):
    """Billing and anger go together in the posts that mention a refund, and exclude each other elsewhere."""
    random = np.random.default_rng(0)
    body = [
        ", ".join(random.choice(WORDS, 2)) + "! " + " ".join(random.choice(WORDS, 4)) for _ in range(rows)
    ]
    billing = random.integers(2, size=rows)
    angry = billing ^ np.array(["refund" not in text for text in body]) ^ (random.random(rows) < 0.05)
    return pd.DataFrame({"body": body, "billing": billing, "angry": angry})


def test_words_are_those_of_scikit_learn():
    frame = posts()
    X, counter = lego.load(frame).X, CountVectorizer(binary=True)
    counts = counter.fit_transform(frame.body).toarray()
    names = [f'body has "{word}"' for word in counter.get_feature_names_out()]
    assert sorted(X) == names
    np.testing.assert_array_equal(X[names] == "has", counts)
    capped = lego.load(frame, max_words=3)
    assert sorted((capped.X == "has").sum()) == sorted(counts.sum(axis=0))[-3:]
    assert noted(capped, "among 12", "--max-words")
    assert list(lego.load(frame, ignore=names[0]).X) == [name for name in X if name != names[0]]


def test_text_is_used_only_if_asked_for_or_alone():
    frame = posts().assign(length=np.arange(300) / 7)
    assert list(lego.load(frame, "billing..angry").X) == ["length"]
    assert lego.load(frame, "billing..angry", text="body").X.shape[1] == 13


def test_the_words_do_not_depend_on_the_labels():
    frame = posts()
    other = frame.assign(billing=frame.angry.where(frame.index >= 50), angry=1 - frame.billing)
    words = [lego.load(each, max_words=5).settings["vocabularies"] for each in (frame, other)]
    assert words[0] == words[1]


def test_conditions_read_as_statements():
    data = lego.load(posts())
    best = lego.mine(data.X, data.Y, depth=1, permutations=0)[0].description
    assert str(best) in ('body has "refund"', 'not (body has "refund")')
    soils = lego.load(SAMPLES / "labels/tags_as_attribute.csv", "plants").X
    for operator, value, text, rows in [
        ("=", "has", "soils has clay", 7),
        ("≠", "lacks", "soils has clay", 7),
        ("=", "lacks", "not (soils has clay)", 5),
        ("≠", "has", "not (soils has clay)", 5),
    ]:
        description = lego.Description((lego.Condition("soils has clay", operator, value),))
        assert (str(description), description.covers(soils).sum()) == (text, rows)


def test_new_text_is_searched_for_the_same_words():
    data = storage.from_bytes(storage.to_bytes(lego.load(posts())))
    new = File("new.csv", 'Body\nREFUND; now\nnothing known here\n"late, café"\nmy box\n'.encode())
    rows = load_new_rows(new, data.X, data.settings)
    assert list(rows.X) == list(data.X) and rows.others.Body[1] == "nothing known here"
    found = [{name.split('"')[1] for name in rows.X if row[name] == "has"} for _, row in rows.X.iterrows()]
    assert found == [{"refund"}, set(), {"late", "café"}, {"my", "box"}]
    assert load_new_rows(data.X, data.X, data.settings).X.equals(data.X)


def test_new_lists_are_searched_for_the_same_items():
    ways = ["Bus, tram", "Bike", "Bus, tram, Bike", "Bike, Train", "Train", "?"] * 2
    data = lego.load(pd.DataFrame({"ways": ways, "a": [0, 1] * 6, "b": [0, 0, 1] * 4}), ["a", "b"])
    assert list(data.X) == ["ways has Bike", "ways has Bus, tram", "ways has Train"]
    assert data.X.iloc[5].isna().all()
    new = pd.DataFrame({"ways": ["train; bus, tram", "['Bike']", "Ferry", ""]})
    rows = load_new_rows(new, data.X, data.settings)
    assert (rows.X == "has").to_numpy().tolist() == [[0, 1, 1], [1, 0, 0], [0, 0, 0], [0, 0, 0]]
    assert "'ferry'" in rows.notices[0]


def survey():
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "SEQN": 93703 + np.cumsum(random.integers(1, 9, 60)),
            "household_id": np.repeat(np.arange(30) + 500, 2),
            "WTMEC2YR": random.gamma(2, 9000, 60),
            "SDMVSTRA": random.integers(134, 140, 60),
            "SDMVPSU": random.integers(2, 5, 60),
            "weight": random.normal(75, 9, 60),
            "salinity_psu": random.normal(30, 2, 60),
            "a": np.where(np.arange(60) == 1, np.nan, random.integers(2, size=60)),
            "b": random.integers(2, size=60),
        }
    )


def test_a_surveys_design_does_not_describe_people():
    frame = survey()
    data, kept = lego.load(frame), frame.drop(index=1)
    assert list(data.X) == ["weight", "salinity_psu"] and data.set_aside == {"SEQN": "identifier"}
    assert data.adjust_only.dtypes.astype(str).tolist() == ["float64", "category", "category"]
    assert data.adjust_only.WTMEC2YR.tolist() == kept.WTMEC2YR.tolist()
    assert data.groups.tolist() == kept.household_id.astype(str).tolist()
    assert noted(data, "'WTMEC2YR'", "Adjusted for") and noted(data, "30 groups")


def test_roles_can_be_given_and_taken_away():
    data = lego.load(survey(), numeric=["WTMEC2YR", "household_id"], adjust_only="weight", groups="sdmvstra")
    assert list(data.X) == ["household_id", "WTMEC2YR", "salinity_psu"]
    assert (set(data.adjust_only), data.groups.name) == ({"weight", "SDMVPSU"}, "SDMVSTRA")
    assert_refused(survey(), "'a'", "another role", labels=["a", "b"], groups="a")


def test_a_households_size_is_no_group_and_a_rising_first_column_no_attribute():
    data = lego.load(
        survey()
        .rename(columns={"SEQN": "R1", "household_id": "household"})
        .assign(household=[1, 2, 3, 4, 5, 6] * 10)
    )
    assert data.groups is None and "household" in data.X and data.set_aside == {"R1": "identifier"}


def test_a_named_datasets_attributes_can_take_roles():
    data = lego.load("nhanes", adjust_only="sex", groups="origin")
    assert (list(data.adjust_only), data.groups.name) == (["sex"], "origin") and not {"sex", "origin"} & set(
        data.X
    )


def test_a_row_without_a_group_is_alone():
    frame = survey().assign(a=[0, 1] * 30, household_id=[7, 7, 8, None] * 15)
    assert lego.load(frame, groups="household_id").groups.nunique() == 17


@pytest.mark.parametrize("Y", [[["a", "b"], ["c"]], pd.Series([{"a"}, {"b"}]), [[1, 2], [3]]])
def test_lists_of_label_names_get_advice(Y):
    with pytest.raises(lego.LegoError, match="MultiLabelBinarizer"):
        lego.learn_network(Y)
