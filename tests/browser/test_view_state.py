import sys

import pytest

from tests.browser.driver import ROOT, go_to, open_tab, press, running_app, settle

expect = pytest.importorskip("playwright.sync_api").expect


def test_back_goes_back_one_place_and_finds_it_as_it_was(page):
    page.goto("/")
    press(page, "Find those pools")
    words = page.get_by_placeholder("Filter by")
    words.fill("depth")
    words.press("Enter")
    settle(page)
    go_to(page, "Inspect")
    open_tab(page, "Quality")
    open_tab(page, "Rows")
    rows = page.get_by_role("tab", name="Rows")
    page.reload()
    expect(rows).to_have_attribute("aria-selected", "true")
    page.go_back()
    expect(words).to_have_value("depth")
    page.go_forward()
    expect(rows).to_have_attribute("aria-selected", "true")
    go_to(page, "Mine")
    expect(words).to_have_value("depth")
    go_to(page, "Inspect")
    expect(rows).to_have_attribute("aria-selected", "true")
    page.go_back()
    expect(words).to_have_value("depth")


@pytest.fixture(scope="module")
def tables_url(tmp_path_factory):
    command = [sys.executable, "-m", "streamlit", "run", str(ROOT / "tests/browser/samples/tables_app.py")]
    private = ["--server.address", "127.0.0.1", "--browser.gatherUsageStats", "false"]
    with running_app(tmp_path_factory.mktemp("tables"), [*command, *private], PYTHONPATH=str(ROOT)) as url:
        yield url


@pytest.mark.parametrize("touch", [False, True])
def test_a_table_keeps_its_order_and_downloads_as_it_is_shown(browser, tables_url, touch):
    page = browser.new_context(has_touch=touch).new_page()
    page.goto(tables_url)
    table = page.get_by_test_id("stDataFrame")
    first = table.locator("canvas tbody tr").first

    def point_at(x, y):
        settle(page)
        if touch:
            return table.tap(position={"x": x, "y": y})
        table.hover(position={"x": x, "y": y})
        settle(page)
        return table.click(position={"x": x, "y": y}, delay=100)

    expect(first).to_contain_text("b1")
    point_at(100, 18)
    expect(first).to_contain_text("a2")
    point_at(100, 18)
    expect(first).to_contain_text("C3")
    point_at(16, 122)
    expect(page.get_by_text("Selected a")).to_be_visible()
    settle(page)
    page.reload()
    expect(first).to_contain_text("C3")
    expect(page.get_by_text("Selected a")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV", exact=True).click()
    assert download.value.path().read_text(encoding="utf-8-sig").split() == ["Name,n", "C,3", "b,1", "a,2"]
    page.context.close()
