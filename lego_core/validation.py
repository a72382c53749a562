"""Checking settings and records against their annotations, with pydantic.

The classes are plain frozen dataclasses and pydantic is imported on first use, so that `lego --help` can
read their fields without waiting for it.
"""

from dataclasses import fields
from functools import cache
from numbers import Integral
from typing import Any, get_type_hints

from lego_core.errors import LegoError


@cache
def _adapter(annotation: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(annotation)


@cache
def _annotations(cls: Any) -> dict[str, Any]:
    hints = get_type_hints(cls, include_extras=True)
    return {field.name: hints[field.name] for field in fields(cls)}


def parsed(annotation: Any, value: Any, name: str) -> Any:
    """`value` as the annotated type, or a `LegoError` that calls it `name` and says what is wrong."""
    from pydantic import ValidationError

    try:
        return _adapter(annotation).validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        if isinstance(cause := first.get("ctx", {}).get("error"), LegoError):
            raise cause from None
        reason = first["msg"].replace("Input should", "It must").replace("a valid ", "a ")
        reason = reason.replace("a integer", "a whole number").partition(", unable")[0].partition(", got")[0]
        if first["type"] == "missing":
            raise LegoError(f"{name} lacks {first['loc'][-1]!r}.") from None
        raise LegoError(f"{name} cannot be {first['input']!r:.60}. {reason}.") from None


def validate(instance: Any) -> None:
    """In a dataclass's `__post_init__`: convert each field to its annotated type, or raise a `LegoError`."""
    for name, annotation in _annotations(instance.__class__).items():
        object.__setattr__(instance, name, parsed(annotation, getattr(instance, name), name))


def check_count(name: str, value: Any) -> None:
    if not isinstance(value, Integral) or value < 1:
        raise LegoError(f"{name} must be a whole number from 1 up, not {value!r}.")
