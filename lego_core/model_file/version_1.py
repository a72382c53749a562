"""The classifier of a version 1 file, which skops wrote, as the state of version 2.

The names here are those of release 0.1.0 and of skops. They are looked up in this file, and never imported.
"""

import io
import json
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from lego_core.classifiers.learners.forest import ForestModel
from lego_core.classifiers.learners.logistic import LogisticModel
from lego_core.storage.archives import Archive

_KINDS = {
    "BinaryRelevance": "br",
    "ClassifierChain": "cc",
    "LabelPowerset": "lp",
    "CalibratedLabelRanking": "clr",
    "TwoStageVoting": "tsvm",
    "TwoStageChain": "tsccm",
    "TwoStagePrunedChain": "tspccm",
    "MLkNN": "mlknn",
    "MLC45": "mlc45",
    "Encoder": "encoder",
    "Constant": "constant",
    "Hyperplanes": "hyperplanes",
    "Expansion": "support vectors",
    "KernelMachine": "kernel machine",
    "PrunedTree": "pruned tree",
    "TreeModel": "tree model",
}
_SCIKIT_LEARN: dict[str, Callable[[Any], Any]] = {
    "LogisticRegression": lambda fitted: LogisticModel(fitted["coef_"], fitted["intercept_"]),
    "RandomForestClassifier": lambda fitted: ForestModel([tree["tree_"] for tree in fitted["estimators_"]]),
    "DecisionTreeClassifier": lambda fitted: ForestModel([fitted["tree_"]]),
}


def classifier_state(archive: Archive) -> Any:
    """Its arrays, and what stands for scikit-learn's classifiers, are in place already."""

    def read(node: dict[str, Any]) -> Any:
        name, content = node["__class__"], node.get("content", [])
        match node["__loader__"]:
            case "JsonNode":
                return json.loads(content)
            case "NdArrayNode" if node["type"] == "numpy":
                return np.load(io.BytesIO(archive.read(node["file"])), allow_pickle=False)[()]
            case "ListNode" | "TupleNode" | "NdArrayNode":
                return list(map(read, content))
            case "DictNode":
                return {key: read(value) for key, value in content.items()}
            case "TreeNode":
                return _tree(read(content))
            case "ObjectNode" if name in _SCIKIT_LEARN:
                return read(content) | {"class": name}
            case "ObjectNode" if name == "WrappedModel":
                fitted = read(content)["classifier"]
                return _SCIKIT_LEARN[fitted["class"]](fitted)
            case "ObjectNode":
                # A fitted attribute comes after the setting of the same name, and takes its place.
                return {key.rstrip("_"): value for key, value in read(content).items()} | {
                    "kind": _KINDS[name]
                }
        raise ValueError(f"a {name} is no part of a model")

    return read(json.loads(archive.read("schema.json")))


def _tree(state: dict[str, Any]) -> SimpleNamespace:
    nodes = state["nodes"]
    return SimpleNamespace(
        children_left=nodes["left_child"],
        children_right=nodes["right_child"],
        feature=nodes["feature"],
        threshold=nodes["threshold"],
        value=state["values"],
    )
