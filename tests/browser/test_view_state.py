import pytest

from tests.browser.driver import go_to, open_tab, press, settle

expect = pytest.importorskip("playwright.sync_api").expect


def test_back_goes_back_one_place_and_finds_it_as_it_was(page):
    page.goto("/mine?data=cafe")
    press(page, "Mine")
    words = page.get_by_placeholder("Filter by")
    words.fill("branch")
    words.press("Enter")
    settle(page)
    go_to(page, "Inspect")
    open_tab(page, "Quality")
    open_tab(page, "Rows")
    rows = page.get_by_role("tab", name="Rows")
    page.reload()
    expect(rows).to_have_attribute("aria-selected", "true")
    page.go_back()
    expect(words).to_have_value("branch")
    page.go_forward()
    expect(rows).to_have_attribute("aria-selected", "true")
    go_to(page, "Mine")
    expect(words).to_have_value("branch")
    go_to(page, "Inspect")
    expect(rows).to_have_attribute("aria-selected", "true")
    page.go_back()
    expect(words).to_have_value("branch")
