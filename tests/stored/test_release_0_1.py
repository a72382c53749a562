"""What release 0.1.0 stored opens whole. `samples/0.1.0/write.py.txt` wrote it, and noted what it saw."""

import json
import runpy
import shutil
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import pytest

import lego_core as lego
from lego_core.data.catalogue import library
from lego_core.experiments import catalogue
from lego_core.mining import store
from lego_core.mining.notes import load_notes
from lego_core.publishing.importing import import_analysis
from lego_core.publishing.sources import load_checked

SAMPLES = Path(__file__).with_name("samples") / "0.1.0"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))
SHORE = next(iter(EXPECTED["datasets"]))


@pytest.fixture
def released(workspace):
    shutil.copytree(SAMPLES / "workspace", workspace)
    return workspace


def assert_search_is_whole(result, expected):
    settings = json.loads(json.dumps(asdict(result.settings)))
    assert settings.items() >= expected["settings"].items()
    table = pd.DataFrame(expected["table"]).rename(columns={"p_value": "p_value_shuffled"})
    assert set(result.verdicts) == {"Not tested"}
    pd.testing.assert_frame_equal(result.to_frame()[list(table)], table, check_exact=True)
    assert sorted(map(list, result.global_network.edges)) == expected["global_edges"]
    assert sorted(map(list, result[0].network.edges)) == expected["best_edges"]


def assert_dataset_is_whole(data, expected):
    assert (data.name, data.summary) == (expected["name"], expected["summary"])
    assert list(data.notices) == expected["notices"]
    assert {str(rule): asdict(note) for rule, note in load_notes(data).items()} == expected["notes"]
    saved = {settings.quality: search for search, settings in store.saved_searches(data).items()}
    assert len(saved) == len(expected["searches"])
    for search in expected["searches"].values():
        assert_search_is_whole(store.load(data, saved[search["settings"]["quality"]]), search)


def assert_run_is_whole(run, expected):
    assert (run.title, run.status().state, run.status().done) == (
        expected["title"],
        "finished",
        expected["fits"],
    )
    then = pd.DataFrame(**expected["measures"])
    both = then.merge(run.measures(), on=[name for name in then if name != "value"], how="left")
    assert both["value_y"].tolist() == pytest.approx(both["value_x"].tolist(), nan_ok=True)
    (name,) = run.datasets
    found = run.descriptions(name, 1)
    assert {selector: list(map(str, found[selector])) for selector in found} == expected["descriptions"]


@pytest.mark.parametrize("reference", EXPECTED["datasets"])
def test_a_dataset_keeps_its_address_searches_and_notes(released, reference):
    data, expected = library.open_dataset(reference), EXPECTED["datasets"][reference]
    assert_dataset_is_whole(data, expected)
    assert library.reference_of(data.fingerprint) == reference
    for search, found in expected["searches"].items():
        assert store.search_id(data, lego.MiningSettings(**found["settings"])) == search
    copy = load_checked(None, name="Renamed", checksum=expected["checksum"])
    assert copy.fingerprint == data.fingerprint


@pytest.mark.parametrize("with_cache", [True, False])
@pytest.mark.parametrize("reference", EXPECTED["runs"])
def test_a_run_keeps_its_measures(released, reference, with_cache):
    if not with_cache:
        (released / "runs" / reference / "cache-0.1.0.parquet").unlink()
    assert_run_is_whole(catalogue.open_run(reference), EXPECTED["runs"][reference])


def test_an_analysis_file_opens():
    with (SAMPLES / "analysis.lego").open("rb") as file:
        address = import_analysis(file, "analysis.lego").address
    assert_dataset_is_whole(library.open_dataset(address["data"]), EXPECTED["datasets"][SHORE])
    assert_run_is_whole(catalogue.open_run(address["run"]), next(iter(EXPECTED["runs"].values())))


def test_an_analysis_file_adds_nothing_to_the_workspace_that_it_came_from(released):
    with (SAMPLES / "analysis.lego").open("rb") as file:
        imported = import_analysis(file, "analysis.lego")
    assert (imported.address["data"], imported.sentence) == (
        SHORE,
        "You already have everything in this file.",
    )


def test_a_reports_script_prints_the_same_figures(tmp_path, monkeypatch, capsys):
    shutil.copy(SAMPLES / "shore.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(SAMPLES / "script.py.txt"))
    now, then = capsys.readouterr().out, (SAMPLES / "script-output.txt").read_text("utf-8").splitlines()
    # Which descriptions count as one finding now depends on the verdicts; their ranks and figures do not.
    assert names["best"]["description"].iloc[0] == "depth > 6.04"
    for line in then[2:5]:
        rank, *words, quality, rows, _, _, _ = line.split()
        found = names["result"][int(rank) - 1]
        assert (str(found.description), f"{found.quality:.3f}", str(found.rows)) == (
            " ".join(words),
            quality,
            rows,
        )
    for line in [*then[5:8], *then[-4:]]:  # the notes' subgroups, and the measures
        assert " ".join(line.split()) in " ".join(now.split())
