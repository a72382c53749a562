import csv
import io
import re
from pathlib import Path

import networkx as nx
import pytest

import lego_core as lego
from tests.browser.driver import (
    click_link,
    go_to,
    held_app,
    open_tab,
    press,
    running_app,
    settle,
    wait_for_verdict,
)

expect = pytest.importorskip("playwright.sync_api").expect
DATA = lego.load("tidepools")
PLANTED = "wave exposure = sheltered and depth (cm) ≤ 50"


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).first.click()
    return Path(download.value.path()).read_text(encoding="utf-8-sig")


def heading(page, name):
    return page.get_by_role("heading", name=name, level=2, exact=True)


def find_the_pools(page, address="/"):
    page.goto(address)
    press(page, "Find those pools")
    wait_for_verdict(page)


def test_empty_states_lead_on(page):
    page.goto("/mine")
    expect(page.get_by_text("Choose a dataset first")).to_be_visible()
    page.goto("/inspect?data=tidepools&search=0123456789&rank=x")
    expect(page.get_by_text("no description to inspect")).to_be_visible()


def test_the_table_sorts_at_a_tap_and_downloads_and_steps_in_that_order(browser, app_url, page):
    page = browser.new_context(base_url=app_url, has_touch=True).new_page()
    page.set_default_timeout(90_000)
    find_the_pools(page)
    page.get_by_text("Fold near-duplicates").tap()
    page.get_by_placeholder("Filter by").fill("depth <=")
    expect(page).to_have_url(re.compile("filter=depth"))
    page.get_by_role("button", name="Rows", exact=True).tap()
    expect(page.get_by_role("button", name="Rows ↑")).to_be_visible()
    settle(page)
    rows = list(csv.DictReader(io.StringIO(downloaded(page, "CSV"))))
    assert list(rows[0])[:4] == ["Rank", "Description", "What changed", "Verdict"]
    sizes = [int(row["Rows"]) for row in rows]
    assert sizes == sorted(sizes) and all("depth" in row["Description"] for row in rows)
    page.locator("tr.opens").nth(2).tap()
    expect(heading(page, rows[2]["Description"])).to_be_visible()
    press(page, "Next")
    page.reload()
    expect(heading(page, rows[3]["Description"])).to_be_visible()
    page.context.close()


def test_a_pair_is_searched_for_at_a_click_and_findings_are_confirmed(page):
    find_the_pools(page)
    open_tab(page, "Confirm on held-out rows")
    press(page, "Confirm")
    expect(page.locator(".st-key-confirmation tbody tr").first).to_contain_text("Stands out")
    open_tab(page, "Coverage and overlap")
    expect(page.locator(".st-key-overlaps")).to_contain_text("100%")
    for chart, pair in (("label-pairs", ("mussel", "whelk")), ("global-network", ("kelp", "urchin"))):
        open_tab(page, "Label pairs")
        click_link(page, chart, *pair)
        expect(page.get_by_text(f"only {' – '.join(pair)}")).to_be_visible()
        wait_for_verdict(page)
        page.go_back()
        expect(page.get_by_text("Only the chosen links")).to_have_count(0)
    press(page, "Earlier searches.*")
    page.get_by_role("menuitem", name="kelp").click()
    press(page, "Search all pairs")
    expect(page.get_by_role("heading", name=PLANTED)).to_be_visible()


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
def test_the_change_is_on_the_first_screen(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    find_the_pools(page)
    expect(page.locator(".st-key-card-1")).to_be_in_viewport(ratio=1)
    page.locator(".st-key-inspect-1 button").click()
    page.locator(".st-key-networks .annotation-text").first.wait_for()
    settle(page)
    for part in ("h2", ".st-key-facts", ".st-key-sentence", ".st-key-networks"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_every_question_gets_an_answer(page):
    find_the_pools(page)
    go_to(page, "Inspect")
    picked = page.locator(".st-key-picked")
    for chart, pair, text in (
        ("networks", ("whelk", "whelk"), "have whelk"),
        ("forest", ("mussel", "whelk"), "Only mussel"),
        ("networks", ("whelk", "whelk"), "have whelk"),
    ):
        click_link(page, chart, *pair)
        expect(picked.get_by_text(text).first).to_be_in_viewport()
        page.wait_for_timeout(700)  # the page glides there
    expect(picked.get_by_role("columnheader", name="Chance").first).to_be_in_viewport(ratio=1)
    answers = {
        "Quality": "the adjusted part",
        "Stability": "only in resamples",
        "Rows": "in the subgroup",
        "What if": "Probability of the label",
        "Compare": "Rows in both",
    }
    for tab, text in answers.items():
        open_tab(page, tab)
        expect(page.get_by_text(text).first).to_be_visible()
    open_tab(page, "Export")
    assert set(nx.parse_graphml(downloaded(page, "Subgroup network as GraphML"))) == set(DATA.Y)
    assert "probability ( whelk | " in downloaded(page, "Global network as BIF")
    assert (
        sum(int(row[f"[{PLANTED}]"]) for row in csv.DictReader(io.StringIO(downloaded(page, "Data as CSV"))))
        == 432
    )
    assert PLANTED in downloaded(page, "Data as ARFF")


def test_an_edited_rule_is_rescored_and_has_no_p_value(page):
    sheltered, depth = DATA.X["wave exposure"] == "sheltered", DATA.X["depth (cm)"]
    facts = page.locator(".st-key-facts")
    find_the_pools(page)
    go_to(page, "Inspect")
    page.get_by_text("Edit the rule").click()
    page.get_by_role("slider").press("ArrowLeft")
    expect(facts).to_contain_text(f"{(sheltered & (depth <= 45)).sum()} rows")
    page.get_by_role("textbox", name="Threshold").fill("47")
    page.keyboard.press("Enter")
    expect(facts).to_contain_text("Your own rule")
    press(page, "Negate")
    page.reload()
    expect(facts).to_contain_text(f"{(sheltered & (depth > 47)).sum()} rows")
    press(page, "Drop")
    expect(facts).to_contain_text(f"{sheltered.sum()} rows")
    go_to(page, "Mine")
    press(page, "Write your own")
    page.get_by_role("combobox", name="Add a condition").click()
    page.get_by_role("option", name="substrate").click()
    expect(heading(page, "substrate = boulders")).to_be_visible()


def test_results_stars_and_notes_survive_a_restart_and_tabs_stay_apart(page, tmp_path):
    with running_app(tmp_path) as url:
        find_the_pools(page, url)
        go_to(page, "Inspect")
        other = page.context.new_page()
        other.goto(page.url)
        press(other, "Next")
        press(page, "Star")
        page.get_by_placeholder("Add a note").fill("**warm** pools")
        expect(page.get_by_text("Saved")).to_be_visible()
        expect(heading(page, PLANTED)).to_be_visible()
        expect(heading(other, PLANTED)).to_have_count(0)
        other.close()
        link = page.url.removeprefix(url)
    with running_app(tmp_path) as url:
        page.goto(url + link)
        expect(page.get_by_role("button", name="Starred")).to_be_visible()
        expect(page.get_by_placeholder("Add a note")).to_have_value("**warm** pools")
        expect(page.locator(".st-key-facts")).to_contain_text("Stands out")
        page.goto("about:blank")


def test_the_noise_test_survives_clicks_and_can_be_cancelled(page, tmp_path):
    with held_app(tmp_path) as url:
        page.goto(f"{url}/mine?data=tidepools")
        press(page, "Mine")
        expect(page.get_by_text("Is it real?")).to_be_visible()
        page.get_by_text("Fold near-duplicates").click()
        expect(page).to_have_url(re.compile("fold=false"))
        settle(page)
        press(page, "Cancel")
        expect(page.get_by_text("Not tested against noise")).to_be_visible()
        page.reload()
        expect(page.get_by_role("button", name="Test against noise")).to_be_visible()
        assert (tmp_path / "noise-tests.log").read_text().split() == ["started", "stopped"]
        page.goto("about:blank")
