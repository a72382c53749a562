import io
import json
import pickle
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.naive_bayes import GaussianNB

from lego_core import BinaryRelevance, LegoError
from lego_core.classifiers import LEARNERS, METHODS
from lego_core.classifiers.savable import KINDS
from lego_core.model_file import archive, from_bytes, read_model, to_bytes
from lego_core.model_file import model as model_module
from lego_core.storage.archives import write_zip
from tests.model_file.shore import fitted, mixed_dataset

SAMPLES = Path(__file__).parent / "samples"


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as opened:
        return {member: opened.read(member) for member in opened.namelist()}


def edited(content, name, edit, seal=False):
    """The archive with one member changed; with `seal`, under a checksum that fits it again."""
    parts = members(content)
    parts[name] = edit(parts[name])
    old = parts.pop("checksum.txt")
    return write_zip(
        [*parts.items(), ("checksum.txt", archive.checksum(sorted(parts.items())) if seal else old)]
    )


@pytest.fixture(scope="module")
def content():
    return to_bytes(fitted()[1])


@pytest.mark.parametrize(
    "choices",
    [
        *({"method": method} for method in METHODS),
        *({"method": method, "learner": learner} for method in ("cc", "lp") for learner in LEARNERS),
        {"method": "tsccm", "learner": "logistic", "threshold": 0.6},
        {"method": "tsvm", "cutoff": "cardinality"},
        {"method": "blend", "cutoff": "hamming_loss"},
        {"learner": ExtraTreesClassifier(3)},
    ],
    ids=lambda choices: "-".join(map(str, choices.values())),
)
def test_every_method_and_learner_comes_back_the_same(choices):
    estimator, model = fitted(**choices)
    X = mixed_dataset(90).X
    loaded = from_bytes(content := to_bytes(model))
    found, expected = loaded.classify(X[X.columns[::-1]]), estimator.classify(X)
    for name in ("labels", "scores", "queries", "probabilities"):
        np.testing.assert_allclose(getattr(found, name), getattr(expected, name), rtol=0, atol=1e-12)
    assert loaded.descriptions == estimator.features_.descriptions_ and loaded.about == model.about
    assert not re.search(rb"lego_core|sklearn|numpy", members(content)["classifier.json"])


@pytest.mark.parametrize(
    "path", sorted([*SAMPLES.glob("*/*.skops"), *SAMPLES.glob("*/*.model")]), ids=lambda path: path.name
)
def test_stored_files_give_the_scores_that_they_gave_then(path):
    """Users hold such files: if this fails, convert them on loading. Do not write the samples again."""
    X = pd.read_csv(SAMPLES / "version-1" / "new-rows.csv", parse_dates=["day"])
    expected = pd.read_csv(path.with_name("scores.csv"), index_col="model").loc[path.stem]
    model = read_model(path)
    for each in (model, from_bytes(to_bytes(model))):
        found = each.classify(X)
        np.testing.assert_allclose(found.scores, expected[model.labels], rtol=0, atol=1e-9)
        assert found.queries.tolist() == expected["queries"].tolist()
        assert each.reading == {"missing": ["-99"]} and each.about["rows"] == 50


def test_every_kind_of_part_is_in_a_sample():
    """Add a sample for a new kind, so that a later change to its saved state cannot go unnoticed."""
    _ = [*METHODS.values(), *LEARNERS.values()]
    stored = b"".join(members(path.read_bytes())["classifier.json"] for path in SAMPLES.glob("*/*.model"))
    assert [kind for kind in KINDS if f'"kind": "{kind}"'.encode() not in stored] == []


def test_a_model_knows_its_data_and_how_it_was_read():
    data = replace(mixed_dataset(), settings={"missing": ("-99",), "decimal": ","})
    loaded = from_bytes(to_bytes(fitted(data=data, attributes="O")[1]))
    assert loaded.about["fingerprint"] == data.fingerprint
    assert loaded.reading == {"missing": ["-99"], "decimal": ","}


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
        write_zip([("schema.json", b"{}")]),
        renamed,
    ):
        with pytest.raises(LegoError, match=r"shore\.skops is damaged, or is not a Multi-label LeGo model"):
            from_bytes(other, "shore.skops")


def test_a_newer_file_asks_for_an_upgrade(content):
    newer = edited(content, "model.json", lambda text: json.dumps(json.loads(text) | {"version": 99}))
    with pytest.raises(LegoError, match="newer"):
        from_bytes(newer)


def test_a_users_own_class_is_refused_by_name_on_saving():
    class Mine(BinaryRelevance):
        pass

    for choices, name in [
        ({"learner": GaussianNB()}, "GaussianNB"),
        ({"method": RandomForestClassifier(2)}, "RandomForestClassifier"),
        ({"method": Mine()}, "Mine"),
    ]:
        with pytest.raises(LegoError, match=f"holds a {name}, which a model file cannot"):
            to_bytes(fitted(attributes="O", **choices)[1])


def test_an_unknown_part_is_refused_in_either_version(content):
    old = (SAMPLES / "version-1" / "br-svm-rbf.skops").read_bytes()
    for other in (
        edited(content, "classifier.json", lambda text: text.replace(b'"encoder"', b'"other"'), seal=True),
        edited(old, "schema.json", lambda text: text.replace(b"KernelMachine", b"GaussianNB"), seal=True),
    ):
        with pytest.raises(LegoError, match="damaged"):
            from_bytes(other)


def test_a_model_that_scores_differently_now_is_refused(content, monkeypatch):
    original = model_module.attribute_set
    monkeypatch.setattr(model_module, "attribute_set", lambda *given: original(*given).assign(depth=0.0))
    with pytest.raises(LegoError, match=r"no longer gives the scores.*scikit-learn"):
        from_bytes(content)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("children", 10**9),
        ("children", 0),
        ("attributes", -3),
        ("attributes", 999),
        ("roots", -1),
        ("columns", 99),
    ],
)
def test_a_tree_that_points_outside_itself_is_refused(field, value):
    content = (SAMPLES / "version-2" / "rfpct.model").read_bytes()
    place = json.loads(members(content)["classifier.json"])["forest"][field]

    def spoil(stored):
        array = np.load(io.BytesIO(stored))
        array[place["start"]] = value
        np.save(result := io.BytesIO(), array)
        return result.getvalue()

    with pytest.raises(LegoError, match=r"damaged|no longer gives"):
        from_bytes(edited(content, f"{place['type']}.npy", spoil, seal=True))


def test_an_oversized_file_is_refused_before_it_is_unpacked(content, monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", 1000)
    with pytest.raises(LegoError, match="more than"):
        from_bytes(content)


def test_a_single_label_needs_no_descriptions():
    data = mixed_dataset(labels=1)
    _, model = fitted(learner="tree", attributes="O", data=replace(data, X=data.X.dropna(axis=1)))
    assert from_bytes(to_bytes(model)).classify(data.X).labels.shape == (60, 1)
