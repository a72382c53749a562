from dataclasses import replace

import pytest

import lego_core as lego
from lego_core.data.catalogue import library
from lego_core.model_file import fit_model, to_bytes
from lego_core.ui.shared.models import keep_upload
from tests.experiments.small import ROOT
from tests.ui.driver import opened


def open_page(**address):
    return opened("predict", address)


@pytest.fixture
def data():
    """Its names look like formulas, HTML and Markdown."""
    return lego.load(ROOT / "tests/data/samples/hostile-names.csv")


@pytest.fixture
def path(data):
    return keep_upload("mine.skops", to_bytes(fit_model(data, lego.LegoClassifier(learner="tree"))))


def test_a_model_can_be_tried_on_the_dataset_in_use(data, path):
    app = open_page(data=library.store(data))
    app.toggle(key="data.predict").set_value(True).run()
    table = next(frame.value for frame in app.dataframe if "predicted labels" in frame.value)
    assert len(table) == len(data.X) and all(f"score: {label}" in table for label in data.Y)
    assert "trained on these rows" in app.info[0].value and not app.exception


@pytest.mark.parametrize("same", [True, False])
def test_the_training_rows_are_known_by_their_content(data, path, same):
    other = replace(data, name="Renamed") if same else replace(data, Y=1 - data.Y)
    app = open_page(data=library.store(other), **{"data.predict": "true"})
    assert app.dataframe and any("trained on these rows" in info.value for info in app.info) == same


def test_a_link_to_another_model_does_not_fall_back_on_this_one(path):
    app = open_page(model=f"../models/{path.stem}")
    assert "not on this computer" in app.markdown[0].value and not app.subheader


def test_a_kept_model_that_is_damaged_can_be_removed(path):
    path.write_bytes(path.read_bytes()[:-50])
    app = open_page()
    assert "damaged" in app.error[0].value
    app.button[0].click().run()
    assert not path.exists() and "no model yet" in app.markdown[0].value
