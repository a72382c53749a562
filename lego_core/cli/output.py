"""Where a command's result goes: a file that --out names, without destroying another, or standard output."""

import hashlib
import os
import shutil
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lego_core.errors import LegoError
from lego_core.storage import workspace

if TYPE_CHECKING:
    import pandas as pd

Force = Annotated[bool, typer.Option("--force", help="Replace a file that this command did not write.")]


@dataclass(frozen=True)
class OutputFile:
    """The file of --out. Make this before the work, so that a refusal comes at once.

    Without `force`, it replaces only a file whose very bytes the same `command` wrote, which the workspace
    remembers by their hash. It never replaces one of the command's `inputs`.
    """

    path: Path
    command: str
    force: bool = False
    inputs: Sequence[object] = ()

    def __post_init__(self) -> None:
        self._check()

    def _check(self) -> None:
        path = self.path
        if path.is_dir():
            raise LegoError(f"{path} is a folder. Give --out the name of a file.")
        if path.exists() and not path.is_file():  # a device or a pipe
            return
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise LegoError(
                f"{path} cannot be written, because {folder} is not a folder that you may change."
            )
        if not path.exists():
            return
        sources = [Path(str(source)).expanduser() for source in self.inputs if source]
        if any(source.exists() and path.samefile(source) for source in sources):
            raise LegoError(f"{path} is read by this command, and would be lost. Give --out another name.")
        if self.force or not path.stat().st_size:
            return
        with path.open("rb") as file:
            if not self._receipt(hashlib.file_digest(file, "sha256").hexdigest()).exists():
                raise LegoError(
                    f"{path} exists, and is not a file as lego {self.command} left it. "
                    "Give --out another name, or add --force to replace it."
                )

    def _receipt(self, digest: str) -> Path:
        return workspace.home() / "written" / f"{self.command}-{digest[:32]}"

    def keep_copy(self) -> Path | None:
        """Copy the file that is about to be replaced, if there is one, to a name of its own."""
        if not self.path.is_file() or not self.path.stat().st_size:
            return None
        names = (self.path.with_stem(f"{self.path.stem}-earlier-{number}") for number in count(1))
        return Path(shutil.copy2(self.path, next(name for name in names if not name.exists())))

    def write(self, content: bytes) -> None:
        self._check()  # again, since the work may have taken hours
        if self.path.exists() and not self.path.is_file():
            self.path.write_bytes(content)
            return
        with suppress(OSError):  # a workspace that cannot be written only costs a --force next time
            receipt = self._receipt(hashlib.sha256(content).hexdigest())
            receipt.parent.mkdir(parents=True, exist_ok=True)
            receipt.touch()
        workspace.write_atomically(self.path, content)


def write_csv(table: pd.DataFrame, out: OutputFile | None = None) -> None:
    """To `out`, or else to standard output. A file gets the byte order mark that Excel needs; a pipe none."""
    from lego_core.text import exports

    if out:
        out.write(exports.to_csv(table))
    else:
        sys.stdout.buffer.write(exports.to_csv(table, "utf-8-sig" if _prints_to_new_file() else "utf-8"))


def _prints_to_new_file() -> bool:
    try:
        status = os.fstat(sys.stdout.fileno())
    except OSError:
        return False
    return stat.S_ISREG(status.st_mode) and not status.st_size
