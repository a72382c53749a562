"""Who is running a folder, and how to start and stop that process from another one."""

import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

import lego_core
from lego_core.errors import LegoError

LOCK = "run.lock"
_LOG = "run.log"
_STARTING = ".starting"  # covers the time between a launch and the new process taking the lock
_CANCEL = ".cancel"
_FORECAST = ".seconds-left"
_REASON = ".why-stopped"
_LONGEST_START = 60


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Be the only process at work in `folder`. The system frees the lock however the process ends."""
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(timeout=1)  # outlasts another process's look at the lock
    except Timeout:
        raise LegoError(f"Another process is running {folder}. Wait for it, or cancel it.") from None
    try:
        yield
    finally:
        lock.release()


def _is_starting(folder: Path) -> bool:
    try:
        return time.time() - (folder / _STARTING).stat().st_mtime < _LONGEST_START
    except OSError:
        return False


def is_running(folder: Path) -> bool:
    if _is_starting(folder):
        return True
    if not (folder / LOCK).exists():
        return False
    try:
        with FileLock(folder / LOCK).acquire(timeout=0.02, poll_interval=0.005):
            return False
    except Timeout:
        return True
    except OSError:  # a folder that can only be read
        return False


@contextmanager
def working(folder: Path) -> Iterator[None]:
    """Hold the folder for a run, and leave word of any refusal that ends it."""
    with holding(folder):
        if not _is_starting(folder):  # a request to cancel that was made since the launch still counts
            (folder / _CANCEL).unlink(missing_ok=True)
            with suppress(OSError):  # on Windows, someone has it open
                (folder / _LOG).unlink()
        for name in (_FORECAST, _REASON, _STARTING):
            (folder / name).unlink(missing_ok=True)
        try:
            yield
        except (LegoError, OSError) as error:
            with suppress(OSError):
                (folder / _REASON).write_text(str(error), "utf-8", "replace")
            raise


def announce(folder: Path, seconds: float) -> None:
    """Tell whoever watches how long the run still needs."""
    with suppress(OSError):  # a full disk, or on Windows a reader
        (folder / f"{_FORECAST}.new").write_text(f"{seconds:.1f}")
        (folder / f"{_FORECAST}.new").replace(folder / _FORECAST)


def seconds_left(folder: Path) -> float | None:
    """What the process at work last announced."""
    with suppress(OSError, ValueError):
        return None if _is_starting(folder) else float((folder / _FORECAST).read_text())
    return None


def cancel(folder: Path) -> None:
    (folder / _CANCEL).touch()


def is_cancelled(folder: Path) -> bool:
    return (folder / _CANCEL).exists()


def launch(folder: Path, scheduler: str = "") -> None:
    """Run or resume `folder` in a process that outlives this one, unless it is running already."""
    if is_running(folder):
        return
    command = [sys.executable, "-m", "lego_core", "run", f"--out={folder.resolve()}"]
    if scheduler:
        command.append(f"--scheduler={scheduler}")
    detached: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        detached = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    (folder / _CANCEL).unlink(missing_ok=True)
    with (folder / _LOG).open("wb") as log:
        (folder / _STARTING).touch()
        # Started beside the package, so that the process runs this very code, installed or not.
        beside = Path(lego_core.__file__).parents[1]
        command.insert(1, "-Xutf8")
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=beside, **detached
        )

    def reap() -> None:
        process.wait()
        (folder / _STARTING).unlink(missing_ok=True)

    threading.Thread(target=reap, daemon=True).start()


def why_stopped(folder: Path) -> str:
    """The reason that a run is neither running nor finished, as far as it is known."""
    if shutil.disk_usage(folder).free < 2**20:
        return "The disk is full. Free some space, then resume."
    if is_cancelled(folder):
        return "It was cancelled."
    with suppress(OSError):
        return (folder / _REASON).read_text("utf-8", "replace")
    return "Its process ended before the last fit."
