"""Searches and their noise tests in the workspace. docs/workspace.md gives the format."""

import hashlib
import re
import shutil
import uuid
from dataclasses import replace
from pathlib import Path
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import FiniteFloat, model_validator

from lego_core.data import identity
from lego_core.data.dataset import Dataset
from lego_core.errors import DamagedError, LegoError, NewerFormatError
from lego_core.mining.description import Description
from lego_core.mining.noise import Draws, NoiseTest
from lego_core.mining.records import StoredDescription, as_stored
from lego_core.mining.result import MiningResult
from lego_core.mining.settings import MiningSettings
from lego_core.mining.study import Study
from lego_core.storage import workspace
from lego_core.storage.records import Record

_former_names: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()


class _Search(Record):
    """A new setting whose default is what searches did before needs no migration. Any other does."""

    FORMAT = "search"

    settings: MiningSettings


class _Findings(Record):
    FORMAT = "findings"
    INDENT = None

    evaluated: int
    descriptions: list[StoredDescription]
    quality: list[FiniteFloat]
    rows: list[int]
    edits: list[int] | None  # if the measure counts them

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        if len({len(self.descriptions), len(self.quality), len(self.rows), len(self.edits or self.rows)}) > 1:
            raise ValueError("its lists differ in length")
        return self


class _Shuffles(Record):
    """Release 0.1's test on shuffled labels. It is kept beside a noise test, and never made anew."""

    FORMAT = "noise"
    INDENT = None

    shuffled_bests: list[float]


class _Noise(Record):
    FORMAT = "sign test"
    INDENT = None

    draws: int
    seed: int | None
    observed: tuple[list[FiniteFloat], list[FiniteFloat]]  # adjusted, then crude
    bests: tuple[list[FiniteFloat], list[FiniteFloat]]
    detectable: tuple[float, float] | None


FINDINGS, SHUFFLES, NOISE, SETTINGS = "findings.json", "noise.json", "signs.json", "search.json"
TESTS = (SHUFFLES, NOISE)  # a search opens without them
# In the order of writing: the settings make a search exist.
FILES: dict[str, type[Record]] = {FINDINGS: _Findings, SHUFFLES: _Shuffles, NOISE: _Noise, SETTINGS: _Search}


def dataset_folder(dataset: Dataset) -> Path:
    """By identity, so that a renamed dataset keeps its searches and a changed one does not inherit them."""
    folder = workspace.home() / "mining" / dataset.fingerprint
    if not folder.exists():
        _copy_from_release_0_1(dataset, folder)
    return folder


def _copy_from_release_0_1(dataset: Dataset, folder: Path) -> None:
    """Copy the searches and notes of release 0.1. Its folder stays, as it served every train/test split."""
    knew_no_roles = dataset.groups is None and dataset.adjust_only is None
    if not knew_no_roles or not any(folder.parent.glob("?" * 24)):
        return
    if dataset not in _former_names:
        _former_names[dataset] = identity.former_fingerprint(dataset)[:24]
    if (former := folder.with_name(_former_names[dataset])).is_dir():
        staged = folder.with_name(f".{uuid.uuid4().hex}")
        try:
            shutil.copytree(former, staged, ignore=shutil.ignore_patterns("lock"))
            staged.rename(folder)
        except OSError:
            shutil.rmtree(staged, ignore_errors=True)
            if not folder.exists():  # or else another tab was quicker
                raise


def search_folder(dataset: Dataset, search: str) -> Path:
    if not re.fullmatch("[0-9a-f]{10}", search):
        raise LegoError("This address does not name a search.")
    return dataset_folder(dataset) / search


def search_id(dataset: Dataset, settings: MiningSettings) -> str:
    """The id of the search with these settings: the one that it was saved under, or a new one.

    Saved settings are compared after their migration, so an id outlives any change to their fields.
    """
    for folder in _folders(dataset):
        if isinstance(saved := _inspect(folder / SETTINGS), _Search) and saved.settings == settings:
            return folder.name
    return hashlib.sha256(_Search(settings=settings).to_bytes()).hexdigest()[:10]


def _folders(dataset: Dataset) -> list[Path]:
    """The searches' folders, newest first."""
    paths = dataset_folder(dataset).glob(f"{'[0-9a-f]' * 10}/{SETTINGS}")
    return [path.parent for path in sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True)]


def _inspect(path: Path) -> Record | LegoError | None:
    """The settings, or nothing for another file that is sound, or else what is wrong with it."""
    try:
        return _inspect_once(path)
    except OSError as error:
        return DamagedError(f"{path} cannot be read: {error.strerror}.")


@workspace.until_changed
def _inspect_once(path: Path) -> Record | LegoError | None:
    try:
        record = FILES[path.name].read(path)
    except LegoError as error:
        return error.with_traceback(None)
    return record if path.name == SETTINGS else None


def saved_searches(dataset: Dataset) -> dict[str, MiningSettings]:
    """The searches on this dataset that open, by id, newest first."""
    return {
        folder.name: saved.settings
        for folder in _folders(dataset)
        if isinstance(saved := _inspect(folder / SETTINGS), _Search) and not _inspect(folder / FINDINGS)
    }


def has_noise(dataset: Dataset, search: str) -> bool:
    return not _inspect(search_folder(dataset, search) / NOISE)


def is_damaged(path: Path) -> bool:
    """Whether one of a search's `FILES` is there, and may be replaced by a good copy."""
    return path.exists() and isinstance(_inspect(path), DamagedError)


def holds(folder: Path, findings: bytes) -> bool:
    return (folder / FINDINGS).is_file() and (folder / FINDINGS).read_bytes() == findings


def unreadable(dataset: Dataset) -> dict[Path, LegoError]:
    """The searches' folders and the noise tests' files that are skipped, each with the reason."""
    found = {}
    for folder in _folders(dataset):
        parts = {SETTINGS: folder, FINDINGS: folder} | {
            name: folder / name for name in TESTS if (folder / name).exists()
        }
        for name, skipped in parts.items():
            if isinstance(error := _inspect(folder / name), LegoError):
                found[skipped] = error
                break
    return found


def to_files(result: MiningResult) -> dict[str, bytes]:
    """The contents of a search's `FILES`."""
    records: dict[str, Record] = {
        FINDINGS: _Findings.model_construct(
            evaluated=int(result.evaluated),
            descriptions=list(map(as_stored, result.descriptions)),
            quality=result.quality.tolist(),
            rows=result.rows.tolist(),
            edits=None if result.edits is None else result.edits.tolist(),
        ),
        SETTINGS: _Search(settings=result.settings),
    }
    if result.shuffled_bests is not None:
        records[SHUFFLES] = _Shuffles(shuffled_bests=result.shuffled_bests.tolist())
    if test := result.noise:
        records[NOISE] = _Noise(
            draws=test.draws,
            seed=test.seed,
            observed=(test.adjusted.observed.tolist(), test.crude.observed.tolist()),
            bests=(test.adjusted.bests.tolist(), test.crude.bests.tolist()),
            detectable=test.detectable,
        )
    return {name: records[name].to_bytes() for name in FILES if name in records}


def from_files(dataset: Dataset, files: dict[str, bytes], source: object) -> MiningResult:
    """A search from the contents of its `FILES`. `source` names them in messages."""
    settings = _Search.from_bytes(files.get(SETTINGS, b""), source).settings
    findings = _Findings.from_bytes(files.get(FINDINGS, b""), source)
    result = MiningResult(
        Study.of(dataset, None, settings),
        findings.evaluated,
        lambda: list(map(Description.from_record, findings.descriptions)),
        np.array(findings.quality),
        np.array(findings.rows, int),
        None if findings.edits is None else np.array(findings.edits, int),
    )
    if SHUFFLES in files:
        shuffles = _Shuffles.from_bytes(files[SHUFFLES], source)
        result = replace(result, shuffled_bests=np.array(shuffles.shuffled_bests))
    if NOISE in files:
        test = _Noise.from_bytes(files[NOISE], source)
        if set(map(len, test.observed)) != {len(result)}:
            raise DamagedError(f"{source} is damaged: its noise test belongs to another search.")
        adjusted, crude = map(Draws, map(np.array, test.observed), map(np.array, test.bests), strict=True)
        result = replace(result, noise=NoiseTest(test.draws, test.seed, adjusted, crude, test.detectable))
    return result


def save(dataset: Dataset, result: MiningResult) -> str:
    """Keep a result, with its noise test if it has one, and return its id."""
    search = search_id(dataset, result.settings)
    for name in FILES:
        if isinstance(error := _inspect(search_folder(dataset, search) / name), NewerFormatError):
            raise error
    for name, content in to_files(result).items():
        workspace.write_atomically(search_folder(dataset, search) / name, content)
    return search


def sound_files(dataset: Dataset, search: str) -> dict[str, bytes]:
    """A saved search's `FILES` as they are, without a noise test that does not open."""
    folder = search_folder(dataset, search)
    for name in (SETTINGS, FINDINGS):
        if isinstance(error := _inspect(folder / name), LegoError):
            raise error
    names = [name for name in FILES if not isinstance(_inspect(folder / name), LegoError)]
    return {name: (folder / name).read_bytes() for name in names}


def load(dataset: Dataset, search: str) -> MiningResult:
    return from_files(dataset, sound_files(dataset, search), search_folder(dataset, search))
