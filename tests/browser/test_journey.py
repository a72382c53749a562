"""The main job by clicks alone: choose, mine, inspect, classify, compare."""

import pytest
from playwright.sync_api import expect

import lego_core as lego
from lego_core.evaluation.measures import MEASURES, THESIS_MEASURES
from lego_core.evaluation.verdict import give_verdict
from lego_core.experiments.store import Run
from tests.browser.driver import click_first_row, open_tab, press, running_app, wait_for_verdict


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("journey")


@pytest.fixture(scope="module")
def app_url(home):
    with running_app(home) as url:
        yield url


@pytest.mark.parametrize("name", ["tidepools", "emotions"])
def test_from_a_dataset_to_a_critical_difference_diagram(page, home, name, request):
    if name == "emotions":
        request.getfixturevalue("datasets")
    data = lego.load(name)
    result = lego.mine(data.X, data.Y)
    best = result[result.findings[0]]
    figures = page.get_by_test_id("stMetricValue")

    page.goto("/")
    press(page, "Choose a dataset")
    page.locator(f".st-key-open-{name} button").click()
    expect(figures.first).to_have_text(f"{len(data.X):,}")
    press(page, "Mine this dataset")
    press(page, "Mine")
    wait_for_verdict(page)
    expect(page.get_by_text(best.sentence)).to_be_visible()
    click_first_row(page)

    expect(page.get_by_role("heading", name=str(best.description))).to_be_visible()
    expect(page.locator(".st-key-facts")).to_contain_text(f"{best.description.covers(data.X).sum():,} rows")
    expect(page.locator(".st-key-facts")).to_contain_text(best.verdict)
    expect(page.locator(".st-key-networks")).to_contain_text(f"({best.links['changed'].sum()}), × odds")
    page.go_back()
    expect(page.get_by_text("Click a row to inspect it")).to_be_visible()
    page.go_forward()

    press(page, "Try in an experiment")
    page.get_by_text("Blend", exact=True).click()  # with one method left, the ranks are easy to check
    expect(page.get_by_text("15 fits and 5 searches")).to_be_visible()
    press(page, "Run")
    press(page, "See the results")
    run = Run(max((home / "runs").iterdir()))
    assert list(run.datasets) == [data.name]
    measures = run.measures()
    expect(page.locator(".st-key-verdict")).to_contain_text(give_verdict(measures).sentence)

    table = measures[measures["measure"].isin(THESIS_MEASURES)].groupby(["measure", "attributes"])["value"]
    means = table.mean().unstack()[["O", "S", "L"]]
    open_tab(page, "Measures")
    for measure in THESIS_MEASURES:
        expect(page.locator(".st-key-measures")).to_contain_text(MEASURES[measure].title)
    expect(page.locator(".st-key-measures .scatterlayer .point")).to_have_count(means.size)

    open_tab(page, "Ranks")
    signs = [-1 if MEASURES[measure].higher_is_better else 1 for measure in means.index]
    ranks = means.mul(signs, axis=0).rank(axis=1).mean()
    diagram = page.get_by_role("tabpanel", name="Ranks", exact=True).locator(".js-plotly-plot")
    for attributes, rank in ranks.items():
        expect(diagram.locator("text", has_text=f"({attributes})")).to_contain_text(f"{rank:.2f}")
    expect(diagram).to_contain_text("CD = 1.48")  # Nemenyi for 3 sets on 5 cases: 2.343 * sqrt(12 / 30)

    press(page, "Write a report")
    expect(page.get_by_role("button", name="Write the report")).to_be_visible()
