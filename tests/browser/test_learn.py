"""A class on a projector: every step fits the screen in large type, and a link keeps its place."""

import pytest
from playwright.sync_api import expect

from lego_core.experiments.catalogue import EXAMPLES
from lego_core.ui.learn.frame import LESSONS, steps_of
from tests.browser.driver import settle

OVERFLOW = "element => element.scrollHeight - element.clientHeight"
SMALLEST_TYPE = "texts => Math.min(...texts.map(text => parseFloat(getComputedStyle(text).fontSize)))"


def click_through(page, names):
    """With a presenter's clicker, at 1280 × 720."""
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"/learn?lesson={names[0]}")
    for step in [step for name in names for step in steps_of(name)]:
        expect(page.get_by_text(step.question)).to_be_in_viewport(ratio=1)
        settle(page)
        expect(page.locator(".st-key-finding")).to_be_in_viewport(ratio=1)
        texts = page.locator(".st-key-lesson :is(.js-plotly-plot text, td p)")
        texts.first.wait_for()
        assert texts.evaluate_all(SMALLEST_TYPE) >= 16, step.title
        assert page.get_by_test_id("stMain").evaluate(OVERFLOW) == 0, step.title
        page.keyboard.press("PageDown")


def test_the_lessons_on_generated_data_fit_a_small_projector(page):
    click_through(page, [name for name in LESSONS if name != "ranks"])


@pytest.mark.skipif(not (EXAMPLES / "thesis").is_dir(), reason="needs the shipped thesis run")
def test_the_lesson_on_the_thesis_run_fits_a_small_projector(page):
    click_through(page, ["ranks"])


def test_a_refresh_keeps_the_step_and_its_controls_and_type_grows_with_the_window(page):
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.goto("/learn?lesson=dependence&step=3")
    page.get_by_text("Split by a third species").click()
    expect(page.locator(".st-key-finding")).to_contain_text("Given whelk it does")
    page.reload()
    expect(page.locator(".st-key-finding")).to_contain_text("Given whelk it does")
    expect(page.locator(".st-key-lesson-dependence .xtick text").first).to_have_css("font-size", "27.3px")
    assert page.get_by_test_id("stMain").evaluate(OVERFLOW) == 0


def test_the_clicker_turns_the_step_after_a_control_was_used(page):
    page.goto("/learn?lesson=beam&step=2")
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".st-key-finding")).to_contain_text("Width 2 tries")
    page.keyboard.press("PageDown")
    page.get_by_test_id("stNumberInputStepUp").click()
    expect(page.locator(".st-key-finding")).to_contain_text("After shuffle 1")
    page.keyboard.press("PageUp")
    expect(page.locator(".st-key-finding")).to_contain_text("Width 2 tries")
