"""Labels that share one column, as a list of tags in each cell."""

import graphlib
import re
from collections import Counter
from itertools import chain, pairwise

import numpy as np

from lego_core.data import limits
from lego_core.data.cells import SHEET_ERRORS
from lego_core.data.inference.binary import UNKNOWN
from lego_core.data.inference.columns import Column
from lego_core.data.notices import Notice, ReadError, Remedy
from lego_core.text.phrases import listed, quoted

_SEPARATORS = (";", "|", "\n", ",")
_LIST = re.compile(r"\[(.*)\]|\{(.*)\}|\((['\"].*|\d[\d, ]*)\)|(?:set)?\(\)", re.DOTALL)
_BARE_COMMA = re.compile(r",(?![^()]{0,200}\))")
_ITEM = re.compile(r""""([^"]*)"|'([^']*)'|([\d.]++)(?= +\d|$)|([^,\s][^,]*)""")
_NO_TAGS = {"none", "-", "–"}
_UNKNOWN_TAGS = {"?", "n/a", "nan", "null", *map(str.casefold, SHEET_ERRORS)}


def _separator(texts: list[str]) -> str | None:
    return next((mark for mark in _SEPARATORS if any(mark in text for text in texts)), None)


def _split(texts: list[str], separator: str | None) -> list[list[str]]:
    mark = separator or _separator(texts) or ";"
    guessed_comma = mark == "," and not separator

    def tags(text: str) -> list[str]:
        if brackets := _LIST.fullmatch(text):
            parts = ["".join(groups) for groups in _ITEM.findall("".join(brackets.groups("")))]
        elif text.casefold() in _NO_TAGS:
            parts = []
        else:
            parts = _BARE_COMMA.split(text) if guessed_comma else text.split(mark)
        return [part.strip() for part in parts if part.strip()]

    return list(map(tags, texts))


def _rejoin(texts: list[str], lists: list[list[str]]) -> list[list[str]]:
    """Forms do not quote the comma in "Bus, tram or metro".

    It shows where options have capitals, and one is never seen without a sequel in lower case.
    """
    if any(tags[0][0].islower() for tags in lists if tags):
        return lists
    whole = {tag for tags in lists for tag, after in pairwise([*tags, ""]) if not after[:1].islower()}
    joined = []
    for text, tags in zip(texts, lists, strict=True):
        options = tags[:1]
        for before, tag in pairwise(tags):
            if before not in whole and f"{before}, {tag}" in text:
                options[-1] += f", {tag}"
            else:
                options.append(tag)
        joined.append(options)
    return joined


def _are_vectors(lists: list[list[str]]) -> bool:
    """[0, 1, 1] says yes or no for each position, whereas [0, 1] and [1] may name tags."""
    filled = [tags for tags in lists if tags]
    return (
        len(set(map(len, filled))) == 1
        and all({"0", "1", "0.", "1.", "0.0", "1.0"}.issuperset(tags) for tags in filled)
        and any(len(set(tags)) < len(tags) for tags in filled)
    )


def _read_vectors(column: Column, lists: list[list[str]]) -> dict[str, np.ndarray]:
    width = max(map(len, lists))
    limits.check_labels(column.table.source, width)
    limits.check_shape(column.table.source, len(column.cells), width)
    vectors = np.array([[int(tag[0]) for tag in tags] or [UNKNOWN] * width for tags in lists], np.int8)
    return {str(at): column.words.spread(values, UNKNOWN) for at, values in enumerate(vectors.T)}


def looks_like_tags(column: Column) -> bool:
    """Short items that recur in different company: not names, addresses or sentences."""
    if column.typed.kind == "date" or (column.typed.kind == "numeric" and not column.typed.problem):
        return False
    lists = _split(column.words.texts[:300].to_pylist(), column.options.tag_separator)
    uses = Counter(tag.casefold() for tags in lists for tag in set(tags))
    if _are_vectors(lists):
        return True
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
                raise ReadError(
                    f"{column.holds(position)}, which may be one tag or several.",
                    Remedy("put the same separator between all tags"),
                    Remedy("say which it is", "tag_separator"),
                )


def read_tags(column: Column, notices: list[Notice]) -> dict[str, np.ndarray]:
    """YES, NO or UNKNOWN for each tag and row. A blank cell has no tag."""
    texts = column.words.texts.to_pylist()
    unknown = [text.casefold() in _UNKNOWN_TAGS or text in ("NA", *column.options.missing) for text in texts]
    known = ["" if is_unknown else text for text, is_unknown in zip(texts, unknown, strict=True)]
    lists = _split(known, column.options.tag_separator)
    if _are_vectors(lists):
        notices.append(
            Notice(f"The lists of 0 and 1 in {quoted(column.name)} give one label for each position.")
        )
        return _read_vectors(column, lists)
    if not column.options.tag_separator:
        _check_separator(column, known, lists)
        parts, lists = lists, _rejoin(known, lists)
        if rejoined := sorted(set(chain(*lists)) - set(chain(*parts))):
            split = Remedy("split them at their commas", "tag_separator", "comma")
            notices.append(Notice(f"Each read as one tag: {listed(rejoined)}.", split))
    uses = Counter[str]()
    for tags, count in zip(lists, column.words.counts(), strict=True):
        uses.update(dict.fromkeys(tags, count))
    commonest = {tag.casefold(): tag for tag in sorted(uses, key=lambda tag: (uses[tag], tag))}
    limits.check_labels(column.table.source, len(commonest))
    limits.check_shape(column.table.source, len(column.cells), len(commonest))
    if variants := sorted(set(uses) - set(commonest.values())):
        notices.append(Notice(f"Tags that differ only in letter case were merged: {listed(variants)}."))
    lists = [list(dict.fromkeys(commonest[tag.casefold()] for tag in tags)) for tags in lists]
    present = {tag: np.where(unknown, UNKNOWN, 0).astype(np.int8) for tag in _in_form_order(lists)}
    for position, tags in enumerate(lists):
        for tag in tags:
            present[tag][position] = 1
    return {tag: column.words.spread(values, 0) for tag, values in present.items()}
