"""Cells that hold a list, a set or a dictionary, as JSON, Python, NumPy, R and SQL print them."""

import ast
import csv
import json
import re
from typing import Any

from lego_core.data.inference.binary import OTHER, YES, code_of

_BRACKETS = re.compile(
    r"\[(.*)\]|\{(.*)\}|c\((.*)\)|\((['\"].*|\d[\d, ]*)\)|(?:set)?\(\)|character\(0\)|<([\w.#+<>-]+)>",
    re.DOTALL,
)
_STRING = r"""u?(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
_STRINGS = re.compile(rf"\s*+(?:{_STRING}[\s,;|]*+)++")
_NUMBERS = re.compile(r"\s*+(?:-?\d++\.?+\d*+(?:[\s,;|]++|$))++")
_NUMPY_SCALAR = re.compile(rf"np\.\w+\(({_STRING}|[-\d.]+)\)")
_NAME_KEYS = ("name", "label", "tag", "title", "category", "text", "value")
_AMOUNT_KEYS = ("score", "confidence", "probability", "weight", "count")
_QUOTED_PIECE = re.compile(r"""^['"].*['"]$|^"[^"]*$|^['"][^:]*['"]\s*:|[\[{]\s*['"{]""")


class NotUnderstood(Exception):
    """A cell's form gives no list of names."""


def is_structured(text: str) -> bool:
    return bool(_BRACKETS.fullmatch(text) or _STRINGS.fullmatch(text))


def checked(parts: list[str]) -> list[str]:
    """The parts of a cell that was cut at its separators, unless one of them is a piece of syntax."""
    names = [part.strip() for part in parts if part.strip()]
    for name in names:
        if (
            name.count("[") != name.count("]")
            or name.count("{") != name.count("}")
            or _QUOTED_PIECE.search(name)
        ):
            raise NotUnderstood
    return names


def items_of(text: str, separator: str | None = None, above: float | None = None) -> list[str]:
    """The names in a structured cell. One that comes with an amount counts if that is above `above`."""
    text = text.replace("\xa0", " ")
    try:
        value = json.loads(text)
    except ValueError, RecursionError:
        pass
    else:
        return _names(value, above)
    brackets = _BRACKETS.fullmatch(text)
    body = _NUMPY_SCALAR.sub(r"\1", "".join(brackets.groups("")) if brackets else text)
    if _STRINGS.fullmatch(body):  # before Python's parser, which would join NumPy's 'a' 'b' into one
        return _names(list(map(_literal, re.findall(_STRING, body))), above)
    if _NUMBERS.fullmatch(body):
        return [re.sub(r"\.0*$", "", number) for number in re.findall(r"[-\d.]+", body)]
    if text.startswith("<"):
        return checked(re.split("[<>]", body))
    if re.search(r"[\[\]{}]|^\s*[(']|^(True|False)\b", body) or (text.startswith("{") and ":" in body):
        return _names(_literal(text), above)
    mark = separator or next((mark for mark in ";|" if mark in body), ",")
    if len(mark) > 1 or '"' not in body:
        return checked(body.split(mark))
    return checked(next(csv.reader([" ".join(body.split())], delimiter=mark, skipinitialspace=mark != " ")))


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError) as error:
        raise NotUnderstood from error


def _names(value: Any, above: float | None) -> list[str]:
    if isinstance(value, dict) and not any(isinstance(value.get(key), str) for key in _NAME_KEYS):
        items = [key for key, amount in value.items() if _is_present(amount, above)]
    else:
        items = list(value) if isinstance(value, list | tuple) else [value]
    names = (_name(item) for item in items if item is not None and item == item and _counts(item, above))
    return list(filter(None, names))


def _counts(item: Any, above: float | None) -> bool:
    amounts = [item[key] for key in _AMOUNT_KEYS if key in item] if isinstance(item, dict) else []
    return not amounts or _is_present(amounts[0], above)


def _is_present(amount: Any, above: float | None) -> bool:
    if isinstance(amount, str) and code_of(amount) != OTHER:
        return code_of(amount) == YES
    if amount is None or isinstance(amount, bool):
        return bool(amount)
    if isinstance(amount, int | float):
        return amount > (above or 0)
    raise NotUnderstood


def _name(item: Any) -> str:
    if isinstance(item, dict):
        texts = {str(key).casefold(): value for key, value in item.items() if isinstance(value, str)}
        named = [texts[key] for key in _NAME_KEYS if key in texts][:1] or list(texts.values())
        item = named[0] if len(named) == 1 else None
    if isinstance(item, int | float):
        return str(item + 0).removesuffix(".0")  # True + 0 is 1
    if not isinstance(item, str):
        raise NotUnderstood
    return item.encode(errors="replace").decode().strip()  # an escape may give half a character
