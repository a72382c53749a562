"""Every dataset that opens by name: teaching sets, benchmarks, and those imported into the workspace."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

from lego_core.data.catalogue import storage
from lego_core.data.catalogue.benchmarks import BENCHMARKS, load_benchmark
from lego_core.data.catalogue.teaching import TEACHING_SETS
from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.storage import workspace
from lego_core.text.phrases import quoted

_FORMAT, _VERSION = "dataset entry", 1
_REFERENCE = re.compile(r"imported-[0-9a-f]{12}")


def _folder() -> Path:
    return workspace.home() / "datasets"


def _path(reference: str, suffix: str) -> Path:
    if not _REFERENCE.fullmatch(reference) or not (_folder() / f"{reference}.zip").is_file():
        raise LegoError(f"There is no dataset {quoted(reference)}. It may have been removed: choose another.")
    return _folder() / f"{reference}{suffix}"


def _title(reference: str) -> str:
    try:
        return str(workspace.read_record(_path(reference, ".json"), _FORMAT, _VERSION)["title"])
    except (LegoError, OSError, KeyError):
        return reference  # a lost title must not hide the data


def imported() -> dict[str, str]:
    references = (path.stem for path in _folder().glob("*.zip") if _REFERENCE.fullmatch(path.stem))
    return dict(sorted(((name, _title(name)) for name in references), key=lambda entry: entry[1].casefold()))


def available() -> dict[str, str]:
    """Titles by reference."""
    teaching = {name: name.replace("-", " ").replace("_", " ").capitalize() for name in TEACHING_SETS}
    return teaching | {name: benchmark.title for name, benchmark in BENCHMARKS.items()} | imported()


def find(name: str) -> str | None:
    """The reference of the dataset with this reference or title, in any letter case."""
    wanted = name.casefold()
    return next((key for key, title in available().items() if wanted in (key, title.casefold())), None)


def open_dataset(reference: str) -> Dataset:
    """Never opens a path, so the reference may come from a URL."""
    if reference in TEACHING_SETS:
        return TEACHING_SETS[reference]()
    if reference in BENCHMARKS:
        return load_benchmark(reference)
    content, title = _path(reference, ".zip").read_bytes(), _title(reference)
    return replace(storage.from_bytes(content, f"The dataset {quoted(title)}"), name=title)


def store(dataset: Dataset) -> str:
    """Keep a dataset in the workspace. Its reference follows from its content, so nothing is overwritten."""
    content = storage.to_bytes(dataset)
    reference = f"imported-{hashlib.sha256(content).hexdigest()[:12]}"
    is_new = reference not in imported()
    title = name = " ".join(dataset.name.split()) or "Dataset"
    copies = 1
    while find(title):
        copies += 1
        title = f"{name} ({copies})"
    workspace.write_atomically(_folder() / f"{reference}.zip", content)
    if is_new:
        rename(reference, title)
    return reference


def rename(reference: str, title: str) -> None:
    title = " ".join(title.split())
    if not title:
        raise LegoError("A dataset needs a name. Type one.")
    if find(title) not in (None, reference):
        raise LegoError(f"Another dataset is already named {quoted(title)}. Choose a different name.")
    workspace.write_record(_path(reference, ".json"), _FORMAT, _VERSION, {"title": title})


def remove(reference: str) -> None:
    for path in (_path(reference, ".zip"), _path(reference, ".json")):
        path.unlink(missing_ok=True)
