"""Where a dataset came from, and finding the same data again on another computer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from lego_core.data import identity
from lego_core.data.catalogue import library
from lego_core.data.catalogue.benchmarks import BENCHMARKS, needs_download
from lego_core.data.dataset import Dataset
from lego_core.data.load import load
from lego_core.data.options import ReadOptions
from lego_core.data.readers.files import open_zip, read_file
from lego_core.errors import LegoError
from lego_core.experiments import catalogue
from lego_core.experiments.store import MANIFEST, Run


def _built_in_source(dataset: Dataset) -> tuple[str | None, Dataset | None]:
    """The built-in dataset that it was taken from, by its credit, since a copy may have another name."""
    story = (dataset.about, dataset.credit)
    for reference, benchmark in BENCHMARKS.items():
        if (benchmark.about, benchmark.credit) == story:
            return reference, None if needs_download(reference) else library.open_dataset(reference)
    for reference in library.BUILT_IN if dataset.about else ():
        if ((whole := library.open_dataset(reference)).about, whole.credit) == story:
            return reference, whole
    return None, None


def origin(dataset: Dataset) -> tuple[str | None, dict[str, Any]]:
    """The source and the options with which `load` gives this dataset. No source if there was no file."""
    if dataset.settings.get("format") == "DataFrame":
        return None, {}
    if "file" in dataset.settings:
        options = {
            f.name: dataset.settings[f.name] for f in fields(ReadOptions) if f.name in dataset.settings
        }
        others = {
            name: _file_name(options[name]) for name in ("labels_file", "test_file") if options.get(name)
        }
        return _file_name(dataset.settings["file"]), options | others
    reference, whole = _built_in_source(dataset)
    if whole is None:
        return reference, {}
    adjusted = [] if dataset.adjust_only is None else list(dataset.adjust_only)
    group = None if dataset.groups is None else dataset.groups.name
    narrowed = {
        "labels": list(dataset.Y) if dataset.Y.shape[1] < whole.Y.shape[1] else [],
        "ignore": [name for name in whole.X if name not in {*dataset.X, *adjusted, group}],
        "adjust_only": adjusted,
        "groups": group,
    }
    return reference, {option: names for option, names in narrowed.items() if names}


def _file_name(path: object) -> str:
    """The last part of a path with either slash. Folders are private, and mean nothing elsewhere."""
    return PureWindowsPath(str(path)).name


def load_checked(source: str | None, *, name: str, checksum: str, **options: Any) -> Dataset:
    """Load as `load` does, and insist on the data that a report was written from. Its script calls this.

    If the source is missing or has changed, a copy serves: in the workspace, or in a run's folder.

    Parameters
    ----------
    source : str or None
        A file or a dataset's name; None if only a copy can serve.
    name : str
        The name to give the dataset.
    checksum : str
        The `fingerprint` that it must have.
    **options
        The options of `load`.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> import lego_core as lego
    >>> lego.load_checked(None, name="Lunch", checksum=lego.load("cafe").fingerprint).name
    'Lunch'
    """
    problem, copies = "It did not come from a file.", _copies(checksum)
    if source is not None and needs_download(source) and (copy := next(copies, None)):
        return _as_reported(copy, name, checksum)
    if source is not None:
        try:
            dataset = load(_file_or_archive(source), **options)
            if identity.matches(dataset, checksum):
                return _as_reported(dataset, name, checksum)
            problem = f"{source} does not hold the data that the report was written from."
        except LegoError as error:
            problem = str(error)
    if copy := next(copies, None):
        return _as_reported(copy, name, checksum)
    raise LegoError(
        f"The data of {name} is not here. {problem} Start this script in the folder of the original file or "
        "of the run, or import the analysis first (lego import)."
    )


def _as_reported(dataset: Dataset, name: str, checksum: str) -> Dataset:
    """The dataset under the report's name and, for a report of release 0.1, without the roles it lacked."""
    roles: dict[str, Any] = {} if checksum == dataset.fingerprint else {"groups": None, "adjust_only": None}
    return replace(dataset, name=name, **roles)


def _file_or_archive(source: str) -> str:
    """The file itself or, as a dataset knows only the name inside an archive, the archive that holds it."""
    if Path(source).is_file():
        return source
    for path in sorted(Path().iterdir()):
        if path.name in (f"{source}.gz", f"{source}.bz2"):
            return path.name
        if path.suffix.lower() == ".zip":
            with suppress(OSError, LegoError):
                if source in map(_file_name, open_zip(read_file(path)).sizes):
                    return path.name
    return source


def _copies(checksum: str) -> Iterator[Dataset]:
    """The datasets on this computer that hold the very data, whatever they are called."""
    if len(checksum) == identity.DIGITS:
        references = [library.reference_of(checksum)]
    else:  # release 0.1's checksum is known only once a dataset is read
        references = list(library.imported() | library.available())
    here = [Run(".")] if Path(MANIFEST).is_file() else []
    runs = [run for run in [*here, *catalogue.list_runs().values()] if not run.is_example]
    openers = [partial(library.open_dataset, r) for r in references if r and not needs_download(r)]
    for opener in openers + [partial(run.dataset, name) for run in runs for name in run.datasets]:
        with suppress(LegoError, OSError):  # a damaged dataset is not the one
            if identity.matches(dataset := opener(), checksum):
                yield dataset
