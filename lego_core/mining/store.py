"""Searches and their noise tests in the workspace."""

import hashlib
import re
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.mining.description import Description
from lego_core.mining.result import MiningResult
from lego_core.mining.settings import MiningSettings
from lego_core.networks.learning import NetworkLearner
from lego_core.storage import workspace

VERSION = 1
# The settings stand apart from the findings, so that searches are listed without reading those.
_SETTINGS, _FINDINGS, _NOISE = "search", "findings", "noise"
FILES = tuple(f"{kind}.json" for kind in (_FINDINGS, _NOISE, _SETTINGS))  # in the order of writing


def search_id(settings: MiningSettings) -> str:
    return hashlib.sha256(repr(asdict(settings)).encode()).hexdigest()[:10]


def dataset_folder(dataset: Dataset) -> Path:
    """By content, so that a renamed dataset keeps its searches and a changed one does not inherit them."""
    return workspace.home() / "mining" / dataset.fingerprint[:24]


def search_folder(dataset: Dataset, search: str) -> Path:
    if not re.fullmatch("[0-9a-f]{10}", search):
        raise LegoError("This address does not name a search.")
    return dataset_folder(dataset) / search


def _path(dataset: Dataset, search: str, kind: str) -> Path:
    return search_folder(dataset, search) / f"{kind}.json"


def _write(dataset: Dataset, search: str, kind: str, fields: dict[str, Any]) -> None:
    workspace.write_record(_path(dataset, search, kind), kind, VERSION, fields, indent=None)


def save(dataset: Dataset, result: MiningResult) -> str:
    """Keep a result, with its noise test if it has one, and return its id."""
    search = search_id(result.settings)
    findings = {
        "evaluated": result.evaluated,
        "descriptions": [description.to_record() for description in result.descriptions],
        **{name: getattr(result, name).tolist() for name in ("quality", "rows", "edits")},
    }
    _write(dataset, search, _FINDINGS, findings)
    if result.shuffled_bests is not None:
        save_noise(dataset, search, result.shuffled_bests)
    # Last, because this file is what makes the search exist.
    _write(dataset, search, _SETTINGS, {"settings": asdict(result.settings)})
    return search


def save_noise(dataset: Dataset, search: str, shuffled_bests: np.ndarray) -> None:
    _write(dataset, search, _NOISE, {"shuffled_bests": shuffled_bests.tolist()})


def has_noise(dataset: Dataset, search: str) -> bool:
    return _path(dataset, search, _NOISE).exists()


def saved_searches(dataset: Dataset) -> dict[str, MiningSettings]:
    """The readable searches on this dataset by id, newest first."""
    searches = {}
    paths = dataset_folder(dataset).glob(f"*/{_SETTINGS}.json")
    for path in sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True):
        try:
            searches[path.parent.name] = _settings(dataset, path.parent.name)
        except LegoError:
            continue
    return searches


def _settings(dataset: Dataset, search: str) -> MiningSettings:
    record = workspace.read_record(_path(dataset, search, _SETTINGS), _SETTINGS, VERSION)
    return MiningSettings(**record["settings"])


def load(dataset: Dataset, search: str) -> MiningResult:
    folder = search_folder(dataset, search)
    files = {name: (folder / name).read_bytes() for name in FILES if (folder / name).exists()}
    return from_files(dataset, files, folder)


def from_files(dataset: Dataset, files: dict[str, bytes], source: object) -> MiningResult:
    """A search from the contents of its `FILES`. `source` names them in messages."""

    def read(kind: str) -> dict[str, Any]:
        return workspace.decode_record(files.get(f"{kind}.json", b""), kind, VERSION, source)

    settings, findings = MiningSettings(**read(_SETTINGS)["settings"]), read(_FINDINGS)
    result = MiningResult(
        dataset.X,
        NetworkLearner(dataset.Y, settings.labels, settings.optimal),
        settings,
        findings["evaluated"],
        lambda: list(map(Description.from_record, findings["descriptions"])),
        *(np.array(findings[name]) for name in ("quality", "rows", "edits")),
    )
    if f"{_NOISE}.json" not in files:
        return result
    return replace(result, shuffled_bests=np.array(read(_NOISE)["shuffled_bests"]))
