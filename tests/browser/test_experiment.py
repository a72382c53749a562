import pytest
from playwright.sync_api import expect

from tests.browser.driver import held_app, open_tab, settle


@pytest.fixture(scope="module")
def app_url(tmp_path_factory):
    with held_app(tmp_path_factory.mktemp("home")) as url:
        yield url


def button(page, name):
    return page.get_by_role("button", name=name).locator("visible=true").last


def test_a_run_is_cancelled_resumed_after_a_refresh_renamed_repeated_and_deleted(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto("/experiment?data=tidepools")
    expect(page.get_by_text("30 fits and 5 searches")).to_be_in_viewport()
    page.get_by_text("Linear SVM", exact=True).click()
    expect(page.get_by_text("45 fits and 5 searches")).to_be_visible()
    page.get_by_text("Blend", exact=True).click()
    expect(page.get_by_text("30 fits and 5 searches")).to_be_visible()
    page.get_by_text("Run", exact=True).dblclick()
    expect(page.get_by_role("progressbar")).to_be_in_viewport()
    button(page, "Cancel").click()
    expect(page.get_by_text("It was cancelled.")).to_be_visible()

    page.reload()
    button(page, "Resume").click()
    expect(page.get_by_text("Finished 30 fits")).to_be_visible()
    expect(button(page, "See the results")).to_be_visible()
    open_tab(page, "New experiment")
    expect(page.get_by_text("You have this very run already")).to_be_visible()
    button(page, "Thesis preset").click()
    expect(page.get_by_text("600 fits and 10 searches")).to_be_visible()

    def press_for_newest(name):
        page.get_by_role("tab", name="Past runs").click()
        settle(page)
        page.get_by_role("button", name=name).first.click()

    title = "*Mine* <b>$1$</b>"
    press_for_newest("Rename")
    page.get_by_role("dialog").get_by_role("textbox").fill(title)
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_text("*Mine* <b>$1$</b>")).to_be_visible()
    press_for_newest("Repeat with changes")
    expect(page.get_by_text("You have this very run already")).to_be_visible()
    page.reload()
    expect(page.get_by_text("You have this very run already")).to_be_visible()
    press_for_newest("Delete")
    button(page, "Delete for good").click()
    expect(page.get_by_text(title)).to_have_count(0)
    settle(page)
    expect(page.get_by_text("Finished ·")).to_have_count(0)  # the double click made one run
