"""Starts the app on loopback and drives it in Chromium. The benchmarks use it too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def find_chromium():
    names = (os.environ.get("LEGO_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_app(home, command=(sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")), **variables):
    """Yield the address of an app whose workspace is `home`."""
    port = free_port()
    settings = {"LEGO_HOME": str(home), "STREAMLIT_SERVER_HEADLESS": "true", **variables}
    Path(home).mkdir(parents=True, exist_ok=True)
    server = subprocess.Popen([*command, "--server.port", str(port)], env=os.environ | settings, cwd=home)
    url = f"http://127.0.0.1:{port}"
    try:
        while True:
            assert server.poll() is None, "the app stopped while starting"
            try:
                urllib.request.urlopen(f"{url}/_stcore/health", timeout=5).close()
                break
            except OSError:
                time.sleep(0.05)
        yield url
    finally:
        server.kill()
        server.wait()


def held_app(home):
    """Like `running_app`, for a test of Cancel: the work cannot end first."""
    command = [sys.executable, "-m", "tests.browser.samples.held_app", "run", str(ROOT / "app.py")]
    return running_app(home, command, PYTHONPATH=str(ROOT))


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        yield browser
        browser.close()


def settle(page):
    """Wait until the page's script has run, and check that it raised nothing."""
    page.wait_for_timeout(250)
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()
    errors = page.get_by_test_id("stException").all_inner_texts()
    assert not errors, errors


def press(page, name):
    """Press the button whose name ends like this: an icon's name may come first, or an arrow last."""
    ending = re.compile(f"{name}( arrow_forward.*)?$")
    page.get_by_role("button", name=ending).locator("visible=true").last.click()
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    settle(page)


def click_first_row(page):
    settle(page)
    page.locator("tr.opens").first.click()
    settle(page)


def wait_for_verdict(page):
    """On the Mine page, until the search and its noise test have ended."""
    page.locator(".st-key-answer strong").wait_for()
    settle(page)


_POINT = """(chart, [labels, last]) => {
  const wanted = String(labels.map((label) => chart.layout.meta.labels.indexOf(label)).sort())
  const found = chart._fullData
    .flatMap((trace) => Array.from(trace.customdata ?? [], (pair, i) => [trace, pair, i]))
    .filter(([, pair]) => String([...pair].sort()) === wanted)
  const [trace, , i] = found.at(last ? -1 : 0), box = chart.getBoundingClientRect()
  const place = (name, value) => {
    const axis = chart._fullLayout[name[0] + "axis" + name.slice(1)]
    return axis._offset + axis.d2p(value)
  }
  return [box.x + place(trace.xaxis, trace.x[i]), box.y + place(trace.yaxis, trace.y[i])]
}"""


def click_link(page, chart, one, other, last=False):
    """Click a link in a drawing, or with one label twice that label; in the first panel, or in the last."""
    drawing = page.locator(f".st-key-{chart} .js-plotly-plot")
    drawing.first.wait_for()
    settle(page)  # a drawing is made again once the window has told its size
    drawing.nth(1).wait_for(state="detached")  # for a moment, the old one may still be there
    drawing.evaluate("chart => chart.scrollIntoView({block: 'center'})")
    point = drawing.evaluate(_POINT, [[one, other], last])
    page.mouse.move(*point)
    settle(page)
    page.mouse.click(*point, delay=100)
    settle(page)


def go_to(page, title):
    """Follow a link of the navigation bar."""
    page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
    settle(page)
