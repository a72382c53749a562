import pytest

from lego_core import LegoError
from lego_core.data.draft import (
    ADJUST_ONLY,
    ATTRIBUTE,
    GROUP,
    LABEL,
    SET_ASIDE,
    Draft,
    describe_columns,
    short_names,
)
from lego_core.data.readers.files import File
from lego_core.data.readers.sources import unpacked
from tests.data.survey import CLEAN, assert_is_survey


def test_roles_and_types_can_be_changed():
    draft = Draft([File("survey.csv", CLEAN.encode())])
    changes = [
        ("respondent", ATTRIBUTE),
        ("income", SET_ASIDE),
        ("bus", ATTRIBUTE),
    ]
    for change in changes:
        draft.set_role(draft.outcome, *change)
    draft.set_type(draft.outcome, "age", "nominal")
    dataset = draft.outcome.dataset
    assert (list(dataset.X), list(dataset.Y)) == (["respondent", "region", "age", "bus"], ["bike", "train"])
    assert describe_columns(draft.outcome).Type.tolist()[:3] == ["Number", "Category", "Category"]
    draft.set_role(draft.outcome, "bus", LABEL)
    assert list(draft.outcome.dataset.Y) == ["bus", "bike", "train"]


def test_the_last_label_can_be_taken_away():
    draft = Draft([File("survey.csv", CLEAN.encode())])
    draft.set_labels([])
    assert (draft.outcome.labels, draft.outcome.dataset) == ([], None)


def test_another_layout_forgets_the_old_columns():
    draft = Draft([File("survey.csv", CLEAN.encode())])
    draft.change(header_row=0)
    draft.set_labels(["column 5"])
    draft.change(header_row=None)
    assert_is_survey(draft.outcome.dataset)


def test_a_type_never_changes_a_role():
    draft = Draft([File("survey.csv", CLEAN.encode())])
    with pytest.raises(LegoError, match="Change its role first"):
        draft.set_type(draft.outcome, "bus", "numeric")
    assert_is_survey(draft.outcome.dataset)
    draft.set_role(draft.outcome, "age", ADJUST_ONLY)
    draft.set_type(draft.outcome, "age", "nominal")
    draft.set_role(draft.outcome, "region", GROUP)
    dataset = draft.outcome.dataset
    assert (list(dataset.X), dataset.adjust_only.age.dtype, dataset.groups.name) == (
        ["income"],
        "category",
        "region",
    )
    assert describe_columns(draft.outcome).Role.tolist()[1:4] == [GROUP, ADJUST_ONLY, ATTRIBUTE]
    draft.set_role(draft.outcome, "region", ATTRIBUTE)
    assert draft.outcome.dataset.groups is None


def test_the_options_of_long_questions_are_told_apart():
    names = [
        f"Q{n}. Which of these did you use {when}? [{way}]"
        for n, when in ((6, "today"), (7, "ever"))
        for way in ("Bus", "Bike")
    ]
    short = short_names(["age", *names])
    assert list(short.values()) == [
        "age",
        "Q6. … Bus",
        "Q6. … Bike",
        "Q7. … Bus",
        "Q7. … Bike",
    ]


def test_only_paperwork_is_passed_over():
    data = ["citations.arff", "citation.arff", "licenses.csv", "citations.xml"]
    files = [File(name, b"a") for name in (*data, "README", "LICENSE.txt", "CITATION.cff", "notes.pdf")]
    assert [file.name for file in unpacked(files)] == data


def test_tags_with_spaces_between_them_are_proposed():
    draft = Draft([File("posts.csv", b"score,about\n1.5,sea sky\n2,sky\n7,sea\n3,sky sun\n4,sun sea\n")])
    assert draft.outcome.dataset.Y.sum().to_dict() == {"sea": 3, "sky": 3, "sun": 2}
    _, option, value = draft.outcome.question.remedies[0]
    draft.change(**{option: value})
    assert draft.outcome.certain_dataset().Y.shape == (5, 3)
