"""Writing a model's file, and opening one once every check has passed."""

import hashlib
import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, cast

import numpy as np
from pydantic import BaseModel

from lego_core.classifiers.base import MultiLabelMethod
from lego_core.data.frames import Kind
from lego_core.errors import DamagedError, LegoError
from lego_core.mining.description import Description
from lego_core.mining.records import StoredDescription, as_stored
from lego_core.model_file import state, version_1
from lego_core.model_file.model import Model
from lego_core.storage import workspace
from lego_core.storage.archives import Archive, check_limit, write_zip
from lego_core.storage.records import Fields, Record

MAX_BYTES = 4_000_000_000  # unpacked
PROBE_TOLERANCE = 1e-6
_RECORD, _CLASSIFIER, _CHECKSUM = "model.json", "classifier.json", "checksum.txt"


class _About(BaseModel):
    dataset: str
    fingerprint: str
    rows: int
    method: str
    learner: str
    selector: str
    cutoff: str
    created: str
    versions: str


def _add_fingerprint_and_reading(fields: Fields) -> Fields:
    fields["about"] |= {"fingerprint": "", "cutoff": "own"}
    missing = fields.pop("missing")
    return fields | {"reading": {"missing": missing} if missing else {}}


class _ModelRecord(Record):
    FORMAT = "model"
    MIGRATIONS = (_add_fingerprint_and_reading,)

    about: _About
    attribute_set: Literal["O", "S", "L"]
    attributes: dict[str, Kind]
    categories: dict[str, list[Any]]
    reading: dict[str, Any]
    labels: list[str]
    descriptions: list[StoredDescription]
    probe: dict[str, list[Any]]
    probe_scores: list[list[float]]


def to_bytes(model: Model) -> bytes:
    """The content of a model's file, which has been opened again as a check."""
    classifier, arrays = state.flatten(model.classifier)
    check_limit("This model takes", sum(array.nbytes for array in arrays.values()), MAX_BYTES)
    record = _ModelRecord(
        about=_About(**model.about),
        attribute_set=cast(Any, model.attributes),
        attributes=model.kinds,
        categories=model.categories,
        reading=model.reading,
        labels=model.labels,
        descriptions=list(map(as_stored, model.descriptions)),
        probe=model.probe,
        probe_scores=model.probe_scores().tolist(),
    )
    parts = {_RECORD: record.to_bytes(), _CLASSIFIER: json.dumps(classifier).encode()}
    for kind, array in arrays.items():
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        parts[f"{kind}.npy"] = buffer.getvalue()
    content = write_zip([*parts.items(), (_CHECKSUM, checksum(sorted(parts.items())))], level=1)
    from_bytes(content, "This model")  # better to learn now than when the training data is gone
    return content


def from_bytes(content: bytes, source: str = "This file") -> Model:
    """The model, once its checksum, parts, indices and scores on the probe have been checked."""
    damaged = DamagedError(
        f"{source} is damaged, or is not a Multi-label LeGo model file. Save or download it again."
    )
    try:
        archive = Archive(content, source, MAX_BYTES)
        record = _ModelRecord.from_bytes(archive.read(_RECORD), source)
        names = sorted(archive.sizes.keys() - {_CHECKSUM})
        if archive.read(_CHECKSUM) != checksum((name, archive.read(name)) for name in names):
            raise damaged
        model = Model(
            _classifier(archive),
            [Description.from_record(fields) for fields in record.descriptions],
            record.attribute_set,
            dict(record.attributes),
            record.categories,
            record.reading,
            record.about.model_dump(),
            record.probe,
        )
    except Exception as error:  # JSON, NumPy and SciPy each fail in their own ways
        if isinstance(error, LegoError) and not isinstance(error, DamagedError):
            raise
        raise damaged from error
    try:
        np.testing.assert_allclose(model.probe_scores(), record.probe_scores, rtol=0, atol=PROBE_TOLERANCE)
    except Exception as error:
        raise LegoError(
            f"{source} no longer gives the scores that it gave when it was saved, with "
            f"{model.about['versions']}. Open it with those versions, or fit the model again."
        ) from error
    return model


def _classifier(archive: Archive) -> MultiLabelMethod:
    if _CLASSIFIER in archive.sizes:
        names = [name for name in archive.sizes if name.endswith(".npy")]
        arrays = {
            name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
            for name in names
        }
        classifier = state.restore(json.loads(archive.read(_CLASSIFIER)), arrays)
    else:
        classifier = state.restore(version_1.classifier_state(archive), {})
    if not isinstance(classifier, MultiLabelMethod):
        raise ValueError("no classifier")
    return classifier


def write_model(model: Model, path: Path | str) -> None:
    """Save a model, replacing any file of that name whole or not at all.

    Parameters
    ----------
    model : Model
        From `fit_model`, or from a file.
    path : path
        By convention it ends in ".model".

    Examples
    --------
    >>> import tempfile
    >>> import lego_core as lego
    >>> model = lego.fit_model(lego.load("tidepools"), lego.LegoClassifier("mlc45", attributes="O"))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     lego.write_model(model, f"{folder}/pools.model")
    ...     lego.read_model(f"{folder}/pools.model").about["rows"]
    1600
    """
    workspace.write_atomically(Path(path), to_bytes(model))


def read_model(path: Path | str) -> Model:
    """Open a model file of this or an earlier release. No code from the file is run.

    Parameters
    ----------
    path : path
        A file from `lego fit`, from the app or from `write_model`.

    Returns
    -------
    Model
        Its `classify` takes a DataFrame with the training attributes.

    Examples
    --------
    >>> import lego_core as lego
    >>> lego.read_model("absent.model")
    Traceback (most recent call last):
    lego_core.errors.LegoError: There is no model file absent.model. Check the path.
    """
    path = Path(path)
    if not path.is_file():
        raise LegoError(f"There is no model file {path}. Check the path.")
    check_limit(f"{path.name} takes", path.stat().st_size, MAX_BYTES)
    return from_bytes(path.read_bytes(), path.name)


def checksum(parts: Iterable[tuple[str, bytes]]) -> bytes:
    """Of the (name, content) pairs, in order of name."""
    digest = hashlib.sha256()
    for name, content in parts:
        digest.update(name.encode() + hashlib.sha256(content).digest())
    return digest.hexdigest().encode()
