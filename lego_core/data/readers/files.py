"""Files in memory, whether uploaded or on disk, and what compressed ones hold."""

import bz2
import gzip
import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

import numpy as np

from lego_core.data import limits
from lego_core.errors import LegoError
from lego_core.storage.archives import UNPACKING_ERRORS, Archive

_DOCUMENT_PARTS = {"word/document.xml", "xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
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
    def _decoded(self) -> tuple[str, str | None]:
        from bs4 import UnicodeDammit  # slow to import, and datasets by name need none

        decoded = UnicodeDammit(self.content or b"\n", user_encodings=["utf-8", "cp1252"])
        return (decoded.unicode_markup or "") if self.content else "", decoded.original_encoding

    @property
    def encoding(self) -> str:
        return (self._decoded[1] or "").replace("cp1252", "Windows-1252")

    @property
    def as_utf_8(self) -> bytes:
        """Without a copy if it already is."""
        return self.content if self.encoding == "utf-8" else self.text.encode()

    @cached_property
    def line_count(self) -> int:
        ends = np.frombuffer(self.as_utf_8 if b"\r" not in self.content else self.text.encode(), np.uint8)
        pieces = np.array_split(ends, 1 + len(ends) // 2**19)  # each fits the processor's cache
        ended = sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)
        return ended + (not self.text.endswith("\n"))

    @cached_property
    def text(self) -> str:
        """The content with every line ending in \\n."""
        text = self._decoded[0]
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


def open_zip(file: File) -> Archive:
    return Archive(file.content, file.name, limits.MAX_UNPACKED_BYTES, limits.ADVICE, any_compression=True)


def extract(file: File) -> list[File]:
    """The files in a gz, bz2 or zip archive. Any other file, a workbook too, stands for itself."""
    if file.content.startswith(b"\x1f\x8b"):
        return [_inflate(file, gzip.GzipFile(fileobj=io.BytesIO(file.content)))]
    if file.content.startswith(b"BZh") and file.content[4:10] == b"1AY&SY":
        return [_inflate(file, bz2.BZ2File(io.BytesIO(file.content)))]
    if file.content.startswith(b"PK\x03\x04") and not _DOCUMENT_PARTS & set(
        (archive := open_zip(file)).sizes
    ):
        names = {path: PurePosixPath(path).name for path in archive.sizes}
        return [File(name, archive.read(path)) for path, name in names.items() if not name.startswith(".")]
    return [file]


def _inflate(file: File, stream: io.BufferedIOBase) -> File:
    size = 0
    try:
        # Counted first, so that a refused file takes no memory.
        while size <= limits.MAX_UNPACKED_BYTES and (chunk := stream.read(_CHUNK)):
            size += len(chunk)
    except UNPACKING_ERRORS as error:
        raise LegoError(
            f"{file.name} cannot be unpacked: it is damaged or cut short. Save or download it again."
        ) from error
    limits.check_bytes(file.name, size, limits.MAX_UNPACKED_BYTES)
    stream.seek(0)
    return File(file.stem if file.suffix in (".gz", ".bz2") else file.name, stream.read())
