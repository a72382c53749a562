import io
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import lego_core as lego
from lego_core.cli import app, models
from tests.model_file.shore import mixed_dataset


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def files(tmp_path):
    data, table, model = mixed_dataset(labels=2), tmp_path / "shore.csv", tmp_path / "shore.model"
    pd.concat([data.X, data.Y], axis=1).assign(id=[f"=A{n}" for n in range(60)]).to_csv(table, index=False)
    run(
        "fit",
        table,
        "--labels",
        "crab,weed",
        "--out",
        model,
        "--method",
        "CC",
        "--learner",
        "logistic",
        "--width",
        2,
    )
    return table, model


def test_fit_and_predict_give_what_the_library_gives(files, tmp_path):
    table, model = files
    printed = run("predict", model, table).stdout
    run("predict", model, table, "--out", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == printed
    found, data = pd.read_csv(io.StringIO(printed)), lego.load(table, ["crab", "weed"])
    estimator = lego.LegoClassifier("cc", "logistic", mining=lego.MiningSettings(width=2)).fit(data.X, data.Y)
    np.testing.assert_allclose(found.filter(like="score: "), estimator.decision_function(data.X))
    assert found["id"][7] == "'=A7"


def test_slips_are_refused_and_lose_nothing(files, tmp_path):
    table, model = files
    before = table.read_bytes(), model.read_bytes()
    for arguments, cause in [
        (("fit", table, "--out", table), "would be lost"),
        (("predict", model, table, "--out", model), "would be lost"),
        (("predict", model, table, "--out", tmp_path), "is a folder"),
        (("predict", table, model), "not a Multi-label LeGo model"),
        (("fit", table, "--out", model, "--method", "svm"), "no method 'svm'"),
        (("predict", model, "tidepools"), "lacks 'depth'"),
    ]:
        with pytest.raises(lego.LegoError, match=cause):
            run(*arguments)
    assert (table.read_bytes(), model.read_bytes()) == before


def test_the_default_is_the_blend_which_tells_its_probabilities_and_what_descriptions_earned(files, tmp_path):
    table, _ = files
    told = run("fit", table, "--labels", "crab,weed", "--out", tmp_path / "default.model").stderr
    found = pd.read_csv(io.StringIO(run("predict", tmp_path / "default.model", table).stdout))
    data = lego.load(table, ["crab", "weed"])
    estimator = lego.LegoClassifier().fit(data.X, data.Y)
    np.testing.assert_allclose(found.filter(like="probability: "), estimator.predict_proba(data.X))
    assert "The descriptions earned" in told and "rough estimate" not in told


def test_a_long_fit_says_so_first_and_corrects_the_time_left(files, tmp_path, monkeypatch):
    monkeypatch.setattr(models, "_LONG_SECONDS", 0)
    assert (
        "as a rough estimate"
        in run(
            "fit", files[0], "--labels", "crab,weed", "--out", tmp_path / "new.model", "--learner", "tree"
        ).stderr
    )
    clock, told = iter([0, 10, 70, 190]), []
    monkeypatch.setattr(models, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    tell = models._with_time_left(lambda share, text: told.append(text), lego.LegoClassifier(attributes="O"))
    for share in (0, 0.25, 0.5):
        tell(share)
    assert told == ["training", "training, about 3 minutes left", "training, about 3 minutes left"]


@pytest.mark.parametrize("command", ["fit", "predict"])
def test_another_file_is_replaced_only_by_force(files, tmp_path, command):
    table, model = files
    (other := tmp_path / "notes.txt").write_text("Mine")
    arguments = (
        ("fit", table, "--labels", "crab,weed", "--method", "mlc45")
        if command == "fit"
        else ("predict", model, table)
    )
    with pytest.raises(lego.LegoError, match="--force"):
        run(*arguments, "--out", other)
    assert other.read_text() == "Mine"
    run(*arguments, "--out", other, "--force")
    run(*arguments, "--out", other)
    assert other.read_bytes() != b"Mine"
