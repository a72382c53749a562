"""Stars and notes. They belong to a description on a dataset, whichever search found it."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from lego_core.data.dataset import Dataset
from lego_core.mining.description import Description
from lego_core.mining.store import dataset_folder
from lego_core.storage import workspace

VERSION = 1


@dataclass(frozen=True)
class Note:
    starred: bool = False
    text: str = ""


def load_notes(dataset: Dataset) -> dict[Description, Note]:
    paths = sorted(dataset_folder(dataset).glob("notes/*.json"))
    records = (workspace.read_record(path, "note", VERSION) for path in paths)
    notes = {Description.from_record(record.pop("description")): Note(**record) for record in records}
    return {description: note for description, note in notes.items() if note != Note()}


def locked(dataset: Dataset) -> FileLock:
    """Hold this from reading the notes until a change to them is written."""
    folder = dataset_folder(dataset) / "notes"
    folder.mkdir(parents=True, exist_ok=True)
    return FileLock(folder / "lock")


def note_file(dataset: Dataset, description: Description, note: Note) -> tuple[Path, bytes]:
    """Where a note is kept, and as what."""
    name = hashlib.sha256(json.dumps(description.to_record()).encode()).hexdigest()[:16]
    fields = {"description": description.to_record(), **asdict(note)}
    return dataset_folder(dataset) / "notes" / f"{name}.json", workspace.encode_record(
        "note", VERSION, fields
    )


def update_note(dataset: Dataset, description: Description, **changes: Any) -> None:
    """Change only the named fields of one description's note, so that two tabs never undo each other."""
    with locked(dataset):
        note = replace(load_notes(dataset).get(description, Note()), **changes)
        workspace.write_atomically(*note_file(dataset, description, note))
