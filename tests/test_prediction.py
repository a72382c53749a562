import numpy as np
import pandas as pd
import pytest

from lego_core import LegoClassifier, LegoError, load, model_file
from lego_core.data.readers.files import File
from lego_core.prediction import predict_file
from tests.data.test_roles import posts
from tests.model_file.shore import fitted, mixed_dataset


@pytest.fixture(scope="module")
def trained():
    return fitted(learner="logistic")


def as_file(table, **options):
    return File("new.csv", table.to_csv(index=False, **options).encode())


@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ","}])
def test_a_file_is_matched_by_name_and_keeps_its_identifiers(trained, style):
    estimator, model = trained
    X = mixed_dataset(30).X
    ids = [f"{number:03}" for number in range(30)]
    found = predict_file(model, as_file(X[X.columns[::-1]].assign(site=ids, crab=1, row="x"), **style))
    table = found.table
    assert list(table)[:5] == ["row", "site", "row (2)", "predicted labels", "predicted: crab"]
    assert table["site"].tolist() == ids and table["row"].tolist() == list(range(1, 31))
    np.testing.assert_allclose(table.filter(like="score: "), estimator.decision_function(X))
    np.testing.assert_array_equal(table.filter(like="meets: "), estimator.features_.covers(X))
    expected = ["; ".join(np.array(model.labels)[row == 1]) for row in estimator.predict(X)]
    assert table["predicted labels"].tolist() == expected and len(set(expected)) > 2


def test_missing_columns_are_named(trained):
    with pytest.raises(LegoError, match="'depth', 'day'"):
        predict_file(trained[1], as_file(mixed_dataset().X[["ground", "wet"]]))


def test_likely_slips_are_pointed_out(trained):
    found = predict_file(trained[1], as_file(mixed_dataset(3).X.assign(ground="clay", depth=np.nan)))
    notices = " ".join(found.notices)
    assert "Every value is missing in 'depth'" in notices and "never saw, in 3 rows: 'clay'" in notices


def test_a_code_for_missing_values_carries_over_from_training():
    data = mixed_dataset()
    coded = as_file(pd.concat([data.X.fillna({"depth": -99}), data.Y], axis=1))
    read = load(coded, list(data.Y), missing=["-99"])
    estimator, model = fitted(learner="logistic", data=read)
    assert read.X["depth"].isna().any()
    np.testing.assert_allclose(predict_file(model, coded).scores, estimator.decision_function(read.X))


@pytest.mark.parametrize("attributes", ["L", "S"])
def test_a_saved_model_reads_new_text(attributes):
    frame = posts()
    data = load(frame)
    estimator = LegoClassifier("br", "logistic", attributes=attributes)
    model = model_file.from_bytes(model_file.to_bytes(model_file.fit_model(data, estimator)))
    found = predict_file(model, as_file(frame[["body"]].head(20)))
    np.testing.assert_allclose(found.scores, estimator.decision_function(data.X.head(20)))
    assert found.table["body"].tolist() == frame.body.head(20).tolist() and not found.notices
