import csv
import io
from pathlib import Path

import networkx as nx
import pytest

import lego_core as lego
from tests.browser.driver import go_to, open_tab, press, running_app, settle

expect = pytest.importorskip("playwright.sync_api").expect
PLANTED = "wave exposure = sheltered and depth (cm) ≤ 50"


def metric(page, name):
    return page.get_by_test_id("stMetric").filter(has_text=name).get_by_test_id("stMetricValue").first


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).first.click()
    return Path(download.value.path()).read_text(encoding="utf-8-sig")


def click_point(page, chart, trace, point=0):
    marks = page.locator(f'[class*="st-key-{chart}"] .scatterlayer .trace').filter(has=page.locator(".point"))
    mark = marks.nth(trace).locator(".point").nth(point)
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=100)
    settle(page)


def find_the_pools(page, address="/"):
    page.goto(address)
    press(page, "Find those pools")
    page.get_by_text("stand out from noise").wait_for()
    settle(page)


def test_empty_states_lead_on(page):
    page.goto("/mine")
    expect(page.get_by_text("Choose a dataset first")).to_be_visible()
    page.goto("/inspect?data=tidepools&search=0123456789&rank=x")
    expect(page.get_by_text("no description to inspect")).to_be_visible()


def test_the_table_filters_and_downloads_and_a_point_opens_its_description(page):
    find_the_pools(page)
    page.get_by_text("Only those that stand out").click()
    page.get_by_text("Fold near-duplicates").click()
    expect(page.get_by_text("5 of 539 descriptions, from")).to_be_visible()
    settle(page)
    rows = list(csv.DictReader(io.StringIO(downloaded(page, "CSV"))))
    assert [row["description"] for row in rows][:1] == [PLANTED]
    assert len(rows) == 5
    click_point(page, "coverage", 0, 2)
    expect(page.get_by_role("heading", name=rows[2]["description"])).to_be_visible()
    press(page, "Next")
    page.reload()
    expect(page.get_by_role("heading", name=rows[3]["description"])).to_be_visible()
    go_to(page, "Mine")
    open_tab(page, "Confirm on held-out rows")
    press(page, "Confirm")
    expect(page.get_by_text("1 of 10 findings hold up")).to_be_visible()


def test_every_question_gets_an_answer(page):
    find_the_pools(page)
    go_to(page, "Inspect")
    expect(metric(page, "Odds ratio inside")).to_have_text("0.39")
    click_point(page, "overlay", -1, 3)
    expect(page.get_by_text("The chance of whelk given its parents").first).to_be_visible()
    click_point(page, "global-network", 1)
    expect(metric(page, "Odds ratio outside")).to_be_visible()
    answers = {
        "Quality": "Size weight 0.917",
        "Stability": "only in resamples",
        "Rows": "in the subgroup",
        "What if": "Probability of the label",
        "Compare": "Rows in both",
    }
    for tab, text in answers.items():
        open_tab(page, tab)
        expect(page.get_by_text(text).first).to_be_visible()
    open_tab(page, "Export")
    assert nx.parse_graphml(downloaded(page, "Subgroup network as GraphML")).number_of_edges() == 2
    assert "probability ( whelk | " in downloaded(page, "Global network as BIF")
    assert (
        sum(int(row[f"[{PLANTED}]"]) for row in csv.DictReader(io.StringIO(downloaded(page, "Data as CSV"))))
        == 432
    )
    assert PLANTED in downloaded(page, "Data as ARFF")


def test_an_edited_rule_is_rescored_and_has_no_p_value(page):
    X = lego.load("tidepools").X
    sheltered = X["wave exposure"] == "sheltered"
    find_the_pools(page)
    go_to(page, "Inspect")
    page.get_by_text("Edit the description").click()
    page.get_by_role("slider").press("ArrowLeft")
    expect(metric(page, "Rows")).to_contain_text(str((sheltered & (X["depth (cm)"] <= 45)).sum()))
    expect(metric(page, "p-value")).to_have_text("none")
    press(page, "Negate")
    page.reload()
    expect(metric(page, "Rows")).to_contain_text(str((sheltered & (X["depth (cm)"] > 45)).sum()))
    press(page, "Drop")
    expect(metric(page, "Rows")).to_contain_text(str(sheltered.sum()))
    go_to(page, "Mine")
    press(page, "Write your own")
    expect(metric(page, "Rows")).to_contain_text("1,600")
    page.get_by_role("combobox", name="Add a condition").click()
    page.get_by_role("option", name="substrate").click()
    expect(page.get_by_role("heading", name="substrate = boulders")).to_be_visible()


def test_results_stars_and_notes_survive_a_restart_and_tabs_stay_apart(page, tmp_path):
    with running_app(tmp_path) as url:
        find_the_pools(page, url)
        go_to(page, "Inspect")
        other = page.context.new_page()
        other.goto(page.url)
        press(other, "Next")
        press(page, "Star")
        page.get_by_placeholder("Add a note").fill("**warm** pools")
        page.keyboard.press("Enter")
        settle(page)
        expect(page.get_by_role("heading", name=PLANTED)).to_be_visible()
        expect(other.get_by_text("Rank 6 of")).to_be_visible()
        other.close()
        link = page.url.removeprefix(url)
    with running_app(tmp_path) as url:
        page.goto(url + link)
        expect(page.get_by_role("button", name="Starred")).to_be_visible()
        expect(page.get_by_placeholder("Add a note")).to_have_value("**warm** pools")
        expect(metric(page, "p-value")).to_contain_text("stands out")
        page.goto("about:blank")


def test_the_noise_test_survives_clicks_and_can_be_cancelled(page, datasets):
    page.goto("/mine?data=medical")
    press(page, "Mine")
    expect(page.get_by_text("Is it real?")).to_be_visible()
    page.get_by_text("Fold near-duplicates").click()
    settle(page)
    press(page, "Cancel")
    expect(page.get_by_text("have not been tested against noise")).to_be_visible()
    page.get_by_text("Fold near-duplicates").click()
    settle(page)
    expect(page.get_by_role("button", name="Test against noise")).to_be_visible()
