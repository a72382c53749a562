"""Multi-label methods as scikit-learn estimators: both papers', the usual baselines, and the blend."""

from importlib import import_module
from typing import Any

from lego_core.classifiers.registry import CUTOFFS, LEARNERS, METHODS, THESIS_LEARNERS, THESIS_METHODS

# Imported on first use, so that listing the methods' keys does not wait for scikit-learn.
_MODULE_OF = {
    "MultiLabelMethod": "base",
    "Prediction": "base",
    "make_method": "choice",
    "SharedSplit": "shared_split",
}
__all__ = ["CUTOFFS", "LEARNERS", "METHODS", "THESIS_LEARNERS", "THESIS_METHODS", *_MODULE_OF]


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
