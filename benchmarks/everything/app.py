"""Clicks in Chromium, each timed from the press until the script has ended and the browser is idle."""

import os
import re
import statistics
import subprocess
import sys
import time

from lego_core.ui.learn.frame import LESSONS
from tests.browser.driver import chromium, running_app, settle

# A very quick script never shows as running, so any change of the page may be the end of it.
_CLOCK = """
const ended = () => document.querySelector('[data-test-script-state="notRunning"]')
addEventListener("pointerdown", () => { window.pressed = performance.now(); window.drawn = null }, true)
new MutationObserver(() => {
  if (!ended()) window.drawn = null
  else if (!window.drawn)
    requestAnimationFrame(() => requestIdleCallback(() => ended() && (window.drawn ??= performance.now())))
}).observe(document, {subtree: true, childList: true, attributeFilter: ["data-test-script-state"]})
"""


class Tab:
    def __init__(self, browser, url):
        self.page = browser.new_context(base_url=url, viewport={"width": 1440, "height": 900}).new_page()
        self.page.set_default_timeout(180_000)
        self.page.add_init_script(_CLOCK)

    def button(self, name):
        return self.page.get_by_role("button", name=re.compile(f"{name}$")).locator("visible=true").last

    def link(self, name):
        return self.page.get_by_test_id("stTopNavLink").filter(has_text=name).first

    def click(self, target):
        target.click()
        settle(self.page)
        self.page.wait_for_function("window.drawn", polling=50)
        return self.page.evaluate("(window.drawn - window.pressed) / 1000")

    def typical(self, *targets):
        """The median of these clicks."""
        return statistics.median(self.click(target) for target in targets)

    def job(self, target, ends_with):
        target.wait_for()
        start = time.perf_counter()
        target.click()
        self.page.get_by_text(ends_with).first.wait_for()
        seconds = time.perf_counter() - start
        settle(self.page)
        return seconds

    def tabs(self, title):
        """The median and the slowest of a page's tabs, each opened for the first time."""
        tabs = self.page.get_by_role("tab").all()
        times = [self.click(tab) for tab in tabs[1:] + tabs[:1]]
        yield f"{title}: a tab, median", statistics.median(times)
        yield f"{title}: the slowest tab", max(times)


def journey(tab, path):
    page = tab.page
    page.goto("/data")
    tab.click(tab.button("Import a file"))
    page.get_by_label("Or the path of a file").fill(str(path))
    yield "Preview the file (job)", tab.job(page.get_by_role("heading", name="Data"), "How it is read")
    yield "Import it (job)", tab.job(tab.button("Import"), "Its fit to the data")
    yield from tab.tabs("Data")
    tab.click(tab.link("Mine"))
    yield "Mine (job)", tab.job(tab.button("Mine"), "Click a row")
    tab.button("Cancel").or_(page.locator(".st-key-answer strong")).first.click()
    settle(page)
    fold = page.get_by_text("Fold near-duplicates")
    times = [tab.click(fold) for _ in range(6)]
    yield "Mine: list every description", statistics.median(times[::2])
    yield "Mine: fold them again", statistics.median(times[1::2])
    yield from tab.tabs("Mine")
    yield "Open Inspect", tab.click(tab.link("Inspect"))
    yield "Inspect: next", tab.typical(*[tab.button("Next")] * 5)
    yield "Inspect: pick a link", tab.typical(*page.locator("tr.opens").all()[1:4])
    yield from tab.tabs("Inspect")
    tab.click(page.get_by_text("Edit the rule"))
    yield "Inspect: negate a condition", tab.typical(*[tab.button("Negate")] * 4)
    yield "Open Experiment", tab.click(tab.link("Experiment"))
    for choice, wanted in (("Linear SVM", True), ("RBF SVM", False), ("Blend", False)):
        pill = page.get_by_role("button", name=choice, exact=True)
        if (pill.get_attribute("aria-pressed") == "true") != wanted:
            tab.click(pill)
    yield "Run 15 fits, linear SVM (job)", tab.job(page.get_by_text("Run", exact=True), "Finished 15 fits")
    yield "Open Results", tab.click(tab.link("Results"))
    yield from tab.tabs("Results")
    tab.click(page.get_by_role("tab", name="Make a model"))
    yield "Fit a model (job)", tab.job(tab.button("Fit on all rows"), "Download the model")
    tab.click(tab.link("Predict"))
    yield "Predict (job)", tab.job(page.get_by_text("Try it on"), "Select a row")


def once(browser, scratch):
    """Starting as `run.py` leaves a new installation, starting again, and what no input affects."""
    start, kernels = time.perf_counter(), {"NUMBA_CACHE_DIR": str(scratch / "kernels")}
    subprocess.run(
        [sys.executable, "-m", "lego_core.ui.shared.warm_up"], env=os.environ | kernels, check=True
    )
    figures = {"Compile the kernels, while installing": time.perf_counter() - start}
    for when in ("ever", "after a restart"):
        start = time.perf_counter()
        with running_app(scratch / f"first {when}", **kernels) as url:
            tab = Tab(browser, url)
            tab.page.goto("/")
            tab.button("Find those pools").wait_for()
            figures[f"From the command to the first page, {when}"] = time.perf_counter() - start
            figures[f"From there to the first results, {when}"] = tab.job(
                tab.button("Find those pools"), "Click a row"
            )
            if when != "ever":
                figures |= dict(teaching(tab))
            tab.page.context.close()
    return figures


def teaching(tab):
    tab.page.get_by_text("searches on noise").wait_for()
    tab.click(tab.link("Publish"))
    yield "Write the tide pools' report (job)", tab.job(tab.button("Write the report"), "Download the report")
    tab.page.goto("/results?run=example-thesis")
    tab.page.get_by_role("tab").first.wait_for()
    settle(tab.page)
    yield from tab.tabs("Results of the thesis run")
    tab.page.goto(f"/learn?lesson={next(iter(LESSONS))}")
    tab.button("Next").wait_for()
    times = []
    while tab.button("Next").count():
        times.append(tab.click(tab.button("Next")))
    yield "Lessons: a step, median", statistics.median(times)
    yield "Lessons: the slowest step", max(times)


def measure(files, scratch):
    def worded(figures):
        return {feature: f"{seconds:.2f}" for feature, seconds in dict(figures).items()}

    with chromium() as browser:
        yield "App", {"Seconds": worded(once(browser, scratch))}
        columns = {}
        with running_app(scratch / "app") as url:
            for name, path in files.items():
                tab = Tab(browser, url)
                columns[name] = worded(journey(tab, path))
                tab.page.context.close()
        yield "App, seconds", columns
