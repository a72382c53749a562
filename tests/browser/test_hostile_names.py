"""Names that look like HTML, Markdown, emoji and formulas stay text from the import to the report."""

import csv
import io
import re
from pathlib import Path
from urllib.parse import unquote

import networkx as nx
from playwright.sync_api import expect

from tests.browser.driver import click_first_row, go_to, open_tab, press, settle, wait_for_verdict
from tests.data.survey import SAMPLES

FILE = SAMPLES / "hostile-names.csv"
FORMULA, IMAGE, *LABELS = next(csv.reader(FILE.read_text(encoding="utf-8").splitlines()))
BOLD = LABELS[0]
TITLE = "**bold** <b>b</b> :smile: a -> b www.x.org"
# What the names would turn into, if anything read them as markup.
INTERPRETED = (
    'img[src^="x"], [onerror], .katex, .MathJax, a[href*="x.org"], b:text-is("b"), strong:text-is("bold")'
)


def check(page, *names, within='[data-testid="stMain"]'):
    for name in names:
        # `plain` breaks up Streamlit's shorthands with a word joiner, which has no width.
        expect(page.locator(within)).to_contain_text(re.compile("\u2060?".join(map(re.escape, name))))
    expect(page.locator(INTERPRETED)).to_have_count(0)
    assert "\N{SMILING FACE WITH OPEN MOUTH AND SMILING EYES}" not in page.locator("body").text_content()


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return Path(started.value.path()).read_text(encoding="utf-8-sig")


def named(page, name):
    return page.get_by_role("button", name=name).first


def cells(text):
    found = {cell for row in csv.reader(io.StringIO(text)) for cell in row}
    assert not [cell for cell in found if cell.startswith(("=", "@"))]
    return found


def inspect_and_export(page):
    for attribute in (FORMULA, IMAGE):
        settle(page)
        page.get_by_role("combobox", name="Add a condition").click()
        page.get_by_role("option", name=attribute).click()
    check(page, FORMULA, IMAGE, "@SUM(A1)", within="h2")
    press(page, "Star")  # so that the report has it
    for chart in ("networks", "forest"):
        check(page, *LABELS, within=f".st-key-{chart}")
    expect(page.locator(".st-key-links table")).to_contain_text(BOLD)
    charts = {
        "Quality": ("label-frequencies", LABELS),
        "Stability": ("stability", LABELS),
        "Rows": ("condition-1", [FORMULA, "<b>b</b>"]),
        "What if": ("what-if", LABELS[1:]),
        "Compare": ("comparison", LABELS),
    }
    for tab, (chart, names) in charts.items():
        open_tab(page, tab)
        check(page, *names, within=f".st-key-{chart}")
    assert "**bold** $x$ :smile:" in download(page, named(page, "SVG"))
    open_tab(page, "Rows")
    latex = download(page, named(page, "LaTeX"))
    assert r"\$x\$" in latex and r"50\% \& more\_" in latex
    open_tab(page, "Export")
    assert {"'=1+1", "'@SUM(A1)", IMAGE, *LABELS} <= cells(download(page, named(page, "Data as CSV")))
    assert set(nx.parse_graphml(download(page, named(page, "Global network as GraphML")))) == set(LABELS)


def classify_and_predict(page):
    press(page, "Try in an experiment")
    press(page, "Run")
    check(page, TITLE, within="h3")
    press(page, "See the results")
    check(page, TITLE, within=".st-key-verdict")
    for tab in ("Measures", "Ranks", "Rank tables", "Cost", "Labels"):
        open_tab(page, tab)
        check(page, TITLE, within='[role="tabpanel"]:visible')
    check(page, *LABELS, within=".st-key-labels")
    open_tab(page, "Make a model")
    press(page, "Fit on all rows")
    page.get_by_role("link", name="Predict with it").click()
    page.locator(".st-key-rows_upload input").set_input_files(FILE)
    assert f"score: {BOLD}" in cells(download(page, page.locator(".st-key-predictions-csv button")))
    check(page, TITLE)


def test_hostile_names_stay_text_on_every_page_and_in_every_export(page):
    fetched, dialogs = [], []
    page.context.on("request", lambda request: fetched.append(request.url))
    page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))

    page.goto("/data")
    press(page, "Import a file")
    page.locator("input[type=file]").set_input_files(FILE)
    page.get_by_role("textbox", name="Name", exact=True).fill(TITLE)
    page.keyboard.press("Enter")
    settle(page)
    check(page, *LABELS)
    press(page, "Import")
    check(page, *LABELS, within=".st-key-global-network")  # test_data_page.py has the other tabs

    press(page, "Mine this dataset")
    press(page, "Mine")
    wait_for_verdict(page)
    check(page, TITLE)
    click_first_row(page)
    check(page, TITLE, "Rank 1 of")
    go_to(page, "Mine")
    check(page, "Click a row")
    assert any(cell.startswith("'=1+1") for cell in cells(download(page, named(page, "CSV"))))
    press(page, "Write your own")
    inspect_and_export(page)
    classify_and_predict(page)

    go_to(page, "Publish")
    press(page, "Write the report")
    report = download(page, named(page, "Download the report"))
    page.route("**/report.html", lambda route: route.fulfill(body=report, content_type="text/html"))
    page.goto("/report.html")
    page.locator("body[data-drawn]").wait_for()
    drawn = " ".join(unquote(chart.get_attribute("src")) for chart in page.locator("img[data-figure]").all())
    assert "**bold**" in drawn
    check(page, TITLE, FORMULA, IMAGE, *LABELS, within="body")

    assert not dialogs
    assert not [url for url in fetched if url.endswith(("/x", "/x.png"))]
