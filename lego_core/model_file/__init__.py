"""A trained model and its file, which holds plain JSON and arrays. See docs/models.md."""

from lego_core.model_file.archive import from_bytes, read_model, to_bytes, write_model
from lego_core.model_file.model import Model, fit_model

__all__ = ["Model", "fit_model", "from_bytes", "read_model", "to_bytes", "write_model"]
