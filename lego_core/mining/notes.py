"""Stars and notes. They belong to a description on a dataset, whichever search found it."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

from filelock import FileLock

from lego_core.data.dataset import Dataset
from lego_core.errors import DamagedError, LegoError, NewerFormatError
from lego_core.mining.description import Description
from lego_core.mining.records import StoredDescription, as_stored
from lego_core.mining.store import dataset_folder
from lego_core.storage import workspace
from lego_core.storage.records import Record

_BETWEEN_TEXTS = " | "


@dataclass(frozen=True)
class Note:
    starred: bool = False
    text: str = ""

    def merged(self, other: Note) -> Note:
        """A star from either side stays, and this text is followed by whatever is new in the other."""
        parts = self.text.split(_BETWEEN_TEXTS)
        new = [part for part in other.text.split(_BETWEEN_TEXTS) if part and part not in parts]
        text = _BETWEEN_TEXTS.join(parts + new) if self.text else other.text
        return Note(self.starred or other.starred, text)


class _NoteRecord(Record):
    FORMAT = "note"

    description: StoredDescription
    starred: bool
    text: str


def _folder(dataset: Dataset) -> Path:
    return dataset_folder(dataset) / "notes"


def _read(dataset: Dataset) -> tuple[dict[frozenset, dict[Path, _NoteRecord]], dict[Path, LegoError]]:
    """The files by their conditions, in whatever order those were written; and the files that do not open."""
    files: dict[frozenset, dict[Path, _NoteRecord]] = {}
    errors: dict[Path, LegoError] = {}
    for path in sorted(_folder(dataset).glob("*.json")):
        try:
            record = _NoteRecord.read(path)
            files.setdefault(Description.from_record(record.description).key, {})[path] = record
        except LegoError as error:
            errors[path] = error
        except OSError as error:
            errors[path] = DamagedError(f"{path} cannot be read: {error.strerror}.")
    return files, errors


def _note_in(files: dict[Path, _NoteRecord]) -> Note:
    return reduce(Note.merged, (Note(record.starred, record.text) for record in files.values()), Note())


def load_notes(dataset: Dataset) -> dict[Description, Note]:
    """Every star and note that opens."""
    notes = {
        Description.from_record(next(iter(files.values())).description): _note_in(files)
        for files in _read(dataset)[0].values()
    }
    return {description: note for description, note in notes.items() if note != Note()}


def note_on(dataset: Dataset, description: Description) -> Note:
    """Whatever the order of the description's conditions. An empty note if there is none."""
    return _note_in(_read(dataset)[0].get(description.key, {}))


def unreadable(dataset: Dataset) -> dict[Path, LegoError]:
    """The files that are skipped, each with the reason."""
    return _read(dataset)[1]


def locked(dataset: Dataset) -> FileLock:
    """Hold this from reading the notes until a change to them is written."""
    _folder(dataset).mkdir(parents=True, exist_ok=True)
    return FileLock(_folder(dataset) / "lock")


def note_files(dataset: Dataset, notes: dict[Description, Note]) -> dict[Path, bytes]:
    """What to write where, for these to be the notes. A damaged file in the way is for the caller to keep."""
    files, errors = _read(dataset)
    contents = {}
    for description, note in notes.items():
        stored = {path: record.description for path, record in files.get(description.key, {}).items()}
        if not stored:
            name = hashlib.sha256(json.dumps(description.to_record()).encode()).hexdigest()[:16]
            stored = {_folder(dataset) / f"{name}.json": as_stored(description)}
        for path, conditions in stored.items():
            if isinstance(errors.get(path), NewerFormatError):
                raise errors[path]
            contents[path] = _NoteRecord(
                description=conditions, starred=note.starred, text=note.text
            ).to_bytes()
    return contents


def update_note(
    dataset: Dataset,
    description: Description,
    *,
    starred: bool | None = None,
    text: str | None = None,
    seen: str | None = None,
) -> Note:
    """Change the star, the text or both, and return the note as it was saved.

    `seen` is the text that the writer started from. If another tab has changed it since, both texts are
    kept, and the saved text then differs from `text`.
    """
    with locked(dataset):
        note = note_on(dataset, description)
        if starred is not None:
            note = replace(note, starred=starred)
        if text is not None and text != seen:
            note = replace(note, text=text) if seen in (None, note.text) else note.merged(Note(text=text))
        damaged = unreadable(dataset)
        for path, content in note_files(dataset, {description: note}).items():
            if path in damaged:
                workspace.set_aside(path)
            workspace.write_atomically(path, content)
    return note


def load_starred(dataset: Dataset) -> list[Description]:
    return [description for description, note in load_notes(dataset).items() if note.starred]
