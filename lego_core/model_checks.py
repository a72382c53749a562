"""What a model file may hold, so that opening one neither runs code nor crashes."""

import json
import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from lego_core.classifiers import MultiLabelMethod, saved_types
from lego_core.errors import LegoError

# skops alone would also trust every scikit-learn estimator, and NumPy's and SciPy's functions.
_LOADERS = {f"{kind}Node" for kind in ("Object", "Dict", "List", "Tuple", "Json", "Type", "NdArray", "Tree")}
TRUSTED_TYPES = {
    *saved_types(),
    *(f"builtins.{name}" for name in ("dict", "list", "tuple", "str", "int")),
    *(f"numpy.{name}" for name in ("ndarray", "bool", "int32", "int64", "float32", "float64")),
    "sklearn.linear_model._logistic.LogisticRegression",
    "sklearn.ensemble._forest.RandomForestClassifier",
    "sklearn.tree._classes.DecisionTreeClassifier",
}


def check_types(archive: zipfile.ZipFile, source: str) -> None:
    """Refuse any type that no method with a named learner has, before anything is built."""
    for node in _parts(json.loads(archive.read("schema.json"))):
        if isinstance(node, dict) and "__loader__" in node:
            name = f"{node['__module__']}.{node['__class__']}"
            if name not in TRUSTED_TYPES or node["__loader__"] not in _LOADERS:
                raise LegoError(
                    f"{source} holds a {name[:80]}, which a model file may not. "
                    "Only the built-in methods and learners can be saved and opened."
                )


def check_trees(classifier: MultiLabelMethod) -> None:
    """scikit-learn follows a tree's indices unchecked, so a wrong one would crash the process."""
    for part in _parts(classifier):
        if isinstance(part, DecisionTreeClassifier) and hasattr(part, "tree_"):
            tree = part.tree_
            if not 0 < tree.node_count == tree.capacity:
                raise ValueError("a tree miscounts its nodes")
            inner = np.flatnonzero(tree.children_left != -1)
            children = np.stack([tree.children_left[inner], tree.children_right[inner]])
            in_tree = ((inner < children) & (children < tree.node_count)).all()
            if (
                not in_tree
                or not ((tree.feature[inner] >= 0) & (tree.feature[inner] < part.n_features_in_)).all()
            ):
                raise ValueError("a tree points outside itself")


def _parts(whole: object) -> Iterator[Any]:
    """The containers and objects inside `whole`, each once."""
    waiting, seen = [whole], set()
    while waiting:
        part: Any = waiting.pop()
        if isinstance(part, str | int | float) or id(part) in seen:
            continue
        seen.add(id(part))
        yield part
        if isinstance(part, list | tuple):
            waiting.extend(part)
        elif isinstance(part, np.ndarray):
            waiting.extend(part.flat if part.dtype == object else ())
        else:
            waiting.extend((part if isinstance(part, dict) else getattr(part, "__dict__", {})).values())
