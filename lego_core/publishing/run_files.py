"""The files of a run's folder that travel in an analysis file, and whether each is sound."""

import json
import re
from itertools import product
from pathlib import Path

from lego_core.data.catalogue import storage
from lego_core.errors import DamagedError, LegoError, NewerFormatError
from lego_core.experiments.arrays import read_arrays
from lego_core.experiments.store import Run

# The only names that ever become paths. A run's log, lock and cache stay behind, and so do stray files.
NAME = re.compile(
    r"run\.json|title\.txt|resumed-\d{8}-\d{6}\.json|dataset-\d{1,4}/(data\.zip|folds\.npz|"
    r"fold-\d{2,4}/(descriptions\.json|[OSL]_[a-z0-9_-]{1,80}\.(npz|failed\.json)))",
    re.ASCII,
)


def paths(run: Run) -> dict[str, Path]:
    """By their names within the folder."""
    named = {path.relative_to(run.folder).as_posix(): path for path in sorted(run.folder.rglob("*"))}
    return {name: path for name, path in named.items() if NAME.fullmatch(name)}


def damaged(run: Run) -> dict[str, Path]:
    """The files that are cut short or altered, and the data and folds if they are absent."""
    numbers = range(1, len(run.datasets) + 1)
    needed = [f"dataset-{number}/{name}" for number in numbers for name in ("data.zip", "folds.npz")]
    files = paths(run) | {name: run.folder / name for name in needed}
    return {name: path for name, path in files.items() if not _is_sound(path)}


def can_be_redone(name: str) -> bool:
    """Whether a run opens without this file, and makes it again when it is resumed."""
    return "/fold-" in name or "/" not in name


def _is_sound(path: Path) -> bool:
    try:
        if path.suffix == ".npz":
            read_arrays(path)
        elif path.suffix == ".zip":
            storage.stored_fingerprint(path)
        elif path.suffix == ".json":
            return isinstance(json.loads(path.read_bytes()), dict)
    except NewerFormatError:
        raise
    except ValueError, OSError:
        return False
    return True


def read_whole(folder: Path, source: str) -> Run:
    """Open an unpacked run and use every part, so that a fault shows now. `source` names it in messages."""
    try:
        run = Run(folder)
    except LegoError as error:  # such as a method that only a later release has
        reason = str(error).replace(str(folder), "run")
        raise LegoError(f"{source} holds a run that cannot be opened: {reason}") from error
    try:
        if not run.datasets or damaged(run):
            raise ValueError("a part is damaged or absent")
        for name in run.datasets:
            if len(run.folds(name)) != len(run.dataset(name).Y):
                raise ValueError("the folds do not fit the data")
        for name, fold in product(run.datasets, range(1, run.spec.fold_count + 1)):
            run.descriptions(name, fold)
        run.measures()
        run.failures()
    except NewerFormatError as error:
        raise NewerFormatError(
            f"{source} holds a run from a newer Multi-label LeGo. Upgrade to open it."
        ) from error
    except (ValueError, TypeError, LookupError, AttributeError, FileNotFoundError) as error:
        # Not their own messages, whose advice is for a run that the user has.
        raise DamagedError(f"{source} holds a damaged run. Export it again.") from error
    return run
