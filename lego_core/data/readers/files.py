"""Files in memory, whether uploaded or on disk, and what compressed ones hold."""

import bz2
import gzip
import io
import lzma
import math
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

import charset_normalizer
import numpy as np

from lego_core.data import limits
from lego_core.errors import LegoError

DAMAGED = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_CHUNK = 1 << 24


@dataclass(frozen=True)
class File:
    name: str
    content: bytes

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @cached_property
    def _decoded(self) -> charset_normalizer.CharsetMatch | None:
        # Every encoding that fits, taken in our order: the library's own ranking may garble valid UTF-8.
        fitting = charset_normalizer.from_bytes(
            self.content,
            steps=1,
            chunk_size=64,
            threshold=math.inf,
            cp_isolation=_ENCODINGS,
            preemptive_behaviour=False,
        )
        return min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)

    @property
    def is_windows_1252(self) -> bool:
        return bool(self._decoded and self._decoded.encoding == "cp1252" and not self.content.isascii())

    @property
    def as_utf_8(self) -> bytes:
        """Without a copy if it already is."""
        return self.content if self._decoded and self._decoded.encoding == "utf_8" else self.text.encode()

    @cached_property
    def line_count(self) -> int:
        ends = np.frombuffer(self.as_utf_8 if b"\r" not in self.content else self.text.encode(), np.uint8)
        pieces = np.array_split(ends, 1 + len(ends) // 2**19)  # each fits the processor's cache
        ended = sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)
        return ended + (not self.text.endswith("\n"))

    @cached_property
    def text(self) -> str:
        """The content with every line ending in \\n."""
        text = "\0" if self._decoded is None else str(self._decoded)
        if "\0" in text:
            raise LegoError(
                f"{self.name} holds NUL or other bytes that are not text in UTF-8, Windows-1252 or UTF-16 "
                "with a byte order mark. Save it as CSV UTF-8."
            )
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_file(path: str | Path) -> File:
    path = Path(path).expanduser()
    try:
        if path.is_dir():
            raise LegoError(f"{path} is a folder. Give the path of a file in it.")
        if not path.is_file():
            raise LegoError(f"There is no file {path}. Check the path.")
        limits.check_bytes(path.name, path.stat().st_size)
        return File(path.name, path.read_bytes())
    except OSError as error:
        raise LegoError(f"{path} cannot be read: {error.strerror}.") from error


def unpack(file: File, limit: int | None = None) -> list[File]:
    """The files in a gz, bz2 or zip archive. Any other file, a workbook too, stands for itself."""
    limit = limit or limits.MAX_UNPACKED_BYTES
    try:
        if file.content.startswith(b"\x1f\x8b"):
            return [_inflate(file, gzip.GzipFile(fileobj=io.BytesIO(file.content)), limit)]
        if file.content.startswith(b"BZh") and file.content[4:10] == b"1AY&SY":
            return [_inflate(file, bz2.BZ2File(io.BytesIO(file.content)), limit)]
        if file.content.startswith(b"PK\x03\x04"):
            return _unzip(file, limit)
    except LegoError:
        raise
    except DAMAGED as error:
        raise LegoError(
            f"{file.name} cannot be unpacked: it is damaged, cut short or locked by a password. "
            "Save or download it again."
        ) from error
    return [file]


def _inflate(file: File, stream: io.BufferedIOBase, limit: int) -> File:
    size = 0
    while chunk := stream.read(_CHUNK):  # counted first, so that a refused file takes no memory
        size += len(chunk)
        limits.check_bytes(file.name, size, limit)
    stream.seek(0)
    return File(file.stem if file.suffix in (".gz", ".bz2") else file.name, stream.read())


def _unzip(file: File, limit: int) -> list[File]:
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        limits.check_bytes(file.name, sum(entry.file_size for entry in archive.infolist()), limit)
        if _WORKBOOK_PARTS.intersection(archive.namelist()):
            return [file]
        return [
            File(name, archive.open(entry).read(entry.file_size))
            for entry in archive.infolist()
            if not entry.is_dir() and not (name := PurePosixPath(entry.filename).name).startswith(".")
        ]
