"""Zip archives: read within a limit on what they unpack to, and written the same way every time."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from lego_core.errors import DamagedError, LegoError

# What zipfile and the decompressors raise on a file that is cut short, altered or locked by a password.
UNPACKING_ERRORS = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)
NESTED = (".zip", ".npz")  # the endings of parts that are archives themselves


def check_limit(what: str, size: int, limit: int, advice: str = "") -> None:
    """`what` begins the sentence, as in "data.zip unpacks to"."""
    if size > limit:
        raise LegoError(f"{what} more than the limit of {limit / 1e6:,.0f} MB. {advice}".strip())


class Archive:
    """A zip archive whose parts unpack to at most `limit` bytes in all, or else a `LegoError`.

    Messages call it `source`, and `advice` follows the one about the limit. zipfile holds only stored and
    deflated parts to their stated size as it unpacks, so others count as damage unless `any_compression`.
    """

    def __init__(
        self,
        file: bytes | IO[bytes],
        source: str,
        limit: int,
        advice: str = "",
        any_compression: bool = False,
    ) -> None:
        self.source = source
        with self._reporting_damage():
            self._zip = zipfile.ZipFile(io.BytesIO(file) if isinstance(file, bytes) else file)
            parts = [part for part in self._zip.infolist() if not part.filename.endswith("/")]
            methods = {part.compress_type for part in parts} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
            if methods and not any_compression:
                raise zipfile.BadZipFile("compression method")
        self.sizes = {part.filename: part.file_size for part in parts}  # unpacked, by name
        check_limit(f"{source} unpacks to", sum(self.sizes.values()), limit, advice)

    def read(self, name: str) -> bytes:
        """A part that is absent or fails its CRC is a `DamagedError`."""
        with self._reporting_damage(), self._zip.open(name) as stream:
            return stream.read(self.sizes[name] + 1)  # past the end, so that the CRC is checked

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except (*UNPACKING_ERRORS, KeyError, OverflowError) as error:
            raise DamagedError(
                f"{self.source} cannot be unpacked: it is damaged, cut short or locked by a password. "
                "Save or download it again."
            ) from error


def write_zip(parts: Iterable[tuple[str, bytes]], level: int | None = None) -> bytes:
    """An archive of (name, content) pairs. It holds no date, so equal parts give equal bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts:
            method = zipfile.ZIP_STORED if name.endswith(NESTED) else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method, level)
    return packed.getvalue()
