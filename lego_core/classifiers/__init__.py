"""The multi-label methods of both papers, as scikit-learn estimators."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lego_core.classifiers.registry import LEARNERS, METHODS, THESIS_LEARNERS, THESIS_METHODS

if TYPE_CHECKING:
    from lego_core.classifiers.by_name import (
        MLC45,
        BinaryRelevance,
        CalibratedLabelRanking,
        ClassifierChain,
        LabelPowerset,
        MLkNN,
        MultiLabelMethod,
        Outcome,
        Prediction,
        SharedSplit,
        TwoStageChain,
        TwoStagePrunedChain,
        TwoStageVoting,
        make_method,
        saved_types,
    )

__all__ = [
    "LEARNERS",
    "METHODS",
    "MLC45",
    "THESIS_LEARNERS",
    "THESIS_METHODS",
    "BinaryRelevance",
    "CalibratedLabelRanking",
    "ClassifierChain",
    "LabelPowerset",
    "MLkNN",
    "MultiLabelMethod",
    "Outcome",
    "Prediction",
    "SharedSplit",
    "TwoStageChain",
    "TwoStagePrunedChain",
    "TwoStageVoting",
    "make_method",
    "saved_types",
]


def __getattr__(name: str) -> Any:
    # On first use, so that a page which only lists the methods does not wait for scikit-learn.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.by_name"), name)
