import sys

import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.browser.driver import ROOT, go_to, open_tab, press, running_app, settle
from tests.experiments.small import wait_until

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


class SlowLine:
    """Stands between a page and the app, and can hold back the app's answers."""

    def __init__(self, page):
        self.page, self.held = page, None
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, tab):
        self.tab = tab
        tab.connect_to_server().on_message(
            lambda message: tab.send(message) if self.held is None else self.held.append(message)
        )

    def hold(self):
        self.held = []

    def answers(self):
        self.page.wait_for_timeout(20)  # Playwright passes messages on only while it is called
        return sum(ForwardMsg.FromString(each).HasField("script_finished") for each in self.held)

    def release(self):
        while self.held:
            self.tab.send(self.held.pop(0))
        self.held = None


@pytest.mark.parametrize(
    ("start", "button", "place", "text"),
    [
        ("/data?data=tidepools", "Import a file", "import=", "Upload one or more files"),
        ("/learn", "Open lesson 2", "lesson=distance", "Step 1 of"),
        ("/learn?lesson=distance&step=1", "Next", "step=2", "Step 2 of"),
    ],
)
def test_a_click_counts_though_the_window_tells_its_size_before_the_answer(page, start, button, place, text):
    line = SlowLine(page)
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(start)
    page.locator(".stElementContainer[class*=st-key-window-]").wait_for(state="attached")
    settle(page)
    line.hold()
    page.get_by_role("button", name=button).click()
    wait_until(lambda: line.answers() >= 1, seconds=90)
    page.set_viewport_size({"width": 1440, "height": 900})
    wait_until(lambda: line.answers() >= 2, seconds=90)
    line.release()
    settle(page)
    expect(page.get_by_text(text)).to_be_visible()
    assert place in page.url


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
