import base64
import gzip
import io
import os
import re
import runpy
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

import lego_core as lego
from lego_core.classifiers.registry import LEARNERS, METHODS
from lego_core.data.catalogue import library
from lego_core.evaluation.measures import QUALITY_MEASURES
from lego_core.experiments import catalogue
from lego_core.experiments.store import Run
from lego_core.experiments.tasks import Failure
from lego_core.mining import store
from lego_core.publishing import methods
from lego_core.publishing.contents import ReportOptions, of_dataset, of_run
from lego_core.publishing.report import to_html
from lego_core.publishing.script import write_script
from lego_core.selection import SELECTORS
from tests.experiments.small import ROOT, small_dataset
from tests.publishing.material import (
    CODE,
    MARKUP,
    SETTINGS,
    SPEC,
    TEMPLATE,
    analyse,
    finished_run,
    load_survey,
    script_of,
    text_of,
)
from tests.stored.test_release_0_1 import SAMPLES as RELEASED
from tests.stored.test_release_0_1 import SHORE

OPTIONS = ReportOptions(top=2, permutations=19)


@pytest.fixture
def repeat(tmp_path, monkeypatch):
    """Run a script in a folder, by default on a computer with an empty workspace."""

    def run(script, folder=tmp_path, home=tmp_path / "elsewhere"):
        (tmp_path / "repeat.py").write_text(script, encoding="utf-8")
        with monkeypatch.context() as patch:
            patch.setenv("LEGO_HOME", str(home))
            patch.chdir(folder)
            return runpy.run_path(str(tmp_path / "repeat.py"))

    return run


def quality(measures):
    return measures[measures["measure"].isin(QUALITY_MEASURES)].reset_index(drop=True)


def test_the_script_in_the_page_prints_the_numbers_in_the_page(tmp_path):
    survey = library.open_dataset(library.store(load_survey(tmp_path)))
    survey = replace(survey, name=f"{CODE} {MARKUP}")
    result, run = analyse(survey), finished_run(survey)
    page = to_html(of_run(run, OPTIONS))
    (tmp_path / "repeat.py").write_text(script_of(page), encoding="utf-8")
    variables = os.environ | {"LEGO_HOME": str(tmp_path / "elsewhere"), "PYTHONPATH": str(ROOT)}
    variables["PYTHONIOENCODING"] = "cp1252"  # as when Windows redirects it
    printed = subprocess.check_output(
        [sys.executable, "repeat.py"], cwd=tmp_path, env=variables, encoding="utf-8"
    )

    text, lines = text_of(page).replace("−", "-"), printed.replace("−", "-").splitlines()
    sentences = [lines[0], lines[-len(SPEC.configurations) - 2]]  # the two verdicts
    assert all(len(sentence) > 40 for sentence in sentences)
    assert all(sentence in text for sentence in sentences)
    found = result[int(result.findings[0])]
    assert f"{found.description} {found.sentence} {found.verdict} " in text
    assert f"quality {found.quality:.3f}. {found}" in printed
    noted = re.findall(r": (\d+) rows, quality (\S+)", printed)
    assert len(noted) == 2
    assert all(re.search(rf"Rows {rows} \(\d+%\) Quality {value} ", text) for rows, value in noted)
    table = text[text.index("standard deviation between them") : text.index("Methods The data")]
    numbers = re.findall(r"\d\.\d{3}", "\n".join(lines[-len(SPEC.configurations) :]))
    assert len(numbers) == 6 * 6 * 2
    assert re.findall(r"\d\.\d{3}", table) == numbers
    again = Run(next(tmp_path.glob("lego-run-*")))
    pd.testing.assert_frame_equal(quality(again.measures()), quality(run.measures()), check_exact=True)
    assert str(tmp_path) not in page


def test_names_stay_text(tmp_path):
    survey = replace(load_survey(tmp_path), name=MARKUP, about=MARKUP, credit=MARKUP, notices=(MARKUP,))
    analyse(survey)
    page = to_html(of_dataset(survey, ReportOptions(MARKUP, TEMPLATE)))
    assert "<img src=x" not in page
    assert all(words in text_of(page) for words in (f"Mine: {MARKUP}", CODE, TEMPLATE))
    assert "1337" not in text_of(page)


def test_someone_who_only_mined_gets_a_report_of_that_search(tmp_path, repeat):
    survey = load_survey(tmp_path)
    store.save(survey, lego.mine(survey.X, survey.Y, depth=1))
    result = analyse(survey, permutations=39)
    page = to_html(of_dataset(survey, OPTIONS, store.search_id(survey, SETTINGS)))
    text = text_of(page)
    assert 'id="results"' not in page
    assert "width 2 and depth 2, over 3 equal-frequency bins" in text
    assert "up to 39 times" in text
    assert "other settings were made on this data too (1)" in text
    assert "This search did not find it" in text
    pd.testing.assert_frame_equal(repeat(script_of(page))["result"].to_frame(), result.to_frame())


def test_a_partial_run_folder_on_two_datasets_is_enough(tmp_path, monkeypatch, repeat):
    made = finished_run(small_dataset(1), small_dataset(2))
    run = Run(shutil.move(made.folder, tmp_path / "moved"))
    for pattern in ("dataset-1/fold-03/*.npz", "dataset-2/fold-02/L_*_br_*.npz"):
        for path in run.folder.glob(pattern):
            path.unlink()
    run.save(next(cell for cell in run.cells if cell not in run.finished_cells()), Failure(MARKUP))
    page = to_html(of_run(run, OPTIONS))
    text = text_of(page)
    assert "this rests on 29 of its 36 fits" in text
    assert f"1 fit failed: {MARKUP}" in text
    assert text.count("These descriptions come from all rows") == 2
    assert "Measures on planted (2)" in text
    again = repeat(script_of(page), run.folder)
    pd.testing.assert_frame_equal(quality(again["measures"]), quality(run.measures()), check_exact=True)


def test_a_run_without_a_finished_fit_or_a_second_label_still_has_a_report(tmp_path):
    data = small_dataset()
    run = Run.create(tmp_path / "run", SPEC, [replace(data, Y=data.Y.iloc[:, :1])])
    text = text_of(to_html(of_run(run, OPTIONS)))
    assert "No fit of the experiment has finished" in text
    assert "There are no descriptions of it. A network spans 2 to 64 labels" in text


def test_a_search_that_found_nothing_says_so():
    data = small_dataset()
    store.save(data, lego.mine(data.X, data.Y, min_coverage=0.99, max_coverage=0.99))
    assert "No condition selects a share" in text_of(to_html(of_dataset(data, OPTIONS)))


def test_an_example_without_its_data_reports_its_measures(tmp_path):
    example = catalogue.write_example(finished_run(small_dataset()), tmp_path / "example", "An example")
    text = text_of(to_html(of_run(example, OPTIONS)))
    assert "This example holds no data" in text
    assert "Attribute sets by rank" in text


def test_the_script_refuses_a_changed_file_unless_a_true_copy_is_at_hand(tmp_path, workspace, repeat):
    survey = load_survey(tmp_path)
    analyse(survey, permutations=0)
    script = write_script(of_dataset(survey, ReportOptions(permutations=0)))
    load_survey(tmp_path, seed=1)
    with pytest.raises(lego.LegoError, match="does not hold the data that the report was written from"):
        repeat(script)
    library.rename(library.store(survey), "Another name")
    assert repeat(script, home=workspace)["data"].fingerprint == survey.fingerprint


SAMPLES = Path(__file__).parents[1] / "data/samples"


@pytest.mark.parametrize("name", sorted(p.name for p in SAMPLES.glob("*.*") if p.suffix != ".md"))
def test_the_script_reads_each_kind_of_file_as_it_was_read(name, repeat):
    data = lego.load(SAMPLES / name)
    script = write_script(of_dataset(data, ReportOptions(permutations=0)))
    assert repeat(script, SAMPLES)["data"].fingerprint == data.fingerprint


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("counts.csv", {"labels": "fern..moss", "present_above": 0}),
        ("plots.csv", {"labels_file": SAMPLES / "labels/plots_long_labels.csv"}),
        ("uncertain_and_blank.csv", {"labels": "rust..mould", "missing": "-1", "unknown_labels": "no"}),
        ("tags_as_attribute.csv", {"labels": "plants"}),
        ("text_only.csv", {}),
        ("two_row_header.csv", {"labels": "Fern..Moss", "groups": "Region"}),
        ("two_row_header.csv", {"labels": "Fern..Moss", "adjust_only": "Region"}),
        ("annotations.jsonl", {}),
        ("survey.dta", {}),
    ],
)
def test_the_script_reads_each_kind_of_label_and_role_as_it_was_read(name, options, repeat):
    data = library.open_dataset(library.store(lego.load(SAMPLES / "labels" / name, **options)))
    script = write_script(of_dataset(data, ReportOptions(permutations=0)))
    assert repeat(script, SAMPLES / "labels")["data"].fingerprint == data.fingerprint


@pytest.mark.parametrize("name", ["download.zip", "clean.csv.gz"])
def test_the_script_finds_a_file_in_its_archive(tmp_path, name, repeat):
    if name.endswith(".zip"):
        shutil.make_archive(tmp_path / "download", "zip", SAMPLES, "clean.csv")
    else:
        (tmp_path / name).write_bytes(gzip.compress((SAMPLES / "clean.csv").read_bytes()))
    data = lego.load(tmp_path / name)
    script = write_script(of_dataset(data, ReportOptions(permutations=0)))
    assert repeat(script)["data"].fingerprint == data.fingerprint


def test_the_script_narrows_a_built_in_dataset_as_it_was_narrowed(repeat):
    data = lego.load("tidepools", labels=["kelp", "urchin", "whelk"], ignore=["wave exposure"])
    again = repeat(write_script(of_dataset(data, ReportOptions(permutations=0))))["data"]
    assert np.array_equal(again.Y, data.Y)
    assert list(again.X) == list(data.X)


def test_methods_state_the_settings_and_cite_only_what_was_used(tmp_path):
    data = replace(small_dataset(), credit="Someone et al. 2001")
    options = ReportOptions(permutations=0)
    other = {data.fingerprint: lego.MiningSettings(depth=1)}
    report = of_run(Run.create(tmp_path / "two", replace(SPEC, threshold=0.35), [data]), options, other)
    text = " ".join(methods.paragraphs(report))
    for words in (
        "planted (Someone et al. 2001)",
        "width 10 and depth 1",
        "No noise test was made",
        "3-fold cross-validation with stratified folds (seed 4)",
        "each fold alone, by a beam search of width 2 and depth 2",
        "up to 3 descriptions",
        "threshold of 0.35",
    ):
        assert words in text
    assert [source.split(",")[0] for source in methods.references(report)] == ["Duivesteijn", "Madjarov"]
    plain = of_run(Run.create(tmp_path / "one", replace(SPEC, methods=("br",)), [data]), options)
    assert [source.split(",")[0] for source in methods.references(plain)] == ["Duivesteijn"]


def test_a_finding_leads_with_its_links_whose_counts_are_the_datas():
    data = lego.load("cafe")
    page = to_html(report := of_dataset(data, OPTIONS))
    best, text = report.chapters[0].best(1)[0].subgroup, text_of(page)
    assert text.index(best.sentence) < text.index("Findings: ")
    assert f"{best.description} {best.sentence} Stands out " in text
    both, inside = (data.Y["soup"] & data.Y["sandwich"]).to_numpy(bool), best.description.covers(data.X)
    counts = both[inside].sum(), both[~inside].sum()
    assert re.search(rf"soup – sandwich [^A-Z]* {counts[0]} and {counts[1]} < 0.001 changes", text)
    assert "scored by BIC" in text and "adjusted for all attributes" in text
    saved = pd.read_csv(io.BytesIO(base64.b64decode(re.search('data:text/csv;base64,([^"]*)', page)[1])))
    first = saved.iloc[0]
    assert (first["verdict"], first["both_inside"], first["both_outside"]) == ("Stands out", *counts)
    assert first["ratio"] == pytest.approx(best.links["ratio"][0])


def test_a_stored_shuffle_test_is_reported_as_what_it_was(workspace):
    shutil.copytree(RELEASED / "workspace", workspace)
    data = library.open_dataset(SHORE)
    search = next(key for key, settings in store.saved_searches(data).items() if settings.quality == "shift")
    text = text_of(to_html(of_dataset(data, ReportOptions(permutations=0), search)))
    assert "Earlier shuffle test p = 0.05" in text
    assert "19 shuffles of the label rows" in text and "scored by BDeu" in text
    assert "Stands out" not in text


def test_the_script_keeps_a_datasets_groups_and_the_adjustment(workspace, repeat):
    data = small_dataset()
    data = replace(data, groups=pd.Series(np.arange(len(data.Y)) // 3, name="family").astype("str"))
    result = lego.mine(data, adjust=[data.X.columns[0]], depth=1, permutations=19, random_state=5)
    library.store(data), store.save(data, result)
    page = to_html(of_dataset(data, OPTIONS))
    assert "the same for all rows of a group" in text_of(page)
    again = repeat(script_of(page), home=workspace)["result"]
    assert np.array_equal(again.noise.adjusted.bests, result.noise.adjusted.bests)


def test_methods_describe_every_entry_and_the_users_own_estimators(tmp_path):
    own = ("5-NN", KNeighborsClassifier(5, weights="distance"))
    spec = lego.ExperimentSpec(methods=[*METHODS, own], learners=list(LEARNERS), selectors=list(SELECTORS))
    run = Run(Run.create(tmp_path / "run", spec, [small_dataset()]).folder)
    text = " ".join(methods.paragraphs(of_run(run, ReportOptions(permutations=0))))
    assert "5-NN: the scikit-learn estimator KNeighborsClassifier(weights='distance')" in text
    for entry in (*METHODS.values(), *LEARNERS.values(), *SELECTORS.values()):
        assert entry.explanation in text
