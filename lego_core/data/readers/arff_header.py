"""The declarations of an ARFF file, and the words that its lines are made of."""

import re
from dataclasses import dataclass

from lego_core.data import limits
from lego_core.errors import LegoError
from lego_core.text.phrases import quoted

# As in Weka, commas and white space both separate, and a backslash escapes only inside quotes.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[{}'"]|[^ \t,{}%]+""")
_ESCAPE = re.compile(r"\\(u[0-9a-cA-CeEfF][0-9a-fA-F]{3}|[0-3][0-7]{2}|.)")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_LABEL_COUNT = re.compile(r"(?<![^\s:'\"])-([Cc])\s+(-?\d{1,9})(?![\d.])")
_KINDS = {"numeric": "numeric", "real": "numeric", "integer": "numeric", "string": "string", "date": "date"}


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str  # numeric, nominal, string or date
    values: tuple[str, ...] = ()  # a nominal attribute's values, or a date's pattern


@dataclass(frozen=True)
class Header:
    attributes: list[Attribute]
    label_count: int  # MEKA's -C: the first so many attributes, or the last if negative; 0 if absent
    lines: int
    end: int  # where the rows start in the text


def tokens(line: str, where: str) -> list[str]:
    """A line's words, still in their quotes, without its comment."""
    words = _TOKEN.findall(line)
    if "'" in words or '"' in words:
        raise LegoError(f"{where}: a quote is never closed. Close it, or write \\' for an apostrophe.")
    return words[:-1] if words and words[-1].startswith("%") else words


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) == 1:
        return _CONTROLS.get(code, code)
    return chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))


def unquote(word: str) -> str:
    return _ESCAPE.sub(_unescape, word[1:-1]) if word[0] in "'\"" else word


def read_header(name: str, text: str) -> Header:
    attributes: list[Attribute] = []
    label_count, pending = 0, list[str]()
    for number, match in enumerate(re.finditer(r".*\n|.+", text), 1):
        line, where = match[0].strip(), f"{name}, line {number}"
        if line[:9].lower() == "@relation":
            found = dict(reversed(_LABEL_COUNT.findall(re.sub(r"\s%[^'\"]*$", "", line))))
            label_count = int(found.get("C", found.get("c", 0)))
            continue
        words = tokens(line, where)
        pending += words
        if not pending:
            continue
        keyword = pending[0].lower()
        if keyword == "@data":
            if len(pending) > 1 or not attributes:
                raise LegoError(f"{where}: @data must follow the @attribute lines, on a line of its own.")
            return Header(attributes, label_count, number, match.end())
        if keyword != "@attribute" or (line.startswith("@") and len(pending) > len(words)):
            raise LegoError(
                f"{where}: expected @attribute or @data, but found {quoted(line)}. "
                "Check that each { above is closed, and start comments with %."
            )
        if "{" not in pending[:3] or pending[-1] == "}":  # a list of values may run over several lines
            attributes.append(_attribute(pending[1:], where))
            limits.check_shape(name, 0, len(attributes))
            pending = []
    raise LegoError(f"{name} has no @data line, so it has no rows. Check that the file is complete.")


def _attribute(words: list[str], where: str) -> Attribute:
    if len(words) >= 3 and words[1] == "{" and words[-1] == "}":
        return Attribute(unquote(words[0]), "nominal", tuple(dict.fromkeys(map(unquote, words[2:-1]))))
    if len(words) >= 2 and (kind := _KINDS.get(words[1].lower())):
        return Attribute(unquote(words[0]), kind, tuple(map(unquote, words[2:3])))
    raise LegoError(
        f"{where}: {quoted(' '.join(words))} is not a name followed by numeric, string, date or {{values}}. "
        "Put a name with spaces in quotes. Relational attributes are not supported."
    )
