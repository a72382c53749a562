"""Where the user's work is kept, and how it is written so that a crash never leaves half a file."""

import os
import shutil
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import platformdirs

_PARTIAL = f".{'[0-9a-f]' * 32}.partial"
_STALE_AFTER_SECONDS = 600
_RETRY_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1)


def home() -> Path:
    return Path(os.environ.get("LEGO_HOME") or platformdirs.user_data_dir("multilabel-lego", False))


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the whole new one, whatever happens to the process or the disk.

    A file that is replaced keeps its permissions, and a symbolic link keeps pointing to it.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    _clear_once(path.parent)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            with suppress(OSError):  # no old file, or a disk without permissions
                shutil.copymode(path, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        move(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def move(source: Path, target: Path) -> None:
    """Rename over `target`. Windows refuses while a reader or a virus scanner holds either, so retry."""
    for pause in _RETRY_PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def set_aside(path: Path, mark: str = "damaged") -> Path:
    """Move a file or folder to a name that nothing reads, since its owner may still want what is in it."""
    kept = path.with_name(f"{path.name}.{mark}-{uuid.uuid4().hex[:6]}")
    move(path, kept)
    return kept


def clear_partial_files(folder: Path, recursive: bool = False) -> None:
    """Delete what killed processes left half-written. A recent file may be a write that is under way."""
    for partial in folder.rglob(_PARTIAL) if recursive else folder.glob(_PARTIAL):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > _STALE_AFTER_SECONDS:
                partial.unlink()


_clear_once = cache(clear_partial_files)  # or filling a folder would take quadratic time


def stamp(path: Path) -> tuple[int, int, int]:
    """Changes when the file does."""
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


def until_changed[Read](read: Callable[[Path], Read], most: int = 4096) -> Callable[[Path], Read]:
    """`read`, remembering its answer for each of `most` files until that file changes."""
    remembered = lru_cache(most)(lambda path, _stamp: read(path))
    return lambda path: remembered(path, stamp(path))
