import shutil
from dataclasses import replace

import pandas as pd
import pytest
from sklearn.metrics import f1_score

from lego_core import LegoError
from lego_core.experiments import catalogue, control, tables
from lego_core.experiments.manifest import Manifest
from lego_core.experiments.runner import execute
from lego_core.experiments.store import Run
from tests.experiments.small import SPEC, small_dataset


@pytest.fixture
def copy(unbroken, tmp_path):
    return Run(shutil.copytree(unbroken.folder, tmp_path / "copy"))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_folder_describes_itself(unbroken):
    run, dataset = Run(unbroken.folder), small_dataset()
    assert run.spec == SPEC
    assert run.dataset("planted").fingerprint == run.datasets["planted"].fingerprint == dataset.fingerprint
    tested = (run.folds("planted") == 1).sum()
    assert run.datasets["planted"].fold_sizes[0] == (120 - tested, tested)
    assert run.versions["pandas"] == pd.__version__
    for timed in (run.predictions(run.cells[0]), dict(run.mined("planted", 1))):
        assert timed["cpu_seconds"] >= 0 and timed["wall_seconds"] > 0


def test_a_different_experiment_is_refused_and_nothing_changes(copy):
    before = contents(copy.folder)
    with pytest.raises(LegoError, match="folds 4, not 3"):
        Run.create(copy.folder, replace(SPEC, folds=3), [small_dataset()], "new name")
    with pytest.raises(LegoError, match="other data"):
        Run.create(copy.folder, SPEC, [small_dataset(seed=1)])
    assert Run.create(copy.folder, SPEC, [small_dataset(name="moved")]).status().done == 60
    assert contents(copy.folder) == before


def test_the_datasets_own_split_is_one_fold_and_part_of_the_experiment(tmp_path):
    spec, dataset = replace(SPEC, split="given"), small_dataset()
    assert Run.create(tmp_path / "run", spec, [dataset]).datasets["planted"].fold_sizes == ((90, 30),)
    with pytest.raises(LegoError, match="test rows"):
        Run.create(tmp_path / "run", spec, [replace(dataset, test_rows=~dataset.test_rows)])
    with pytest.raises(LegoError, match=r"planted: .* no train/test split"):
        Run.create(tmp_path / "none", spec, [replace(dataset, test_rows=None)])
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize("name", ["notes.txt", "dataset-1/data.zip", "dataset-2/mine.csv", "title.txt"])
def test_a_folder_of_other_files_is_left_alone(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(LegoError, match="other files"):
        Run.create(tmp_path, SPEC, [small_dataset()])
    with pytest.raises(LegoError, match="is a file"):
        Run.create(tmp_path / name, SPEC, [small_dataset()])
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_a_start_that_broke_off_can_be_made_again(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(AttributeError):
        patch.setattr(Manifest, "write", lambda self, path: path.break_off())
        Run.create(tmp_path, SPEC, [small_dataset()])
    assert (tmp_path / "dataset-1/data.zip").exists()
    assert Run.create(tmp_path, replace(SPEC, seed=1), [small_dataset()]).status().state == "stopped"


def test_fits_that_lost_their_run_are_never_scored_on_new_folds(copy):
    for path in [copy.folder / "run.json", *copy.folder.glob("cache-*")]:
        path.unlink()
    before = contents(copy.folder)
    with pytest.raises(LegoError, match=r"lost its run\.json"):
        Run.create(copy.folder, replace(SPEC, seed=1), [small_dataset()])
    assert contents(copy.folder) == before


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("data.zip", "not the data"),
        ("folds.npz", "folds"),
        ("fold-01/O_br_tree.npz", "other data or folds"),
        ("fold-01/descriptions.json", "other data or folds"),
    ],
)
def test_a_file_from_another_run_is_noticed(tmp_path, name, words):
    """Random folds have the same sizes under any seed, so the shapes give nothing away."""
    spec = replace(SPEC, split="random", methods=["br"], learners=["tree"], attributes=["O", "L"], folds=2)
    mine = Run.create(tmp_path / "mine", spec, [small_dataset()])
    other = Run.create(tmp_path / "other", replace(spec, seed=1), [small_dataset(seed=1)])
    for run in (mine, other):
        execute(run, jobs=1)
    next(mine.folder.glob("cache-*")).unlink()
    shutil.copy(other.folder / "dataset-1" / name, mine.folder / "dataset-1" / name)
    with pytest.raises(LegoError, match=words):
        Run(mine.folder).measures()


def test_runs_of_one_name_are_told_apart_by_what_differs():
    data, shift = [small_dataset()], replace(SPEC.mining, quality="shift")
    made = [
        (SPEC, data, "", f"quality {SPEC.mining.quality}, seed 0, data #{data[0].fingerprint[:6]}"),
        (replace(SPEC, seed=1), data, "", "seed 1"),
        (replace(SPEC, mining=shift), data, "", "quality shift"),
        (SPEC, [small_dataset(1)], "", f"data #{small_dataset(1).fingerprint[:6]}"),
        (SPEC, data, "A name of its own", ""),
    ]
    expected = {catalogue.new_run(*arguments): words for *arguments, words in made}
    assert expected.items() <= catalogue.what_differs(catalogue.list_runs()).items()


def test_datasets_keep_apart_and_none_counts_twice(tmp_path):
    run = Run.create(tmp_path / "a", SPEC, [small_dataset(0), small_dataset(1)])
    assert list(run.datasets) == ["planted", "planted (2)"]
    with pytest.raises(LegoError, match="same data"):
        Run.create(tmp_path / "b", SPEC, [small_dataset(), small_dataset(name="again")])


def test_measures_come_from_the_stored_predictions(unbroken):
    cell = unbroken.cells[37]
    truth = small_dataset().Y[unbroken.folds("planted") == cell.fold]
    predicted = unbroken.predictions(cell)["predicted"]
    measures = unbroken.measures().set_index([*tables.KEYS, "measure"])["value"]
    assert measures[*cell.key, "micro_f1"] == pytest.approx(f1_score(truth, predicted, average="micro"))
    labels = unbroken.label_measures(**dict(zip(tables.KEYS, cell.key, strict=True))).query("measure == 'f1'")
    assert list(labels["label"]) == list(truth.columns)
    assert list(labels["value"]) == pytest.approx(f1_score(truth, predicted, average=None))


def test_the_cache_spares_the_predictions_and_can_be_lost(copy, unbroken, monkeypatch):
    expected = unbroken.measures()
    [cache] = copy.folder.glob("cache-*")
    cache.write_bytes(b"damaged")
    pd.testing.assert_frame_equal(copy.measures(), expected)
    monkeypatch.setattr(Run, "predictions", None)
    pd.testing.assert_frame_equal(copy.measures(), expected)


def test_a_damaged_cell_is_named_and_can_be_redone(copy):
    path = copy.folder / "dataset-1/fold-02/L_random_br_tree.npz"
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(LegoError, match=r"L_random_br_tree\.npz is damaged"):
        copy.measures()
    path.unlink()
    assert execute(copy, jobs=1).done == 60


def test_an_unstarted_run_has_empty_tables(fresh):
    assert fresh.measures().empty and fresh.label_measures().empty and fresh.failures().empty
    assert list(fresh.measures().columns) == [*tables.KEYS, "measure", "value"]


def test_runs_are_listed_renamed_and_deleted(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "EXAMPLES", tmp_path / "examples")
    first, second = (catalogue.new_run(SPEC, [small_dataset()]) for _ in range(2))
    damaged = catalogue.new_run(SPEC, [small_dataset()])
    (catalogue.runs_folder() / damaged / "run.json").write_text("{")
    catalogue.open_run(first).rename(" Größe\nzwei ")
    titles = [(reference, run.title) for reference, run in catalogue.list_runs().items()]
    assert titles == [(second, "planted"), (first, "Größe zwei")]
    with control.holding(catalogue.open_run(first).folder), pytest.raises(LegoError, match="Cancel it first"):
        catalogue.delete_run(first)
    catalogue.delete_run(first)
    assert {path.name for path in catalogue.runs_folder().iterdir()} == {second, damaged}
    with pytest.raises(LegoError, match="no run"):
        catalogue.open_run(f"../runs/{second}")


def test_an_example_has_the_measures_and_nothing_else(unbroken, fresh, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "EXAMPLES", tmp_path / "examples")
    catalogue.write_example(unbroken, catalogue.EXAMPLES / "small", "A small example")
    example = catalogue.list_runs()["example-small"]
    assert {path.name for path in example.folder.iterdir()} == {"run.json", "title.txt", "measures.csv.gz"}
    found, expected = (run.measures().set_index([*tables.KEYS, "measure"]) for run in (example, unbroken))
    pd.testing.assert_frame_equal(found.sort_index(), expected.sort_index(), check_exact=True)
    assert example.status().state == "finished" and example.label_measures().empty
    for change in (
        lambda: example.rename("mine"),
        lambda: execute(example),
        lambda: catalogue.delete_run("example-small"),
        lambda: catalogue.write_example(fresh, tmp_path / "unfinished", "Too early"),
        lambda: catalogue.write_example(unbroken, fresh.folder, "Over a run"),
    ):
        with pytest.raises(LegoError):
            change()


def test_a_linked_folder_is_listed_once_and_never_deleted(copy):
    reference = catalogue.link_run(copy.folder)
    assert catalogue.link_run(copy.folder / ".." / "copy") == reference
    assert catalogue.open_run(reference).status().done == 60
    catalogue.delete_run(reference)
    assert reference not in catalogue.list_runs() and Run(copy.folder).status().done == 60
