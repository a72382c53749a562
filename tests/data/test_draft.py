from lego_core.data.draft import ATTRIBUTE, LABEL, SET_ASIDE, Draft, describe_columns
from lego_core.data.readers.files import File
from tests.data.survey import CLEAN, assert_is_survey


def test_roles_and_types_can_be_changed():
    draft = Draft([File("survey.csv", CLEAN.encode())])
    changes = [
        ("respondent", ATTRIBUTE),
        ("age", ATTRIBUTE, "nominal"),
        ("income", SET_ASIDE),
        ("bus", ATTRIBUTE),
    ]
    for change in changes:
        draft.set_role(draft.outcome, *change)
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
