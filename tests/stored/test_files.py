import io
import json
import os
import stat
import time
import zipfile
from pathlib import Path

import pytest

from lego_core.errors import DamagedError, LegoError, NewerFormatError
from lego_core.storage import archives
from lego_core.storage import workspace as files
from lego_core.storage.records import Record


class Tide(Record):
    FORMAT = "tide"
    MIGRATIONS = (lambda old: {"cm": old["m"] * 100}, lambda old: {"mm": old["cm"] * 10})

    mm: int


def tide(version, **fields):
    return json.dumps({"format": "tide", "version": version, **fields}).encode()


@pytest.mark.parametrize(
    "content", [tide(1, m=2), tide(2, cm=200), tide(3, mm=2000), Tide(mm=2000).to_bytes()]
)
def test_a_record_of_any_version_is_migrated_step_by_step(content):
    assert Tide.from_bytes(content, "The file").mm == 2000


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b"\xff", b"[" * 10**5, tide(0), tide("3", mm=1), tide(1, mm=1), tide(3, mm="high"), tide(3)],
    ids=range(9),
)
def test_a_damaged_record_is_named(content):
    with pytest.raises(DamagedError, match="The file is damaged"):
        Tide.from_bytes(content, "The file")


def test_a_newer_record_is_not_called_damaged():
    with pytest.raises(NewerFormatError):
        Tide.from_bytes(tide(4, fathoms=1), "The file")


def test_an_archive_is_held_to_its_limit_and_its_stated_sizes():
    content = archives.write_zip([("zeros", bytes(2_000_000))])
    assert archives.Archive(content, "a.zip", 2_000_000).read("zeros") == bytes(2_000_000)
    with pytest.raises(LegoError, match="unpacks to more than the limit of 1 MB"):
        archives.Archive(content, "a.zip", 1_000_000)
    understated = content.replace((2_000_000).to_bytes(4, "little"), (10).to_bytes(4, "little"))
    with pytest.raises(DamagedError):
        archives.Archive(understated, "a.zip", 1_000_000).read("zeros")
    with zipfile.ZipFile(unbounded := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("zeros", bytes(10))
    with pytest.raises(DamagedError):
        archives.Archive(unbounded, "a.zip", 1_000_000)


def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    (private := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link").symlink_to(private)
    files.write_atomically(link, b"new")
    assert (link.is_symlink(), private.read_bytes(), stat.S_IMODE(private.stat().st_mode)) == (
        True,
        b"new",
        0o600,
    )


def test_a_write_waits_for_a_reader_as_windows_needs(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError(13, "Access is denied")] * 3

    def held(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held)
    files.write_atomically(tmp_path / "file", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_only_our_own_stale_partial_files_are_cleared(tmp_path):
    stale, recent, foreign = (tmp_path / f".{name}.partial" for name in ("a" * 32, "b" * 32, "download"))
    for path, age in {stale: 3600, recent: 1, foreign: 3600}.items():
        path.touch()
        os.utime(path, (time.time() - age,) * 2)
    files.write_atomically(tmp_path / "file", b"")
    assert set(tmp_path.iterdir()) == {recent, foreign, tmp_path / "file"}
