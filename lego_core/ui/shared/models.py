"""The models kept in the workspace: those fitted from a result, and those uploaded."""

import hashlib
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from lego_core.storage import workspace
from lego_core.ui.shared.display import file_stem, offer_file

if TYPE_CHECKING:
    from lego_core.model_file import Model

SUFFIXES = (".model", ".skops")  # the second is that of version 1 files


def _folder() -> Path:
    return workspace.home() / "models"


def model_path(name: str, identity: bytes) -> Path:
    """Where the model with this identity is kept, so that two with one name never overwrite each other."""
    return _folder() / f"{file_stem(name)[:50]}-{hashlib.sha256(identity).hexdigest()[:8]}{SUFFIXES[0]}"


def kept_models() -> dict[str, Path]:
    """By name, newest first. A name from a URL is looked up here, never joined into a path."""
    found = (path for suffix in SUFFIXES for path in _folder().glob(f"*{suffix}"))
    paths = sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)
    return {path.stem: path for path in paths}


def model_titles(models: dict[str, Path]) -> dict[str, str]:
    """The names as words. The digits at their end stay only where they tell two models apart."""
    words = {name: name.rsplit("-", 1)[0].replace("-", " ") for name in models}
    uses = Counter(words.values())
    return {name: title if uses[title] == 1 else name.replace("-", " ") for name, title in words.items()}


@st.cache_resource(max_entries=2, show_spinner="Checking the model…")
def open_model(path: Path) -> Model:
    from lego_core import model_file  # loads scikit-learn, which an empty page should not wait for

    return model_file.read_model(path)


def keep_upload(name: str, content: bytes) -> Path:
    from lego_core import model_file

    model_file.from_bytes(content, name)
    path = model_path(Path(name).stem, content)
    workspace.write_atomically(path, content)
    return path


def offer_model(path: Path) -> None:
    caution = (
        "Blends, RBF kernels and nearest neighbours contain training rows: share such a model as you would "
        "share the data."
    )
    offer_file("Download the model", path.read_bytes, path.name, "application/zip", help=caution)
