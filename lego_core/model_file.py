"""A trained model and its file: a skops archive with a description and a checksum. See docs/models.md."""

import hashlib
import io
import warnings
import zipfile
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import sklearn
from sklearn.exceptions import InconsistentVersionWarning

from lego_core import __version__
from lego_core.classifiers import MultiLabelMethod, Prediction
from lego_core.data.dataset import Dataset
from lego_core.data.frames import as_numbers, kind_of
from lego_core.errors import LegoError
from lego_core.mining.description import Description
from lego_core.model import LegoClassifier, attribute_set
from lego_core.model_checks import TRUSTED_TYPES, check_trees, check_types
from lego_core.storage import workspace

VERSION = 1
MOST_BYTES = 4_000_000_000  # unpacked
_RECORD, _CHECKSUM = "model.json", "checksum.txt"
_PROBE_ROWS = 12


@dataclass(frozen=True, eq=False)
class Model:
    classifier: MultiLabelMethod
    descriptions: list[Description]
    attributes: str  # the attribute set: O, S or L
    kinds: dict[str, str]  # of every training attribute, in order
    categories: dict[str, list]  # of the nominal ones, commonest first
    missing: list[str]  # further spellings of a missing value that the training file was read with
    about: dict[str, Any]  # dataset, rows, method, learner, selector, created, versions
    probe: dict[str, list]  # made-up rows, on which a loaded model must score as the saved one did

    @property
    def labels(self) -> list[str]:
        return list(self.classifier.label_names_)

    @property
    def needs(self) -> dict[str, str]:
        """The columns that a file must have. With descriptions alone, only those that they mention."""
        mentioned = {name for description in self.descriptions for name in description.attributes}
        return {
            name: kind for name, kind in self.kinds.items() if self.attributes != "S" or name in mentioned
        }

    def classify(self, X: pd.DataFrame) -> Prediction:
        if missing := [name for name in self.needs if name not in X.columns]:
            raise LegoError(f"The data lacks columns that the model needs: {', '.join(map(repr, missing))}.")
        return self.classifier.classify(
            attribute_set(X.reindex(columns=list(self.kinds)), self.descriptions, self.attributes)
        )

    def _probe_scores(self) -> np.ndarray:
        columns = {
            name: np.array(values).astype("datetime64[s]") if self.kinds[name] == "date" else values
            for name, values in self.probe.items()
        }
        return self.classify(pd.DataFrame(columns)).scores


def fit_model(dataset: Dataset, classifier: LegoClassifier) -> Model:
    """Mine, select and train on all the dataset's rows."""
    classifier.fit(dataset.X, dataset.Y)
    named = isinstance(classifier.method, str)
    has_learner = named and "learner" in classifier.classifier_.get_params()
    kinds: dict[str, str] = {name: kind_of(column) for name, column in dataset.X.items()}
    categories = {name: _categories(dataset.X[name]) for name in kinds if kinds[name] == "nominal"}
    rng = np.random.default_rng(0)
    return Model(
        classifier.classifier_,
        classifier.features_.descriptions_,
        classifier.attributes,
        kinds,
        categories,
        list(dataset.settings.get("missing", ())),
        {
            "dataset": dataset.name,
            "rows": len(dataset.X),
            "method": classifier.method if named else type(classifier.method).__name__,
            "learner": str(classifier.learner) if has_learner else "",
            "selector": "" if classifier.attributes == "O" else classifier.selector,
            "created": datetime.now(UTC).date().isoformat(),
            "versions": f"Multi-label LeGo {__version__} and scikit-learn {sklearn.__version__}",
        },
        {name: _made_up(column, categories.get(name), rng) for name, column in dataset.X.items()},
    )


def _categories(column: pd.Series) -> list:
    counts = column.value_counts()
    return [
        value if isinstance(value, int | float) else str(value) for value in counts[counts > 0].index.tolist()
    ]


def _made_up(column: pd.Series, categories: list | None, rng: np.random.Generator) -> list:
    """Values like the column's, which give none of its rows away."""
    if categories is not None:
        common = categories[:5] or [None]
        return [common[index] for index in rng.integers(len(common), size=_PROBE_ROWS)]
    numbers = as_numbers(column)
    known = numbers[np.isfinite(numbers)]
    low, high = np.quantile(known, [0.05, 0.95]) if known.size else (0, 1)
    return rng.uniform(low, high, _PROBE_ROWS).tolist()


def to_bytes(model: Model) -> bytes:
    import skops.io  # takes a second, which only saving and loading should pay

    content = io.BytesIO(skops.io.dumps(model.classifier, compression=zipfile.ZIP_DEFLATED, compresslevel=1))
    record = {
        "about": model.about,
        "attribute_set": model.attributes,
        "attributes": model.kinds,
        "categories": model.categories,
        "missing": model.missing,
        "labels": model.labels,
        "descriptions": [description.to_record() for description in model.descriptions],
        "probe": model.probe,
        "probe_scores": model._probe_scores().tolist(),
    }
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        check_types(archive, "This model")
        archive.writestr(_RECORD, workspace.encode_record("model", VERSION, record))
        archive.writestr(_CHECKSUM, _checksum(archive))
        _check_size(_unpacked_size(archive), "This model")
    return content.getvalue()


def from_bytes(content: bytes, source: str = "This file") -> Model:
    """The model, once its checksum, its types, its trees and its scores on the probe have been checked."""
    import skops.io

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(_unpacked_size(archive), source)
            record = workspace.decode_record(archive.read(_RECORD), "model", VERSION, source)
            if archive.read(_CHECKSUM) != _checksum(archive):
                raise ValueError("changed since it was saved")
            check_types(archive, source)
        with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
            classifier = skops.io.loads(content, trusted=sorted(TRUSTED_TYPES))
        check_trees(classifier)
        model = Model(
            classifier,
            [Description.from_record(fields) for fields in record["descriptions"]],
            record["attribute_set"],
            dict(record["attributes"]),
            {name: list(values) for name, values in record["categories"].items()},
            list(record["missing"]),
            {
                name: str(record["about"][name])
                for name in ("dataset", "method", "learner", "selector", "created", "versions")
            }
            | {"rows": int(record["about"]["rows"])},
            record["probe"],
        )
    except LegoError:
        raise
    except Exception as error:  # zipfile, JSON, NumPy and skops each fail in their own ways
        raise LegoError(
            f"{source} is damaged, or is not a Multi-label LeGo model file. Save or download it again."
        ) from error
    try:
        np.testing.assert_allclose(model._probe_scores(), record["probe_scores"], rtol=0, atol=1e-6)
    except Exception as error:
        raise LegoError(
            f"{source} no longer gives the scores that it gave when it was saved, with "
            f"{model.about['versions']}. Open it with those versions, or fit the model again."
        ) from error
    return model


def read_model(path: Path) -> Model:
    if not path.is_file():
        raise LegoError(f"There is no model file {path}. Check the path.")
    _check_size(path.stat().st_size, path.name)
    return from_bytes(path.read_bytes(), path.name)


def _checksum(archive: zipfile.ZipFile) -> bytes:
    digest = hashlib.sha256()
    for name in sorted(set(archive.namelist()) - {_CHECKSUM}):
        digest.update(name.encode() + hashlib.sha256(archive.read(name)).digest())
    return digest.hexdigest().encode()


def _unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(entry.file_size for entry in archive.infolist())


def _check_size(size: int, source: str) -> None:
    if size > MOST_BYTES:
        raise LegoError(f"{source} takes more than the {MOST_BYTES / 1e9:g} GB that a model file may hold.")
