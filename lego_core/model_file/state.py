"""A fitted classifier as plain JSON, whose arrays lie end to end in one array for each number type."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from lego_core.classifiers.registry import LEARNERS, METHODS
from lego_core.classifiers.savable import KINDS, Savable
from lego_core.errors import LegoError


def flatten(classifier: Savable) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The JSON, and the arrays by the name of their type."""
    arrays: dict[str, list[np.ndarray]] = defaultdict(list)
    filled: dict[str, int] = defaultdict(int)
    places: dict[int, dict[str, Any]] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            if id(value) not in places:  # `arrays` keeps it alive, so no other gets its id
                kind = value.dtype.name
                places[id(value)] = {
                    "kind": "array",
                    "type": kind,
                    "start": filled[kind],
                    "shape": value.shape,
                }
                arrays[kind].append(value)
                filled[kind] += value.size
            return places[id(value)]
        if isinstance(value, list):
            return list(map(plain, value))
        if isinstance(value, dict):
            return {"kind": "mapping", "items": {key: plain(item) for key, item in value.items()}}
        if isinstance(value, np.generic):
            return value.item()
        if value is None or isinstance(value, str | int | float):
            return value
        part = value.to_save() if isinstance(value, Savable) else value
        if type(part) not in KINDS.values():
            raise LegoError(
                f"This model holds a {type(part).__name__}, which a model file cannot. Only the built-in "
                "methods and learners can be saved."
            )
        state = {name.rstrip("_"): plain(getattr(part, name)) for name in part.saved_state}
        return {"kind": part.saved_as, **state}

    state = plain(classifier)
    return state, {kind: np.concatenate(parts, axis=None) for kind, parts in arrays.items()}


def restore(state: Any, arrays: dict[str, np.ndarray]) -> Any:
    """The reverse of `flatten`. Only the parts that the entries declare can come out of it."""
    _ = [*METHODS.values(), *LEARNERS.values()]  # their modules fill KINDS

    def build(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(build, value))
        if not isinstance(value, dict):
            return value
        if value["kind"] == "array":
            start, shape = value["start"], value["shape"]
            return arrays[value["type"]][start : start + math.prod(shape)].reshape(shape)
        if value["kind"] == "mapping":
            return {key: build(item) for key, item in value["items"].items()}
        kind: Any = KINDS[value["kind"]]
        part = kind.blank()
        for name in kind.saved_state:
            setattr(part, name, build(value[name.rstrip("_")]))
        part.after_loading()
        return part

    return build(state)
