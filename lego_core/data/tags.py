"""Labels that share one column, as a list of tags in each cell."""

import graphlib
import re
from collections import Counter
from itertools import pairwise

import numpy as np

from lego_core.data import limits
from lego_core.data.answers import UNKNOWN
from lego_core.data.cells import SHEET_ERRORS
from lego_core.data.columns import Column
from lego_core.data.table import listed
from lego_core.errors import LegoError

_SEPARATORS = (";", "|", "\n", ",")
_LIST = re.compile(r"\[(.*)\]|\{(.*)\}", re.DOTALL)
_ITEM = re.compile(r""""([^"]*)"|'([^']*)'|([^,\s][^,]*)""")
_NO_TAGS = {"none", "-", "–"}
_UNKNOWN_TAGS = {"?", "n/a", "nan", "null", *map(str.casefold, SHEET_ERRORS)}


def _separator(texts: list[str]) -> str | None:
    return next((mark for mark in _SEPARATORS if any(mark in text for text in texts)), None)


def _split(texts: list[str], separator: str | None) -> list[list[str]]:
    separator = separator or _separator(texts) or ";"

    def tags(text: str) -> list[str]:
        if brackets := _LIST.fullmatch(text):
            parts = ["".join(groups) for groups in _ITEM.findall(brackets[1] or brackets[2] or "")]
        else:
            parts = [] if text.casefold() in _NO_TAGS else text.split(separator)
        return [part.strip() for part in parts if part.strip()]

    return list(map(tags, texts))


def looks_like_tags(column: Column) -> bool:
    """Short items that recur in different company: not names, addresses or sentences."""
    if column.typed.kind == "date" or (column.typed.kind == "numeric" and not column.typed.problem):
        return False
    lists = _split(column.words.texts[:300].to_pylist(), column.options.tag_separator)
    uses = Counter(tag.casefold() for tags in lists for tag in set(tags))
    first, later = {tags[0] for tags in lists if tags}, {tag for tags in lists for tag in tags[1:]}
    recurring = sum(count for count in uses.values() if count > 1)
    brief = sum(len(tag.split()) for tag in uses) <= 6 * len(uses)
    return bool(first & later) and 2 * recurring > uses.total() and brief and not column.typed.undecided


def _in_form_order(lists: list[list[str]]) -> list[str]:
    """A form lists the ticked options in its own order. Where the cells disagree, go by the alphabet."""
    tags = sorted({tag for tags in lists for tag in tags}, key=str.casefold)
    sorter = graphlib.TopologicalSorter[str](dict.fromkeys(tags, ()))
    for before, after in sorted({pair for tags in lists for pair in pairwise(tags)}):
        sorter.add(after, before)
    try:
        return list(sorter.static_order())
    except graphlib.CycleError:
        return tags


def _check_separator(column: Column, texts: list[str], lists: list[list[str]]) -> None:
    """A tag that is made of other tags shows that its cell has another separator."""
    known = {tag.casefold() for tags in lists for tag in tags}
    has_separator = _separator(texts) or any(map(_LIST.fullmatch, texts))
    marks = re.compile(r"\s*[;|\n,]\s*" if has_separator else r"\s*[/+&]\s*|\s+")
    for position, tags in enumerate(lists):
        for parts in (marks.split(tag.casefold()) for tag in tags):
            if len(parts) > 1 and (
                known.issuperset(parts) or (not has_separator and known.intersection(parts))
            ):
                raise LegoError(
                    f"{column.holds(position)}, which may be one tag or several. Put the same separator "
                    "between all tags, or say which it is (--tag-separator)."
                )


def read_tags(column: Column, notices: list[str]) -> dict[str, np.ndarray]:
    """YES, NO or UNKNOWN for each tag and row. A blank cell has no tag."""
    texts = column.words.texts.to_pylist()
    unknown = [text.casefold() in _UNKNOWN_TAGS or text in ("NA", *column.options.missing) for text in texts]
    known = ["" if is_unknown else text for text, is_unknown in zip(texts, unknown, strict=True)]
    lists = _split(known, column.options.tag_separator)
    if not column.options.tag_separator:
        _check_separator(column, known, lists)
    uses = Counter[str]()
    for tags, count in zip(lists, column.words.counts(), strict=True):
        uses.update(dict.fromkeys(tags, count))
    commonest = {tag.casefold(): tag for tag in sorted(uses, key=lambda tag: (uses[tag], tag))}
    limits.check_labels(column.table.source, len(commonest))
    limits.check_shape(column.table.source, len(column.cells), len(commonest))
    if variants := sorted(set(uses) - set(commonest.values())):
        notices.append(f"Tags that differ only in letter case were merged: {listed(variants)}.")
    lists = [list(dict.fromkeys(commonest[tag.casefold()] for tag in tags)) for tags in lists]
    present = {tag: np.where(unknown, UNKNOWN, 0).astype(np.int8) for tag in _in_form_order(lists)}
    for position, tags in enumerate(lists):
        for tag in tags:
            present[tag][position] = 1
    return {tag: column.words.spread(values, 0) for tag, values in present.items()}
