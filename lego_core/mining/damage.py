"""The searches, noise tests and notes of a dataset that do not open, and are therefore skipped."""

from pathlib import Path

from lego_core.data.dataset import Dataset
from lego_core.errors import DamagedError
from lego_core.mining import notes, store
from lego_core.storage import workspace


def skipped(dataset: Dataset) -> list[str]:
    """A sentence on each, which names its file."""
    parts = [
        ("A noise test" if path.name in store.TESTS else "A search", error)
        for path, error in store.unreadable(dataset).items()
    ]
    parts += [("A note", error) for error in notes.unreadable(dataset).values()]
    return [f"{what} is left out: {error}" for what, error in parts]


def damaged_paths(dataset: Dataset) -> list[Path]:
    """Without what a newer release wrote, which must stay where it is."""
    errors = store.unreadable(dataset) | notes.unreadable(dataset)
    return [path for path, error in errors.items() if isinstance(error, DamagedError)]


def set_aside(dataset: Dataset) -> None:
    """Rename what is damaged, so that it is no longer warned of."""
    for path in damaged_paths(dataset):
        workspace.set_aside(path)
