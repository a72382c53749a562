"""Where the user's work is kept, and how it is written so that a crash never leaves half a file."""

import json
import os
import uuid
from pathlib import Path
from typing import Any

import platformdirs

from lego_core.errors import LegoError


def home() -> Path:
    return Path(os.environ.get("LEGO_HOME") or platformdirs.user_data_dir("multilabel-lego", False))


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the whole new one, whatever happens to the process or the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def encode_record(kind: str, version: int, fields: dict[str, Any], indent: int | None = 1) -> bytes:
    """JSON that names its own format and version."""
    return json.dumps({"format": kind, "version": version, **fields}, indent=indent).encode()


def decode_record(content: bytes, kind: str, version: int, source: object) -> dict[str, Any]:
    """The fields of a record, if it is of this `kind` and no newer than `version`."""
    try:
        record = json.loads(content)
        found_kind, found_version = record.pop("format"), int(record.pop("version"))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        found_kind, found_version = None, 0
    if found_kind != kind:
        raise LegoError(f"{source} is damaged, or is not a Multi-label LeGo {kind} file.")
    if found_version > version:
        raise LegoError(f"{source} was saved by a newer Multi-label LeGo. Upgrade to open it.")
    return record


def write_record(path: Path, kind: str, version: int, fields: dict[str, Any], indent: int | None = 1) -> None:
    write_atomically(path, encode_record(kind, version, fields, indent))


def read_record(path: Path, kind: str, version: int) -> dict[str, Any]:
    return decode_record(path.read_bytes(), kind, version, path)
