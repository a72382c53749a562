import io

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import lego_core as lego
from lego_core.cli import app
from tests.model_file.shore import mixed_dataset


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def files(tmp_path):
    data, table, model = mixed_dataset(labels=2), tmp_path / "shore.csv", tmp_path / "shore.skops"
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
