import pandas as pd
import pytest

from lego_core import Condition, LegoError
from lego_core.mining.editing import new_condition, search_words, with_typed_threshold


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("age <= 36", ["age", "≤", "36"]),
        ("age<=36 sex!=male", ["age", "≤", "36", "sex", "≠", "male"]),
        (" a>=-1  b == (x) ", ["a", ">", "-1", "b", "=", "(x)"]),
        ("", []),
    ],
)
def test_a_filter_may_be_typed_on_any_keyboard(query, words):
    assert search_words(query) == words


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([-1e-7, -3e-7]),
        pd.Series([1234567.125, 1234567.25]),
        pd.Series(pd.to_datetime(["1960-01-01", "2025-07-31"])),
        pd.Series(pd.to_datetime(["2025-07-31 10:15", "2025-07-31 10:45"])),
    ],
)
def test_a_threshold_is_typed_as_it_is_printed(column):
    condition = new_condition(column.rename("x"))
    other = Condition("x", condition.operator, 0.0, condition.is_date)
    assert with_typed_threshold(other, f" {condition.printed_value} ") == condition


@pytest.mark.parametrize(
    ("text", "is_date"), [("1,500", False), ("nan", False), ("", False), ("3/4/2025", True)]
)
def test_an_unclear_threshold_is_refused_with_an_example(text, is_date):
    with pytest.raises(LegoError, match="such as"):
        with_typed_threshold(Condition("x", "≤", 0.0, is_date), text)
