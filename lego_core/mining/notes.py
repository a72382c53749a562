"""Stars and notes. They belong to a description on a dataset, whichever search found it."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from filelock import FileLock

from lego_core import workspace
from lego_core.data.dataset import Dataset
from lego_core.mining.description import Description
from lego_core.mining.store import dataset_folder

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


def update_note(dataset: Dataset, description: Description, **changes: Any) -> None:
    """Change only the named fields of one description's note, so that two tabs never undo each other."""
    folder = dataset_folder(dataset) / "notes"
    folder.mkdir(parents=True, exist_ok=True)
    name = hashlib.sha256(json.dumps(description.to_record()).encode()).hexdigest()[:16]
    with FileLock(folder / "lock"):
        note = replace(load_notes(dataset).get(description, Note()), **changes)
        fields = {"description": description.to_record(), **asdict(note)}
        workspace.write_record(folder / f"{name}.json", "note", VERSION, fields)
