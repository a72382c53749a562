"""A dataset from a name, a path or a DataFrame."""

from typing import Any

from lego_core.data import library
from lego_core.data.dataset import Dataset


def load(source: Any, labels: Any = None, **options: Any) -> Dataset:
    return library.open_dataset(library.find(str(source)) or str(source))
