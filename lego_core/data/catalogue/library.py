"""Every dataset that opens by name: built-in ones, benchmarks, and those imported into the workspace."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from lego_core.data import identity
from lego_core.data.catalogue import storage
from lego_core.data.catalogue.benchmarks import BENCHMARKS, load_benchmark, needs_download
from lego_core.data.catalogue.nhanes import nhanes
from lego_core.data.catalogue.teaching import TEACHING_SETS
from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.storage import workspace
from lego_core.storage.records import Record
from lego_core.text.names import numbered
from lego_core.text.phrases import quoted

BUILT_IN = TEACHING_SETS | {"nhanes": nhanes}
# A reference ends in the dataset's fingerprint. Those of release 0.1 are shorter, and stay as they are.
_REFERENCE = re.compile(rf"imported-(?:([0-9a-f]{{{identity.DIGITS}}})|[0-9a-f]{{12}})")


class _Entry(Record):
    FORMAT = "dataset entry"

    title: str


def _folder() -> Path:
    return workspace.home() / "datasets"


def _path(reference: str, suffix: str) -> Path:
    if not _REFERENCE.fullmatch(reference) or not (_folder() / f"{reference}.zip").is_file():
        raise LegoError(f"There is no dataset {quoted(reference)}. It may have been removed: choose another.")
    return _folder() / f"{reference}{suffix}"


def _title(reference: str) -> str:
    try:
        return _Entry.read(_path(reference, ".json")).title
    except LegoError, OSError:
        return reference  # a lost title must not hide the data


def imported() -> dict[str, str]:
    references = (path.stem for path in _folder().glob("*.zip") if _REFERENCE.fullmatch(path.stem))
    return dict(sorted(((name, _title(name)) for name in references), key=lambda entry: entry[1].casefold()))


def available() -> dict[str, str]:
    """Titles by reference."""
    built_in = {name: name.capitalize() for name in TEACHING_SETS} | {"nhanes": "NHANES"}
    return built_in | {name: benchmark.title for name, benchmark in BENCHMARKS.items()} | imported()


def find(name: str) -> str | None:
    """The reference of the dataset with this reference or title, in any letter case. For what users type."""
    wanted = name.casefold()
    return next((key for key, title in available().items() if wanted in (key, title.casefold())), None)


def fingerprint_of(reference: str) -> str | None:
    """Without reading the dataset, where that can be avoided. None if it is unknown."""
    if reference in BENCHMARKS:
        return BENCHMARKS[reference].fingerprint
    with suppress(LegoError, OSError):
        if match := _REFERENCE.fullmatch(reference):
            return match[1] or storage.stored_fingerprint(_path(reference, ".zip"))
        return _built_in_fingerprint(reference)
    return None


@cache
def _built_in_fingerprint(reference: str) -> str:
    return open_dataset(reference).fingerprint


def reference_of(fingerprint: str, imported_only: bool = False) -> str | None:
    """The listed dataset that holds this very data, whatever it is called. For what stored work names.

    The user's own copy comes first. A benchmark counts even if it has yet to be downloaded.
    """
    references = imported() if imported_only else imported() | BENCHMARKS | available()
    return next((reference for reference in references if fingerprint_of(reference) == fingerprint), None)


def open_by_fingerprint(fingerprint: str) -> Dataset | None:
    """The listed dataset that holds this very data, if it opens without a download."""
    reference = reference_of(fingerprint)
    if reference is not None and not needs_download(reference):
        with suppress(LegoError):
            if (dataset := open_dataset(reference)).fingerprint == fingerprint:
                return dataset
    return None


def open_dataset(reference: str) -> Dataset:
    """Never opens a path, so the reference may come from a URL."""
    if reference in BUILT_IN:
        return BUILT_IN[reference]()
    if reference in BENCHMARKS:
        return load_benchmark(reference)
    content, title = _path(reference, ".zip").read_bytes(), _title(reference)
    return replace(storage.from_bytes(content, f"The dataset {quoted(title)}"), name=title)


def free_title(name: str, reference: str | None = None) -> str:
    """`name`, with a number if a dataset other than `reference` has it."""
    return numbered(" ".join(name.split()) or "Dataset", lambda title: find(title) not in (None, reference))


def new_reference(dataset: Dataset) -> str:
    """Where `store` will keep it: in place of the same data, even if that is damaged."""
    return reference_of(dataset.fingerprint, imported_only=True) or f"imported-{dataset.fingerprint}"


def files(dataset: Dataset, reference: str, title: str) -> dict[Path, bytes]:
    """What to write where, in this order, for the dataset to be listed."""
    return {
        _folder() / f"{reference}.json": _Entry(title=title).to_bytes(),
        _folder() / f"{reference}.zip": storage.to_bytes(dataset),
    }


def store(dataset: Dataset) -> str:
    """Keep a dataset in the workspace under its name, and return its reference.

    Data that is already there keeps its reference, searches and notes, and takes the new name.
    """
    reference = new_reference(dataset)
    for path, content in files(dataset, reference, free_title(dataset.name, reference)).items():
        workspace.write_atomically(path, content)
    return reference


def rename(reference: str, title: str) -> None:
    title = " ".join(title.split())
    if not title:
        raise LegoError("A dataset needs a name. Type one.")
    if find(title) not in (None, reference):
        raise LegoError(f"Another dataset is already named {quoted(title)}. Choose a different name.")
    _Entry(title=title).write(_path(reference, ".json"))


def remove(reference: str) -> None:
    """Its searches and notes stay in the workspace, and show again if the same data is imported."""
    for path in (_path(reference, ".zip"), _path(reference, ".json")):
        path.unlink(missing_ok=True)
