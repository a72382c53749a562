"""The Experiment page's form. Runs are made, but their processes are not started."""

from dataclasses import replace

import pytest

from lego_core.data.catalogue import library
from lego_core.experiments import catalogue, control
from lego_core.experiments.spec import PRESETS
from tests.experiments.small import SPEC, small_dataset
from tests.ui.test_view_state import opened, ran


@pytest.fixture(autouse=True)
def launched(monkeypatch):
    folders = []
    monkeypatch.setattr(control, "launch", lambda folder, _scheduler: folders.append(folder))
    return folders


def press(app, label, place=0):
    [button for button in app.button if button.label == label][place].click()
    return ran(app)


def own_runs():
    return [run for run in catalogue.list_runs().values() if not run.is_example]


def form(app):
    """After a reload, on the form's tab."""
    return opened(
        "experiment", {key: value for key, value in app.query_params.items() if key != "data.experiment-tab"}
    )


def test_a_second_press_makes_no_second_run_and_a_name_is_used_once(launched):
    app = opened("experiment", {"data": "cafe"})
    app.text_input("form.title").set_value("First")
    app = form(press(app, "Run"))
    assert app.text_input("form.title").value == ""
    app = form(press(app, "Run"))
    assert [run.title for run in own_runs()] == ["First"] and len(set(launched)) == 1
    app.number_input("form.seed").set_value(1)
    press(app, "Run")
    assert [(run.title, run.spec.seed) for run in own_runs()] == [("cafe", 1), ("First", 0)]


def test_the_thesis_preset_reaches_the_run_whole():
    press(form(press(opened("experiment", {"data": "cafe"}), "Thesis preset")), "Run")
    assert own_runs()[0].spec == PRESETS["thesis"]


def test_a_repeat_outlasts_a_reload_and_takes_the_runs_own_data_not_its_namesake():
    old = library.store(small_dataset())
    spec = replace(SPEC, repeats=2, cutoff="cardinality", size=4)
    run = catalogue.new_run(spec, [library.open_dataset(old)])
    library.remove(old)
    library.store(small_dataset(seed=1))

    app = opened("experiment", {"data": old, "run": run})
    assert app.multiselect("data.form-datasets").value == []
    app = form(press(opened("experiment", {"data.experiment-tab": "Past runs"}), "Repeat with changes"))
    app.number_input("form.seed").set_value(7)
    press(app, "Run")
    assert own_runs()[0].spec == replace(spec, seed=7)
    assert [info.fingerprint for info in own_runs()[0].datasets.values()] == [small_dataset().fingerprint]


def test_the_list_and_the_delete_dialog_say_what_differs():
    for seed in (0, 1):
        catalogue.new_run(replace(SPEC, seed=seed), [small_dataset()])
    app = press(opened("experiment", {"data.experiment-tab": "Past runs"}), "Delete")
    headings = [part.value for part in app.markdown if part.value.startswith("**planted")]
    assert sorted(headings) == ["**planted** · seed 0", *["**planted** · seed 1"] * 2]


@pytest.mark.parametrize(
    "junk", ["[]", "7", '{"folds":"x"}', '{"no":1}', '{"estimators":{"a":1}}', '{"quality":[]}']
)
def test_an_edited_link_falls_back_to_the_quick_preset(junk):
    press(opened("experiment", {"data": "cafe", "form.base": junk}), "Run")
    assert own_runs()[0].spec == PRESETS["quick"]
