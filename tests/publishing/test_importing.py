import io
import json
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lego_core as lego
from lego_core.data.catalogue import benchmarks, library
from lego_core.experiments import catalogue
from lego_core.experiments.runner import execute
from lego_core.mining import store
from lego_core.mining.notes import Note, load_notes, update_note
from lego_core.publishing import analysis_file
from lego_core.publishing.importing import import_analysis
from lego_core.publishing.sources import load_checked, origin
from lego_core.storage import workspace as files_on_disk
from tests.experiments.small import answers
from tests.publishing.material import MARKUP, SETTINGS, analyse, finished_run, load_survey

SAMPLES = Path(__file__).with_name("samples")


@pytest.fixture(scope="module")
def lecturer(tmp_path_factory):
    """An analysis in another workspace, and its file."""
    folder = tmp_path_factory.mktemp("lecturer")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEGO_HOME", str(folder))
        data = load_survey(folder)
        result, run = analyse(data), finished_run(data, title="Week 3")
        (run.folder / "marks.csv").write_text("private", encoding="utf-8")
        content = analysis_file.pack([data], [run])
        return {"data": data, "result": result, "run": run, "notes": load_notes(data), "file": content}


def bring(content):
    return import_analysis(io.BytesIO(content), "class.lego")


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.name.endswith("lock"))
    return {path: path.read_bytes() for path in paths}


def changed(content, changes):
    """The file with parts replaced by bytes, dropped by None, or given other JSON fields by a dict."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for name, change in changes.items():
        parts[name] = json.dumps(json.loads(parts[name]) | change) if isinstance(change, dict) else change
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            if part is not None:
                archive.writestr(name, part)
    return packed.getvalue()


def arrays(**values):
    np.savez_compressed(packed := io.BytesIO(), **values)
    return packed.getvalue()


def test_a_student_gets_the_lecturers_results(lecturer, workspace):
    imported = bring(lecturer["file"])
    assert imported.sentence == "Imported 1 dataset, 1 search, 1 noise test, 2 stars or notes and 1 run."
    data, run = library.open_dataset(imported.address["data"]), catalogue.open_run(imported.address["run"])
    pd.testing.assert_frame_equal(data.X, lecturer["data"].X, check_exact=True)
    found = store.load(data, imported.address["search"]).to_frame()
    pd.testing.assert_frame_equal(found, lecturer["result"].to_frame(), check_exact=True)
    assert load_notes(data) == lecturer["notes"]
    assert (run.title, run.status().state, answers(run)) == ("Week 3", "finished", answers(lecturer["run"]))
    assert run.descriptions(data.name, 2) == lecturer["run"].descriptions(data.name, 2) != {}
    assert not list(workspace.rglob("marks.csv"))


def test_a_second_import_changes_nothing_even_after_renaming(lecturer, workspace):
    first = bring(lecturer["file"])
    library.rename(first.address["data"], "Mine now")
    catalogue.open_run(first.address["run"]).rename("My run")
    before = files(workspace)
    second = bring(lecturer["file"])
    assert (second.address, second.sentence) == (first.address, "You already have everything in this file.")
    assert files(workspace) == before


def test_the_users_own_work_survives(lecturer):
    data, best = lecturer["data"], lecturer["result"][0].description
    reference = library.store(replace(data, name="My copy"))
    analyse(data, permutations=39)
    update_note(data, best, starred=False, text="My idea")
    update_note(data, own := lecturer["result"][5].description, starred=True)
    for _ in range(2):
        assert bring(lecturer["file"]).address["data"] == reference
        assert load_notes(data)[best] == Note(True, f"My idea | Mine: {MARKUP}")
    assert load_notes(data)[own] == Note(True)
    assert store.load(data, store.search_id(data, SETTINGS)).noise.draws == 39


NOTES = st.builds(Note, st.booleans(), st.lists(st.sampled_from(["a", "b", "ab", " | ", " "])).map("".join))


@given(NOTES, NOTES)
def test_merging_notes_loses_nothing_and_settles(mine, theirs):
    note = mine.merged(theirs)
    assert note.text.startswith(mine.text)
    assert all(part in note.text for part in theirs.text.split(" | "))
    assert note.starred == (mine.starred or theirs.starred)
    assert note.merged(theirs) == note


def test_a_built_in_dataset_is_recognised():
    data = lego.load("tidepools")
    imported = bring(analysis_file.pack([data]))
    assert (imported.address, imported.page, library.imported()) == ({"data": "tidepools"}, "data", {})


def test_a_benchmark_arrives_and_is_repeated_with_no_download(datasets, monkeypatch):
    data = lego.load("flags")
    content = analysis_file.pack([data])
    monkeypatch.delenv("LEGO_DATA_DIR")
    monkeypatch.setattr(benchmarks, "_fetch", lambda *_: pytest.fail("tried to download"))
    copy = library.open_dataset(bring(content).address["data"])
    assert (copy.fingerprint, copy.credit, origin(copy)) == (data.fingerprint, data.credit, ("flags", {}))
    assert load_checked("flags", name=copy.name, checksum=data.fingerprint).fingerprint == data.fingerprint


def test_an_unfinished_run_can_be_resumed_and_does_not_block_the_finished_one(lecturer):
    part = changed(lecturer["file"], {"run-1/dataset-1/fold-02/L_random_br_tree.npz": None})
    unfinished = catalogue.open_run(bring(part).address["run"])
    assert unfinished.status().state == "stopped"
    assert catalogue.open_run(bring(lecturer["file"]).address["run"]).status().state == "finished"
    execute(unfinished, jobs=1)
    assert answers(unfinished) == answers(lecturer["run"])


SEARCH, FOLD = "dataset-1/search-1", "run-1/dataset-1/fold-01"
ON_OTHER_DATA = {"descriptions": [[["height", ">", 1, False]]], "quality": [1], "rows": [1], "edits": [1]}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"analysis.json": {"version": 99}, "new-part": b""}, "newer"),
        ({f"{SEARCH}/signs.json": {"version": 99}}, "newer"),
        ({"../outside.txt": b""}, "no part of an analysis"),
        ({"run-1/../../../outside.txt": b""}, "no part of an analysis"),
        ({"run-1/..\\..\\outside.txt": b""}, "no part of an analysis"),
        ({"/outside.txt": b""}, "no part of an analysis"),
        ({"run-1/start.py": b""}, "no part of an analysis"),
        ({"analysis.json": None}, "not a Multi-label LeGo analysis"),
        ({"analysis.json": {"runs": 10**12}}, "damaged"),
        ({"analysis.json": {"datasets": []}}, "damaged"),
        ({f"{SEARCH}/findings.json": {"descriptions": [[["age", ">", 1e300, True]]]}}, "is no date"),
        ({"dataset-1/data.zip": b"text"}, "damaged"),
        ({f"{SEARCH}/findings.json": {"rows": [1]}}, "damaged"),
        ({f"{SEARCH}/findings.json": None}, "damaged"),
        ({f"{SEARCH}/signs.json": {"observed": [[1], [1]]}}, "damaged"),
        ({f"{SEARCH}/findings.json": ON_OTHER_DATA, f"{SEARCH}/signs.json": None}, "no attribute"),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_written(lecturer, tmp_path, changes, message):
    with pytest.raises(lego.LegoError, match=message):
        bring(changed(lecturer["file"], changes))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "changes",
    [
        {"run-1/dataset-1/data.zip": None},
        {"run-1/run.json": {"version": 99}},
        {f"{FOLD}/descriptions.json": {"version": 99}},
        {"run-1/run.json": {"example": True}},
        {"run-1/dataset-1/folds.npz": arrays(fold=np.ones(3, int))},
        {f"{FOLD}/O_br_tree.npz": arrays(predicted=np.array([print], object))},
        {f"{FOLD}/O_br_tree.npz": arrays(predicted=np.ones((2, 2)), scores=np.ones((2, 2)))},
    ],
)
def test_a_damaged_run_leaves_nothing_behind(lecturer, tmp_path, changes):
    with pytest.raises(lego.LegoError, match=r"^class\.lego") as refusal:
        bring(changed(lecturer["file"], changes))
    assert not files(tmp_path)
    assert "resume" not in str(refusal.value)


def test_damage_anywhere_is_a_message_or_harmless(lecturer):
    chance, content, refused = random.Random(0), lecturer["file"], 0
    for place in [*chance.sample(range(len(content)), 30), *range(len(content) - 120, len(content), 3)]:
        for damaged in (
            content[:place],
            content[:place] + bytes([content[place] ^ 0x55]) + content[place + 1 :],
        ):
            try:
                (packed,) = analysis_file.read_analysis(io.BytesIO(damaged), "class.lego").datasets
            except lego.LegoError:
                refused += 1
            else:
                assert packed.dataset.fingerprint == lecturer["data"].fingerprint
    assert refused > 100


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_UNPACKED_BYTES", "MAX_RECORD_BYTES", "MAX_PARTS"])
def test_each_limit_holds_for_import_and_export(lecturer, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(analysis_file, limit, 10)
    with pytest.raises(lego.LegoError, match="limit"):
        bring(lecturer["file"])
    assert not list(tmp_path.iterdir())
    with pytest.raises(lego.LegoError, match="limit"):
        analysis_file.pack([lecturer["data"]], [lecturer["run"]])


def test_what_an_inner_archive_unpacks_to_counts(lecturer, monkeypatch):
    monkeypatch.setattr(analysis_file, "MAX_UNPACKED_BYTES", 2_000_000)
    analysis_file.read_analysis(io.BytesIO(lecturer["file"]), "class.lego")
    with pytest.raises(lego.LegoError, match="limit of 2 MB"):
        bring(changed(lecturer["file"], {f"{FOLD}/O_br_tree.npz": arrays(scores=np.zeros(300_000))}))


def test_a_disk_that_fills_at_any_late_write_leaves_the_workspace_as_it_was(lecturer, workspace, monkeypatch):
    update_note(lecturer["data"], lecturer["result"][0].description, text="My idea")
    before, write = files(workspace), files_on_disk.write_atomically
    with zipfile.ZipFile(io.BytesIO(lecturer["file"])) as archive:
        staged = sum(name.startswith("run-") for name in archive.namelist()) + 1  # and the measures' cache

    def filling(path, content):
        if next(room, None) is None:
            raise OSError("No space left on device")
        write(path, content)

    monkeypatch.setattr(files_on_disk, "write_atomically", filling)
    for writes in (3, *range(staged, staged + 7)):  # a search's three files, two notes, a dataset's two
        room = iter(range(writes))
        with pytest.raises(OSError, match="No space"):
            bring(lecturer["file"])
        assert files(workspace) == before
    room = iter(range(staged + 7))
    assert bring(lecturer["file"]).datasets == 1


def test_a_file_of_version_1_still_opens():
    imported = bring((SAMPLES / "version-1.lego").read_bytes())
    data = library.open_dataset(imported.address["data"])
    result = store.load(data, imported.address["search"])
    assert load_notes(data)[result[0].description].starred
    assert (len(result.shuffled_bests), result[0].verdict) == (19, "Not tested")
    assert catalogue.open_run(imported.address["run"]).status().done == 2


def test_an_export_names_a_run_that_no_longer_opens(lecturer):
    bring(lecturer["file"])
    (manifest,) = catalogue.runs_folder().glob("*/run.json")
    manifest.write_bytes(b"")
    with pytest.warns(UserWarning, match="A run is left out.*run.json is damaged"):
        lego.export_analysis(lecturer["data"], manifest.parents[2] / "backup.lego")
