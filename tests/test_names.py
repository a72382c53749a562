import pytest

from lego_core.text.names import without_stem


@pytest.mark.parametrize(
    ("pattern", "answers"),
    [
        ("Q6. Which of these did you use? [{}]", ["Bus", "Bicycle (any)"]),
        ("Which did you use? [{}]", ["Car, as driver", "Car, as passenger"]),
        ("Which did you use? - Selected Choice - {}", ["Bus", "Train"]),
        ("used_last_month_{}", ["bus", "bike"]),
    ],
)
def test_the_repeated_question_is_dropped(pattern, answers):
    assert without_stem(map(pattern.format, answers)) == {pattern.format(each): each for each in answers}


@pytest.mark.parametrize(
    "names",
    [
        ["Class 1", "Class 2"],
        ["Which did you use? [Bus]"],
        ["Which did you use? [Bus]", "Which did you like? [Bus]"],
        ["Which_did_you_use_", "Which_did_you_use_bus"],
        [],
    ],
)
def test_other_names_stay_whole(names):
    assert without_stem(names) == {name: name for name in names}
