import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lego_core import Condition, Description, LegoError
from lego_core.mining.editing import new_condition, operators_for, values_for
from lego_core.mining.thresholds import roundest_between
from tests.mining.reference import mixed_table


def threshold(low, high, is_date=False):
    return roundest_between(np.array([low], float), np.array([high], float), np.array([is_date]))[0]


@pytest.mark.parametrize(
    ("low", "high", "printed"),
    [
        (3, 4, "3"),
        (0.1, 0.2, "0.1"),
        (0.1234, 0.1391, "0.13"),
        (-0.3, 0.2, "0"),
        (95, 130, "100"),
        (-7.25, -7.1, "-7.2"),
        (1e-9, 3e-9, "2e-09"),
        (1e9 + 1, 1e9 + 2, "1000000001"),
    ],
)
def test_thresholds_are_short(low, high, printed):
    assert Condition("a", "≤", threshold(low, high)).printed_value == printed


@settings(max_examples=300)
@given(st.lists(st.floats(allow_nan=False), min_size=2, max_size=2, unique=True))
def test_a_printed_threshold_separates_any_two_numbers(pair):
    low, high = sorted(pair)
    assert low <= float(Condition("a", "≤", threshold(low, high)).printed_value) < high


def test_a_date_threshold_is_a_whole_day_where_one_fits():
    low, high = (pd.Timestamp(text).timestamp() for text in ("2020-03-01 17:20", "2020-03-02 09:00"))
    assert str(Condition("day", ">", threshold(low, high, True), True)) == "day > 2020-03-02"


def test_two_bounds_print_as_a_range_and_survive_json():
    description = Description((Condition("a", "≤", 5.0), Condition("a", ">", 1.5), Condition("b", "≠", "x")))
    assert str(description) == "1.5 < a ≤ 5 and b ≠ x"
    assert Description.from_record(json.loads(json.dumps(description.to_record()))) == description


def test_a_missing_value_meets_only_is_missing_and_an_unseen_category_only_unequal():
    X = pd.DataFrame({"n": [1.0, np.nan, 3.0], "c": ["x", None, "new"]})
    expected = {
        Condition("n", "≤", 2): [1, 0, 0],
        Condition("n", ">", 2): [0, 0, 1],
        Condition("n", "=", 3): [0, 0, 1],
        Condition("c", "=", "x"): [1, 0, 0],
        Condition("c", "≠", "x"): [0, 0, 1],
        Condition("c", "is missing"): [0, 1, 0],
        Condition("c", "is missing").negated(): [1, 0, 1],
    }
    assert {condition: Description((condition,)).covers(X).tolist() for condition in expected} == expected


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        (("z", "=", "x"), "no attribute 'z'"),
        (("c", ">", 1), "categories"),
        (("c", ">", "x"), "must be a number"),
    ],
)
def test_a_rule_that_does_not_fit_is_refused(condition, message):
    with pytest.raises(LegoError, match=message):
        Description((Condition(*condition),)).covers(pd.DataFrame({"c": ["x"]}))


def test_the_editor_offers_conditions_that_fit_each_column():
    X, _ = mixed_table(0, rows=500)
    for name in ("real", "ties", "colour", "flag", "day"):
        for operator in operators_for(X[name])[:2]:
            assert 0 < Description((new_condition(X[name], operator),)).covers(X).sum() < len(X)
    assert values_for(X["ties"]) == [0, 1, 2, 3]
    assert len(values_for(X["real"])) == 100
