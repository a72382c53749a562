"""Names: short ones for places with little room, and numbered ones where they would clash."""

import re
from collections.abc import Callable, Iterable
from itertools import chain, count, filterfalse, takewhile

_SHORTEST_STEM = 12
# Where a question ends and its answer begins, or else a part of an identifier. Never mid-sentence.
_STEM_ENDS = (r".*(?:[\[(]|[?:] | - )", r".*_")


def without_stem(labels: Iterable[str]) -> dict[str, str]:
    """Each label without the long beginning that all of them share.

    A survey export repeats the question in every answer's name: `What did you use? [Bus]` becomes `Bus`.
    """
    names = list(labels)
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    shared = "".join(letters[0] for letters in alike) if len(names) > 1 else ""
    for ending in _STEM_ENDS:
        found = re.match(ending, shared, re.DOTALL)
        if found and len(stem := found[0]) >= _SHORTEST_STEM:
            closing = {"[": "]", "(": ")"}.get(stem[-1], "")
            answers = [name[len(stem) :].removesuffix(closing).strip() for name in names]
            if all(answers) and len(set(answers)) == len(names):
                return dict(zip(names, answers, strict=True))
    return dict(zip(names, names, strict=True))


def shorten(text: str, length: int = 28) -> str:
    """Cut the middle, because long names tend to differ at their ends."""
    tail = (length - 1) // 2
    return text if len(text) <= length else f"{text[: length - 1 - tail]}…{text[-tail:]}"


def numbered(name: str, is_taken: Callable[[str], bool]) -> str:
    """The name itself, or else the first of "name (2)", "name (3)", … that is free."""
    return next(filterfalse(is_taken, chain([name], (f"{name} ({number})" for number in count(2)))))
