"""Every step of every lesson, with each of its controls at its extremes."""

import pytest

from lego_core.experiments import catalogue
from lego_core.ui.learn.frame import LESSONS, steps_of
from tests.ui import driver
from tests.ui.driver import press

STEPS = [(name, number) for name in LESSONS for number in range(1, len(steps_of(name)) + 1)]


@pytest.fixture(autouse=True)
def examples(small_example, monkeypatch):
    monkeypatch.setattr(catalogue, "EXAMPLES", small_example.folder.parent)


def opened(**address):
    return driver.opened("learn", address)


def finding(app):
    assert not app.exception
    return app.error[0].value if app.error else app.container(key="finding").markdown[0].value


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_each_step_opens_by_its_link_and_answers_its_controls(name, number):
    app, step = opened(lesson=name, step=str(number)), steps_of(name)[number - 1]
    findings = {finding(app)}
    assert not app.error
    assert step.title in app.caption[0].value
    assert step.question in app.info[0].value
    for kind in ("toggle", "button_group", "selectbox", "slider", "number_input"):
        for place in range(min(len(app.get(kind)), 3)):
            control = app.get(kind)[place]
            if kind == "toggle":
                values = [True]
            elif kind in ("slider", "number_input"):
                values = [int(control.min), int(control.max)]
            else:
                values = [control.options[-1]]
            for value in values:
                findings.add(finding(app.get(kind)[place].set_value(value).run()))
    assert len(findings) > 1


def test_next_and_previous_run_through_the_lessons_and_end_at_the_list():
    app = press(opened(), "Open lesson 1")
    assert "Labels depend" in app.title[0].value
    assert press(app, "Previous").title[0].value == "Learn"
    app = press(opened(lesson="distance"), "Previous")
    assert steps_of("dependence")[-1].title in app.caption[0].value
    assert "Edit distance" in press(app, "Next").title[0].value
    assert press(opened(lesson="ranks", step="3"), "Next").title[0].value == "Learn"


def test_a_mistyped_link_leads_somewhere_useful():
    assert "no lesson by the name" in opened(lesson="frame").info[0].value
    assert steps_of("distance")[0].title in opened(lesson="distance", step="nine").caption[0].value


def test_a_cycle_is_explained_and_can_be_undone():
    app = opened(lesson="distance")
    assert "cycle" in finding(app.button_group(key="learn.count-left-AC").set_value("←").run())
    assert "Distance" in finding(app.button_group(key="learn.count-left-AC").set_value("none").run())
