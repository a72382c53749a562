"""One damaged file costs only itself, and a backup brings it back."""

import io
import json
import shutil

import pytest

import lego_core as lego
from lego_core.data.catalogue import library
from lego_core.errors import NewerFormatError
from lego_core.experiments import catalogue
from lego_core.mining import damage, notes, store
from lego_core.publishing import analysis_file, contents, run_files, sharing
from lego_core.publishing.importing import import_analysis
from tests.stored.test_release_0_1 import (
    EXPECTED,
    SAMPLES,
    SHORE,
    assert_dataset_is_whole,
    assert_run_is_whole,
)

RUN, SEARCH = next(iter(EXPECTED["runs"])), list(EXPECTED["datasets"][SHORE]["searches"])[-1]
PARTS = {
    "findings": f"mining/{{}}/{SEARCH}/findings.json",
    "settings": f"mining/{{}}/{SEARCH}/search.json",
    "noise": f"mining/{{}}/{SEARCH}/noise.json",
    "note": "mining/{}/notes/a2612441aef2341f.json",
    "fit": f"runs/{RUN}/dataset-1/fold-01/O_br_tree.npz",
    "descriptions": f"runs/{RUN}/dataset-1/fold-01/descriptions.json",
    "folds": f"runs/{RUN}/dataset-1/folds.npz",
    "run's data": f"runs/{RUN}/dataset-1/data.zip",
    "data": f"datasets/{SHORE}.zip",
}


@pytest.fixture
def data(workspace):
    shutil.copytree(SAMPLES / "workspace", workspace)
    data = library.open_dataset(SHORE)
    store.dataset_folder(data)
    return data


def cut_short(workspace, data, part):
    path = workspace / PARTS[part].format(data.fingerprint)
    path.write_bytes(path.read_bytes()[:20])
    return path


@pytest.mark.parametrize(
    ("part", "left"),
    [
        ("findings", (2, 1, 3, 1)),
        ("settings", (2, 1, 3, 1)),
        ("noise", (3, 1, 3, 1)),
        ("note", (3, 2, 2, 1)),
        ("fit", (3, 2, 3, 1)),
        ("descriptions", (3, 2, 3, 1)),
        ("folds", (3, 2, 3, 0)),
    ],
)
def test_the_rest_is_exported_and_the_damaged_part_named(workspace, data, monkeypatch, part, left):
    path, warnings = cut_short(workspace, data, part), []
    content = analysis_file.pack([data], list(sharing.runs_on(data).values()), warn=warnings.append)
    assert [str(path) in warning for warning in warnings] == [True]
    monkeypatch.setenv("LEGO_HOME", str(workspace.with_name("elsewhere")))
    imported = import_analysis(io.BytesIO(content), "rest.lego")
    assert (imported.searches, imported.noise_tests, imported.notes, imported.runs) == left


@pytest.mark.parametrize("part", PARTS)
def test_a_backup_repairs(workspace, data, part):
    cut_short(workspace, data, part)
    backup = (SAMPLES / "analysis.lego").read_bytes()
    assert import_analysis(io.BytesIO(backup), "backup.lego").sentence == "Repaired 1 damaged part."
    assert_dataset_is_whole(library.open_dataset(SHORE), EXPECTED["datasets"][SHORE])
    assert_run_is_whole(catalogue.open_run(RUN), EXPECTED["runs"][RUN])
    assert not damage.skipped(data) and not run_files.damaged(catalogue.open_run(RUN))


def test_a_report_skips_the_damaged_search_and_note(workspace, data):
    for part in ("findings", "note"):
        cut_short(workspace, data, part)
    report = contents.of_dataset(data, contents.ReportOptions(permutations=0))
    assert report.chapters[0].result.settings.quality != "shift"
    assert (len(report.chapters[0].notes), len(report.skipped)) == (2, 2)
    damage.set_aside(data)
    assert not damage.skipped(data)
    assert len(list(workspace.rglob("*.damaged-*"))) == 2


def test_what_a_newer_release_wrote_is_never_replaced(workspace, data):
    description, result = next(iter(notes.load_notes(data))), store.load(data, SEARCH)
    paths = [
        *store.dataset_folder(data).glob("notes/*.json"),
        store.search_folder(data, SEARCH) / "findings.json",
    ]
    for path in paths:
        path.write_text(json.dumps(json.loads(path.read_bytes()) | {"version": 99}))
    before = [path.read_bytes() for path in paths]
    with pytest.raises(NewerFormatError):
        notes.update_note(data, description, text="Over it")
    with pytest.raises(NewerFormatError), (SAMPLES / "analysis.lego").open("rb") as backup:
        import_analysis(backup, "backup.lego")
    with pytest.raises(NewerFormatError):
        store.save(data, result)
    damage.set_aside(data)
    assert [path.read_bytes() for path in paths] == before


def test_a_note_edited_in_two_tabs_keeps_both_texts(data):
    rule = lego.Description((lego.Condition("depth", ">", 1), lego.Condition("visits", "≤", 3)))
    notes.update_note(data, rule, text="Start")
    assert notes.update_note(data, rule, text="First tab", seen="Start").text == "First tab"
    assert notes.update_note(data, rule, text="Second tab", seen="Start").text == "First tab | Second tab"
    assert notes.update_note(data, rule, text="", seen="Start").text == "First tab | Second tab"
    reordered = lego.Description(rule.conditions[::-1])
    notes.update_note(data, reordered, text="Agreed", seen="First tab | Second tab")
    assert notes.note_on(data, rule) == notes.Note(False, "Agreed")
