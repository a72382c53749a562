import io
import json
import pickle
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.naive_bayes import GaussianNB

from lego_core import Dataset, LegoClassifier, LegoError, MiningSettings, model_file
from lego_core.classifiers import LEARNERS, METHODS
from lego_core.model_file import fit_model, from_bytes, to_bytes


def mixed_dataset(rows=60, labels=3):
    """Numbers, categories, dates and missing values; the last label never occurs."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "depth": np.where(rng.random(rows) < 0.1, np.nan, rng.random(rows)),
            "ground": pd.Categorical(rng.choice(["rock", "sand", "mud", None], rows)),
            "wet": rng.random(rows) < 0.5,
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(300, size=rows), "D"),
        }
    )
    Y = pd.DataFrame({"crab": X["depth"] > 0.5, "weed": X["ground"] == "rock", "eel": False})
    return Dataset("Shore", X, Y.iloc[:, :labels].astype("int8"))


def fitted(method="br", learner="svm-rbf", data=None, **options):
    estimator = LegoClassifier(method, learner, mining=MiningSettings(width=2, bins=3), n_jobs=1, **options)
    return estimator, fit_model(data or mixed_dataset(), estimator)


def edited(content, name, edit, seal=False):
    """The archive with one member changed; with `seal`, under a checksum that fits it again."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = edit(members[name])
    checksum = members.pop("checksum.txt")
    with zipfile.ZipFile(result := io.BytesIO(), "w") as archive:
        for member, value in members.items():
            archive.writestr(member, value)
        archive.writestr("checksum.txt", model_file._checksum(archive) if seal else checksum)
    return result.getvalue()


@pytest.fixture(scope="module")
def content():
    return to_bytes(fitted()[1])


@pytest.mark.parametrize(
    ("method", "learner"),
    [
        *((method, "svm-rbf") for method in METHODS),
        *(("lp", learner) for learner in LEARNERS),
        *(("tsccm", learner) for learner in LEARNERS if learner != "forest"),
    ],
)
def test_every_method_and_learner_comes_back_the_same(method, learner):
    estimator, model = fitted(method, learner)
    X = mixed_dataset(90).X
    loaded = from_bytes(to_bytes(model))
    found, expected = loaded.classify(X[X.columns[::-1]]), estimator.classify(X)
    np.testing.assert_array_equal(found.labels, expected.labels)
    np.testing.assert_array_equal(found.scores, expected.scores)
    assert loaded.descriptions == estimator.features_.descriptions_ and loaded.about == model.about


@pytest.mark.parametrize("method", ["br", "cc", "lp", "qweighted", "tsccm", "mlknn", "mlc45"])
def test_files_of_the_first_version_still_open(method):
    """Users hold such files: if this fails, convert them on loading. Do not write the samples again."""
    model = from_bytes((Path(__file__).parent / f"samples/models/version-1-{method}.skops").read_bytes())
    data = mixed_dataset()
    assert (model.classify(data.X).labels == data.Y).to_numpy().mean() > 0.8


def test_descriptions_alone_need_only_the_columns_they_mention():
    estimator, model = fitted(attributes="S", size=1)
    X = mixed_dataset().X
    assert set(model.needs) == set(model.descriptions[0].attributes)
    np.testing.assert_array_equal(model.classify(X[list(model.needs)]).scores, estimator.decision_function(X))
    with pytest.raises(LegoError, match=f"lacks .*{next(iter(model.needs))}"):
        model.classify(X.drop(columns=list(model.needs)))


def test_a_damaged_byte_is_refused_or_changes_nothing(content):
    X = mixed_dataset().X
    expected, refused = from_bytes(content).classify(X).scores, 0
    for position in np.random.default_rng(0).integers(len(content), size=120):
        damaged = bytearray(content)
        damaged[position] ^= 1 << position % 8
        try:
            np.testing.assert_array_equal(from_bytes(bytes(damaged)).classify(X).scores, expected)
        except LegoError:
            refused += 1
    assert refused > 60


def test_foreign_and_cut_files_are_refused(content):
    renamed = edited(content, "model.json", lambda text: text.replace(b'"rock"', b'"reef"'))
    for other in (
        b"",
        b"a,b\n1,2\n",
        content[:-200],
        pickle.dumps([1]),
        skops.io.dumps(GaussianNB()),
        renamed,
    ):
        with pytest.raises(LegoError, match=r"shore\.skops is damaged, or is not a Multi-label LeGo model"):
            from_bytes(other, "shore.skops")


def test_a_newer_file_asks_for_an_upgrade(content):
    newer = edited(content, "model.json", lambda text: json.dumps(json.loads(text) | {"version": 99}))
    with pytest.raises(LegoError, match="newer"):
        from_bytes(newer)


def test_only_listed_types_are_saved_or_opened(content):
    with pytest.raises(LegoError, match="GaussianNB"):
        to_bytes(fitted(learner=GaussianNB())[1])
    other = {"__module__": "sklearn.naive_bayes", "__class__": "GaussianNB"}  # skops alone would trust it
    with pytest.raises(LegoError, match="GaussianNB, which a model file may not"):
        from_bytes(
            edited(content, "schema.json", lambda text: json.dumps(json.loads(text) | other), seal=True)
        )


def test_a_model_that_scores_differently_now_is_refused(content, monkeypatch):
    original = model_file.attribute_set
    monkeypatch.setattr(model_file, "attribute_set", lambda *given: original(*given).assign(depth=0.0))
    with pytest.raises(LegoError, match=r"no longer gives the scores.*scikit-learn"):
        from_bytes(content)


@pytest.mark.parametrize(
    ("field", "value"), [("children_left", 10**9), ("children_right", 0), ("feature", 999)]
)
def test_a_tree_that_points_outside_itself_is_never_run(field, value, monkeypatch):
    _, model = fitted("lp", "forest")
    forest = model.classifier.model_.classifier
    forest.estimators_ = forest.estimators_[:1]
    getattr(forest.estimators_[0].tree_, field)[0] = value
    monkeypatch.setattr(model_file.Model, "_probe_scores", lambda self: np.zeros(1))
    with pytest.raises(LegoError, match="damaged"):
        from_bytes(to_bytes(model))


def test_an_oversized_file_is_refused_before_it_is_unpacked(content, monkeypatch):
    monkeypatch.setattr(model_file, "MOST_BYTES", 1000)
    with pytest.raises(LegoError, match="more than"):
        from_bytes(content)


def test_a_single_label_needs_no_descriptions():
    data = mixed_dataset(labels=1)
    _, model = fitted(learner="tree", attributes="O", data=replace(data, X=data.X.dropna(axis=1)))
    assert from_bytes(to_bytes(model)).classify(data.X).labels.shape == (60, 1)
