import shutil
from unittest.mock import Mock

import pytest
import streamlit as st

from lego_core.data.catalogue import library
from tests.stored.test_release_0_1 import EXPECTED, SAMPLES, SHORE
from tests.ui.test_view_state import opened, ran

RUN = next(iter(EXPECTED["runs"]))


@pytest.fixture(autouse=True)
def released(workspace):
    shutil.copytree(SAMPLES / "workspace", workspace)


def press(app, label):
    next(button for button in app.button if button.label == label).click()
    return ran(app)


def test_results_asks_for_a_report_on_its_own_run_whichever_dataset_is_current(monkeypatch):
    monkeypatch.setattr(st, "switch_page", switch := Mock())
    press(opened("results", {"data": "cafe", "run": RUN}), "Write a report")
    assert opened("publish", switch.call_args.kwargs["query_params"]).selectbox[0].value == RUN
    assert opened("publish", {"data": "cafe", "run": RUN}).selectbox[0].value == ""


def test_removing_names_what_goes_and_offers_an_export():
    app = press(opened("data", {"data": SHORE}), "Remove")
    assert any("3 searches and 3 stars or notes" in text.value for text in app.markdown)
    assert any("My own rule" in caption.value for caption in app.caption)
    assert "Export it first" in [button.label for button in app.button]


def test_a_run_is_exported_after_its_dataset_was_removed():
    library.remove(SHORE)
    app = press(opened("publish", {"publish.tab": "Export", "data.export": RUN}), "Export the analysis")
    assert [metric.value for metric in app.metric] == ["240", "3", "3", "1"]
    assert app.get("download_button")


def test_a_damaged_search_is_warned_of_until_it_is_set_aside(workspace):
    for path in workspace.glob("mining/*/33dd0ca380/findings.json"):
        path.write_bytes(b"")
    app = opened("inspect", {"data": SHORE})
    assert [warning for warning in app.warning if "A search is left out" in warning.value]
    assert not app.error
    assert not [warning for warning in press(app, "Set aside").warning if "left out" in warning.value]
