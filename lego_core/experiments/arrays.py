"""Named arrays in a .npz file, written whole or not at all, and read without pickle."""

import io
from pathlib import Path
from typing import Any

import numpy as np

from lego_core.errors import DamagedError
from lego_core.storage import workspace
from lego_core.storage.archives import UNPACKING_ERRORS


def write_arrays(path: Path, arrays: dict[str, Any]) -> None:
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)
    workspace.write_atomically(path, content.getvalue())


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    content = path.read_bytes()
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            return dict(arrays)
    except (*UNPACKING_ERRORS, TypeError):
        raise DamagedError(
            f"{path} is damaged. If it holds predictions, delete it and resume the run."
        ) from None
