import errno
import os
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lego_core import LegoError, estimators, load
from lego_core.classifiers import SharedSplit
from lego_core.evaluation.measures import THESIS_MEASURES
from lego_core.evaluation.verdict import give_verdict
from lego_core.experiments import control, runner, tables
from lego_core.experiments.catalogue import open_run
from lego_core.experiments.runner import execute
from lego_core.experiments.spec import PRESETS
from lego_core.experiments.store import Run
from lego_core.experiments.workers import OneThread, WorkerDiedError
from lego_core.selection import SELECTORS
from tests.experiments.small import SPEC, answers, small_dataset

TINY = replace(SPEC, methods=("br", "cc"), learners=("svm-rbf",), folds=2)


def test_a_cell_is_the_estimator_fitted_on_the_training_rows(unbroken):
    dataset, tested = small_dataset(), unbroken.folds("planted") == 2
    for cell in [cell for cell in unbroken.cells if cell.fold == 2]:
        fitted = SPEC.classifier(cell.configuration).fit(dataset.X[~tested], dataset.Y[~tested])
        assert (unbroken.predictions(cell)["predicted"] == fitted.predict(dataset.X[tested])).all()
        assert unbroken.predictions(cell)["scores"] == pytest.approx(
            fitted.decision_function(dataset.X[tested])
        )


def test_held_out_labels_change_neither_descriptions_nor_predictions(tmp_path):
    spec = replace(TINY, split="random", selectors=tuple(SELECTORS), methods=("br",), attributes=("L",))
    dataset = small_dataset()
    first = Run.create(tmp_path / "first", spec, [dataset])
    changed = dataset.Y.copy()
    held_out = first.folds("planted") == 1
    changed[held_out] = np.random.default_rng(0).integers(0, 2, (held_out.sum(), 4), dtype=np.int8)
    second = Run.create(tmp_path / "second", spec, [replace(dataset, Y=changed)])
    for run in (first, second):
        assert execute(run, jobs=1).done == 16
    assert first.descriptions("planted", 1) == second.descriptions("planted", 1)
    # In the other fold those rows train, so the same change must show.
    assert first.descriptions("planted", 2) != second.descriptions("planted", 2)
    before, after = answers(first), answers(second)
    assert all((before[cell] == after[cell]) == (cell.fold == 1) for cell in first.cells)


def test_each_fold_is_mined_once_even_across_a_cancel(fresh, unbroken, monkeypatch):
    searches, mine = [], estimators.mine
    monkeypatch.setattr(estimators, "mine", lambda *a, **k: searches.append(1) or mine(*a, **k))
    status = execute(fresh, jobs=1, on_progress=lambda done: done > 20 and control.cancel(fresh.folder))
    assert status.state == "stopped" and 20 < status.done < 30
    assert control.why_stopped(fresh.folder) == "It was cancelled."
    assert fresh.measures().groupby(["fold", "attributes", "method", "learner"]).ngroups == status.done
    assert execute(fresh, jobs=1).state == "finished"
    assert len(searches) == SPEC.folds
    assert answers(fresh) == answers(unbroken)


def test_cancel_does_not_wait_for_the_task_in_flight(fresh, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(runner, "mine_fold", lambda *_: released.wait())
    assert execute(fresh, jobs=1, on_progress=lambda _: control.cancel(fresh.folder)).state == "stopped"
    released.set()


def test_a_failed_cell_gives_its_reason_the_rest_go_on_and_a_resume_retries(tmp_path, monkeypatch):
    run, works = Run.create(tmp_path / "run", TINY, [small_dataset()]), SharedSplit.run

    def fails_for_br(self, method, learner):
        if method == "br":
            raise MemoryError("no room")
        return works(self, method, learner)

    with monkeypatch.context() as patch:
        patch.setattr(SharedSplit, "run", fails_for_br)
        status = execute(run, jobs=1)
    assert (status.state, status.done, status.failed) == ("finished", 6, 6)
    assert set(zip(run.failures()["method"], run.failures()["reason"], strict=True)) == {
        ("br", "MemoryError: no room")
    }
    assert set(run.measures()["method"]) == {"cc"}
    assert (execute(run, jobs=1).done, len(run.failures())) == (12, 0)


def test_data_that_cannot_be_mined_still_gets_its_original_attributes(tmp_path):
    dataset = small_dataset()
    run = Run.create(tmp_path / "run", TINY, [replace(dataset, Y=dataset.Y.iloc[:, :1])])
    execute(run, jobs=1)
    assert set(run.measures()["attributes"]) == {"O", "L"} and set(run.failures()["attributes"]) == {"S"}
    assert "It needs two labels" in give_verdict(run.measures()).sentence


def test_only_the_cell_that_keeps_killing_its_worker_fails(tmp_path, monkeypatch):
    class Fragile(OneThread):
        def submit(self, task, dataset, *arguments):
            self.doomed = task is runner.fit_cells and any(c.method == "cc" for c in arguments[-2])
            return super().submit(task, dataset, *arguments)

        def result(self, future):
            if self.doomed:
                raise WorkerDiedError
            return future.result()

    monkeypatch.setattr(runner, "OneThread", Fragile)
    run = Run.create(tmp_path / "run", TINY, [small_dataset()])
    assert execute(run, jobs=1).done == 6
    assert list(run.failures()["method"]) == ["cc"] * 6


def test_a_full_disk_loses_nothing_that_was_saved(fresh, unbroken, monkeypatch):
    room = iter(range(23, -100, -1))

    def fsync(_descriptor):
        if next(room) <= 0:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(LegoError, match="No space left"):
            execute(fresh, jobs=1)
        assert (fresh.status().state, fresh.status().done) == ("stopped", 21)
        assert not fresh.measures().empty
    assert execute(fresh, jobs=1).state == "finished"
    assert answers(fresh) == answers(unbroken)


def test_repeats_are_further_folds_and_groups_never_straddle_one(tmp_path):
    dataset = replace(small_dataset(), groups=pd.Series(np.arange(120) % 17, name="patient"))
    run = Run.create(tmp_path, replace(TINY, attributes=["O"], repeats=3), [dataset])
    assert execute(run, jobs=1).done == 12 and Run(tmp_path).datasets["planted"].groups == 17
    masks = [run.tested("planted", fold) for fold in range(1, 7)]
    assert (np.sum(masks, axis=0) == 3).all() and len({mask.tobytes() for mask in masks}) == 6
    assert not any(set(dataset.groups[mask]) & set(dataset.groups[~mask]) for mask in masks)
    assert run.measures().groupby("repeat")["fold"].agg(set).tolist() == [{1, 2}, {3, 4}, {5, 6}]
    with pytest.raises(LegoError, match="groups"):
        Run.create(tmp_path, run.spec, [small_dataset()])


def test_a_fold_is_mined_with_the_roles_of_its_training_rows_alone(tmp_path, monkeypatch):
    roles = {
        "groups": pd.Series(np.arange(120) // 4),
        "adjust_only": pd.DataFrame({"wave": np.arange(120.0)}),
    }
    run, seen = Run.create(tmp_path, TINY, [replace(small_dataset(), **roles)]), []
    monkeypatch.setattr(estimators, "mine", lambda *_, **given: seen.append(given) or 1 / 0)
    execute(run, jobs=1)
    for fold, given in zip((1, 2), seen, strict=True):
        training = np.flatnonzero(~run.tested("planted", fold))
        assert list(given["adjust_only"]["wave"]) == list(training)
        assert list(given["groups"]) == list(training // 4)


@pytest.mark.parametrize("cutoff", ["hamming_loss", "cardinality"])
def test_the_blend_and_the_cut_off_are_those_of_the_estimator(tmp_path, cutoff):
    spec = replace(TINY, attributes=["L"], methods=["br", "blend"], cutoff=cutoff)
    run, dataset = Run.create(tmp_path, spec, [small_dataset()]), small_dataset()
    execute(run, jobs=1)
    tested = run.tested("planted", 1)
    for cell in run.cells[:2]:
        fitted = spec.classifier(cell.configuration).fit(dataset.X[~tested], dataset.Y[~tested])
        assert fitted.cutoff == cutoff
        assert run.predictions(cell)["scores"] == pytest.approx(fitted.decision_function(dataset.X[tested]))


def test_a_search_that_finds_nothing_reaches_the_verdict(tmp_path):
    mining = replace(SPEC.mining, min_coverage=1, max_coverage=1)
    run = Run.create(tmp_path, replace(TINY, mining=mining, attributes=["O", "L"]), [small_dataset()])
    execute(run, jobs=1)
    assert give_verdict(run.measures()).sentence.startswith("The search found no description on planted")


def test_the_thesis_preset_still_gives_the_shipped_examples_figures(tmp_path, datasets):
    spec = replace(PRESETS["thesis"], learners=["tree", "svm-rbf-libsvm"])
    assert open_run("example-thesis").spec == PRESETS["thesis"]
    run = Run.create(tmp_path, spec, [load("emotions")])
    execute(
        run, jobs=1, on_progress=lambda done: done >= len(spec.configurations) and control.cancel(tmp_path)
    )
    both = run.measures().merge(open_run("example-thesis").measures(), on=[*tables.KEYS, "measure"])
    both = both[both["measure"].isin(THESIS_MEASURES)]
    assert len(both) >= 24 * 5 and both["value_x"].tolist() == pytest.approx(both["value_y"].tolist())
