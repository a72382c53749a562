"""The runs that the app lists: those in the workspace, the package's examples, and scores from elsewhere."""

import hashlib
import shutil
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.evaluation.scores import Scores
from lego_core.experiments import control, tables
from lego_core.experiments.folder import TITLE
from lego_core.experiments.manifest import MANIFEST
from lego_core.experiments.spec import ExperimentSpec
from lego_core.experiments.store import Run
from lego_core.storage import workspace
from lego_core.storage.records import Record

EXAMPLES = Path(__file__).parent / "examples"


class _Link(Record):
    FORMAT = "run link"

    folder: str


def runs_folder() -> Path:
    return workspace.home() / "runs"


def _folders() -> dict[str, Path]:
    own = {path.parent.name: path.parent for path in runs_folder().glob(f"[!.]*/{MANIFEST}")}
    for link in runs_folder().glob("*.link"):
        with suppress(LegoError, OSError):
            own[link.stem] = Path(_Link.read(link).folder)
    return own | {f"example-{path.parent.name}": path.parent for path in EXAMPLES.glob(f"*/{MANIFEST}")}


def list_runs(warn: Callable[[str], object] = lambda _: None) -> dict[str, Run]:
    """By reference: the workspace's runs, then the examples, each newest first.

    One that does not open must not hide the rest. `warn` is given a sentence on it.
    """
    runs = {}
    for reference, folder in _folders().items():
        try:
            runs[reference] = Run(folder)
        except (LegoError, OSError) as error:
            if (folder / MANIFEST).exists():  # or else it is a linked run that its owner has removed
                warn(f"A run is left out: {error}")

    def place(reference: str) -> tuple[bool, float]:
        run = runs[reference]
        return run.is_example, -run.created.timestamp()

    return {reference: runs[reference] for reference in sorted(runs, key=place)}


def what_differs(runs: Mapping[str, Run]) -> dict[str, str]:
    """By reference: the fewest settings that tell a run from the others of its name, such as "seed 1"."""
    namesakes: dict[str, dict[str, dict[str, str]]] = {}
    for reference, run in runs.items():
        namesakes.setdefault(run.title, {})[reference] = run.spec.in_words() | _data_in_words(run)
    phrases = {}
    for group in namesakes.values():
        for reference, mine in group.items():
            telling: set[str] = set()
            unlike = ([name for name in mine if mine[name] != other.get(name)] for other in group.values())
            for names in sorted(unlike, key=len):  # near twins first, which differ in one or two
                if not telling.intersection(names):
                    telling.update(names if len(names) <= 2 and "data" not in names else names[:1])
            phrases[reference] = ", ".join(f"{name} {mine[name]}" for name in mine if name in telling)
    return phrases


def _data_in_words(run: Run) -> dict[str, str]:
    infos = run.manifest.datasets
    return {
        "datasets": ",".join(run.dataset_names),
        "rows": ",".join(str(info.rows) for info in infos),
        "data": ",".join(f"#{info.fingerprint[:6]}" for info in run.datasets.values()),
    }


def open_run(reference: str) -> Run:
    """Open a run that the app lists.

    Parameters
    ----------
    reference : str
        What follows ``run=`` in the app's address. It is looked up, never joined into a path.

    Returns
    -------
    Run

    Examples
    --------
    >>> open_run("example-thesis").dataset_names
    ['Emotions', 'Scene', 'Yeast']
    """
    folder = _folders().get(reference)
    if folder is None:
        raise LegoError(f"There is no run {reference!r} in this workspace. It may have been deleted.")
    return Run(folder)


def new_run(spec: ExperimentSpec, datasets: Sequence[Dataset], title: str = "") -> str:
    """Create a run in the workspace, and return its reference."""
    reference = f"{datetime.now():%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:4]}"
    try:
        Run.create(runs_folder() / reference, spec, datasets, title.strip())
    except OSError:
        shutil.rmtree(runs_folder() / reference, ignore_errors=True)
        raise
    return reference


def link_run(folder: str | Path) -> str:
    """List a run that lives elsewhere, such as one made by `lego run`, and return its reference."""
    target = Run(Path(folder).expanduser().resolve()).folder
    for reference, listed in _folders().items():
        if listed.resolve() == target:
            return reference
    reference = f"linked-{uuid.uuid4().hex[:8]}"
    _Link(folder=str(target)).write(runs_folder() / f"{reference}.link")
    return reference


def is_linked(reference: str) -> bool:
    return any(link.stem == reference for link in runs_folder().glob("*.link"))


def delete_run(reference: str) -> None:
    """A linked run only leaves the list: its folder is not the workspace's to delete."""
    run = open_run(reference)
    if is_linked(reference):
        (runs_folder() / f"{reference}.link").unlink()
    elif run.folder.parent != runs_folder():
        raise LegoError("The examples come with the package, and cannot be deleted.")
    elif control.is_running(run.folder):
        raise LegoError("This run is under way. Cancel it first.")
    else:
        # Hidden first, so that an interruption leaves no half of a run in the list.
        shutil.rmtree(run.folder.rename(run.folder.with_name(f".{uuid.uuid4().hex}")))


def find_same(spec: ExperimentSpec, datasets: Sequence[Dataset], title: str = "") -> str | None:
    """The run that a new one would only duplicate. Another name, or other libraries, make it a new one."""
    fingerprints = {dataset.fingerprint for dataset in datasets}
    for reference, run in list_runs().items():
        is_alike = run.spec == spec and not run.is_example and " ".join(title.split()) in ("", run.title)
        is_alike = is_alike and not run.changed_libraries()
        if is_alike and {info.fingerprint for info in run.datasets.values()} == fingerprints:
            return reference
    return None


def _score_files() -> dict[str, Path]:
    paths = sorted((workspace.home() / "scores").glob("*.json"), key=lambda path: -path.stat().st_mtime)
    return {path.stem: path for path in paths}


_read_scores = workspace.until_changed(Scores.read, most=64)


def list_scores() -> dict[str, Scores]:
    """The tables of scores that were opened in the app, by reference, newest first."""
    found = {}
    for reference, path in _score_files().items():
        with suppress(LegoError, OSError):
            found[reference] = _read_scores(path)
    return found


def keep_scores(scores: Scores) -> str:
    """Their reference follows from their content, so a changed file never stands in for an earlier one."""
    content = scores.to_bytes()
    reference = f"scores-{hashlib.sha256(content).hexdigest()[:12]}"
    workspace.write_atomically(workspace.home() / "scores" / f"{reference}.json", content)
    return reference


def remove_scores(reference: str) -> None:
    if path := _score_files().get(reference):
        path.unlink()


def write_example(run: Run, folder: Path, title: str) -> Run:
    """A finished run's spec and fold-level measures, without its data and predictions."""
    run.require_complete_folder()
    status = run.status()
    if status.done < status.total:
        raise LegoError(f"Only {status.done:,} of the run's {status.total:,} fits have finished.")
    folder.mkdir(parents=True, exist_ok=True)
    if (folder / MANIFEST).exists() and not Run(folder).is_example:
        raise LegoError(f"{folder} holds a run. Choose another folder for the example.")
    wide = run.measures().pivot(index=tables.KEYS, columns="measure", values="value")
    compression = {"method": "gzip", "mtime": 0}
    wide.to_csv(folder / tables.EXAMPLE_MEASURES, lineterminator="\n", compression=compression)
    workspace.write_atomically(folder / TITLE, f"{title}\n".encode())
    fields = {"example": True, "datasets": list(run.datasets.values())}
    run.manifest.model_copy(update=fields).write(folder / MANIFEST)
    return Run(folder)
