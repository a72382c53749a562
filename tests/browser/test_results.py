from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from lego_core.evaluation.verdict import give_verdict
from lego_core.experiments.runner import execute
from lego_core.experiments.store import Run
from lego_core.model_file import from_bytes
from tests.browser.driver import open_tab, running_app, settle
from tests.experiments.small import SPEC, small_dataset

NAME = "**reef** <img src=x> $x$"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results") / "runs/for-results"
    run = Run.create(folder, replace(SPEC, folds=3), [small_dataset(name=NAME)])
    execute(run, jobs=1)
    return run


@pytest.fixture(scope="module")
def app_url(run):
    with running_app(run.folder.parents[1]) as url:
        yield url


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def downloaded(page, button):
    with page.expect_download() as started:
        button.click()
    return Path(started.value.path())


def test_the_answer_comes_first_and_the_diagram_survives_a_refresh(page, run):
    page.goto("/results?run=for-results")
    expect(page.locator(".st-key-verdict")).to_contain_text(give_verdict(run.measures()).sentence)
    open_tab(page, "Measures")
    expect(page.locator(".st-key-measures")).to_contain_text(f"{NAME}: mean and range over 3 folds")
    open_tab(page, "Ranks")
    choose(page, "Compare", "Method")
    page.reload()
    diagram = page.locator("[class*=st-key-][class*=-diagram]").first
    expect(diagram).to_contain_text("ML-kNN")
    svg = downloaded(page, page.get_by_role("button", name="SVG")).read_text("utf-8")
    assert "30 cases from 5 measures, 3 attribute sets and 2 learners" in svg and "Friedman" in svg
    with page.expect_download() as started:
        page.get_by_role("button", name="CSV").first.click()
    assert started.value.suggested_filename.endswith("-method-ranks-5-measures.csv")
    assert {"Mean rank", "CD"} <= set(pd.read_csv(started.value.path()))


def test_scores_from_elsewhere_are_refused_with_a_reason_and_then_opened(page, tmp_path):
    page.goto("/results?run=for-results")
    page.get_by_role("button", name="Open scores").first.click()
    (file := tmp_path / "theirs.csv").write_text("name,A\nReef,0.5\n")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("no column named dataset or method")).to_be_visible()
    file.write_text(f"dataset,{NAME},Other\n" + "".join(f"d{n},0.9{n},0.{n}\n" for n in range(8)))
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".st-key-verdict")).to_contain_text(f"{NAME} is significantly better than Other")
    page.reload()
    expect(page.locator("[class*=st-key-][class*=-diagram]").first).to_contain_text("Wilcoxon")


def test_from_a_result_to_predictions(page, run, tmp_path):
    page.goto("/results?run=for-results&results.tab=Make+a+model")
    page.get_by_role("button", name="Fit on all rows").click()
    content = downloaded(page, page.get_by_role("button", name="Download the model")).read_bytes()
    page.get_by_role("link", name="Predict with it").click()
    expect(page.get_by_text(f"Trained on 120 rows of {NAME}")).to_be_visible()

    def upload(key, name, content):
        (tmp_path / name).write_bytes(content)
        page.locator(f".st-key-{key} input").set_input_files(tmp_path / name)

    upload("model_upload", "cut.skops", content[:-99])
    expect(page.get_by_text("cut.skops is damaged")).to_be_visible()
    upload("model_upload", "shared.skops", content)
    page.wait_for_url("**model=shared-*")
    page.reload()

    model, X = from_bytes(content), small_dataset(1).X
    needed = next(iter(model.needs))
    upload("rows_upload", "short.csv", X.drop(columns=needed).to_csv(index=False).encode())
    expect(page.get_by_text(f"lacks '{needed}'")).to_be_visible()
    upload("rows_upload", "new.csv", X.assign(site="007").to_csv(index=False).encode())
    table = pd.read_csv(downloaded(page, page.locator(".st-key-predictions-csv button")), dtype={"site": str})
    np.testing.assert_allclose(table.filter(like="score: "), model.classify(X).scores)
    assert set(table["site"]) == {"007"}
