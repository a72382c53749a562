from playwright.sync_api import expect

import lego_core as lego
from lego_core import model_file
from tests.browser.driver import go_to, settle
from tests.data.survey import CLEAN, SAMPLES, save


def test_a_file_and_its_options_outlast_a_reload_and_another_page(page, tmp_path):
    model = model_file.fit_model(
        lego.load(SAMPLES / "clean.csv"), lego.LegoClassifier("br", "tree", attributes="O")
    )
    page.goto("/predict")
    page.locator("input[type=file]").first.set_input_files(
        save(tmp_path, model_file.to_bytes(model), "trips.model")
    )
    expect(page.get_by_text("The model needs 3 columns")).to_be_visible()
    coded = CLEAN.replace(",34,", ",-99,").replace(",51,", ",-98,")
    page.locator("input[type=file]").last.set_input_files(save(tmp_path, coded))
    page.get_by_text("How to read the file").click()
    missing = page.get_by_role("textbox", name="Also means missing")
    missing.fill("-99; -98")
    missing.press("Enter")
    read_as_missing = page.get_by_text("'-99', '-98' read as missing (2 cells)")
    expect(read_as_missing).to_be_visible()
    settle(page)
    page.reload()
    expect(read_as_missing).to_be_visible()
    go_to(page, "Start")
    go_to(page, "Predict")
    expect(read_as_missing).to_be_visible()
    expect(missing).to_have_value("-99; -98")
