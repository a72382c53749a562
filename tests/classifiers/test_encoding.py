import numpy as np
import pandas as pd
import pytest

from lego_core import LegoError
from lego_core.classifiers.encoding import Encoder


def encode(train, new, scaled=True):
    return Encoder(pd.DataFrame({"a": train}), scaled).transform(pd.DataFrame({"a": new})).tolist()


def test_numbers_are_scaled_and_filled_in_from_the_training_rows():
    new = [10, 50, np.nan, np.inf, -np.inf]
    assert encode([10, 10, 10, 30, np.nan, np.inf], new) == [[0], [2], [0.25], [1], [0]]
    assert encode([10, 10, 10, 30], new, scaled=False) == [[10], [50], [15], [30], [10]]


def test_what_never_varied_counts_for_nothing():
    assert encode([3, 3], [3, 1000]) == encode([np.nan, np.nan], [3, 1000]) == [[0], [0]]


def test_categories_get_a_column_each_and_unknown_ones_none():
    assert encode(list("cab"), ["b", "z", None]) == [[0, 1, 0], [0, 0, 0], [0, 0, 0]]


def test_two_values_share_one_column():
    assert encode(["no", "no", "no", "yes"], ["yes", "no", "maybe", None]) == [[1], [0], [0.25], [0.25]]
    assert encode([True, False], pd.array([True, None], dtype="boolean")) == [[1], [0.5]]


def test_a_tick_differs_from_a_blank():
    assert encode(["x", None, "x"], ["x", None]) == [[1], [0]]


def test_codes_match_whatever_type_they_were_read_as():
    assert encode(pd.Categorical(["1", "2", "3"]), [2.0, np.nan]) == [[0, 1, 0], [0, 0, 0]]
    assert encode([0, 10], ["5", None]) == [[0.5], [0.5]]


def test_a_column_of_names_does_not_become_a_column_per_row():
    names = [f"name {number}" for number in range(5000)]
    assert encode(names, names[:1]) == [[0]]
    assert encode([*names, "p", "p", "q", "q"], ["p", "q", names[0]]) == [[1, 0], [0, 1], [0, 0]]
    assert len(encode(names * 2, names[:1])[0]) == 100


@pytest.mark.parametrize("scaled", [True, False])
def test_dates_are_one_scaled_column(scaled):
    days = pd.to_datetime(["2020-01-01", "2020-01-05"])
    assert encode(days, pd.to_datetime(["2020-01-02", None]), scaled) == [[0.25], [0.5]]


@pytest.mark.parametrize(
    ("train", "new", "message"),
    [
        ([1, 2], ["1", "tall"], "'a' held numbers in training, but here it holds 'tall'"),
        (pd.to_datetime(["2020-01-01"]), [3], "'a' held dates"),
        ([1, 2], pd.to_datetime(["2020-01-01"]), "'a' held numbers"),
    ],
)
def test_a_column_of_another_kind_is_named(train, new, message):
    with pytest.raises(LegoError, match=message):
        encode(train, new)
