"""Named arrays in a .npz file, written whole or not at all, and read without pickle."""

import io
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from lego_core.errors import LegoError
from lego_core.storage import workspace


def write_arrays(path: Path, arrays: dict[str, Any]) -> None:
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)
    workspace.write_atomically(path, content.getvalue())


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    try:
        with np.load(io.BytesIO(path.read_bytes()), allow_pickle=False) as arrays:
            return dict(arrays)
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error):
        raise LegoError(
            f"{path} is damaged. If it holds predictions, delete it and resume the run."
        ) from None
