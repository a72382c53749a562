"""Columns with a list of tags in each cell."""

import graphlib
import re
import unicodedata
from collections import Counter
from contextlib import suppress
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa

from lego_core.data import limits
from lego_core.data.cells import SHEET_ERRORS
from lego_core.data.inference import structured
from lego_core.data.inference.binary import UNKNOWN
from lego_core.data.inference.columns import Column
from lego_core.data.inference.numbers import is_among
from lego_core.data.notices import Notice, ReadError, Remedy
from lego_core.data.options import ReadOptions
from lego_core.data.table import loosely
from lego_core.text.phrases import listed, quoted

TAG_SEPARATORS = (";", "|", "\n", ",")
_BARE_COMMA = re.compile(r",(?![^()]{0,200}\))")
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e-\d+)?")
_WEIGHTED = re.compile(r".*\D[:=] ?\d+(\.\d+)?")
_NESTED = re.compile(r"""[\[{]\s*['"\[{]|\[[^,]+,[^,]+,.*\]$""")
_SAMPLE = 300
_NO_TAGS = {"none", "-", "–"}
_UNKNOWN_TAGS = {"?", "n/a", "nan", "null", *map(str.casefold, SHEET_ERRORS)}


def tag_key(tag: str) -> str:
    """The same for spellings that differ in letter case, spacing, width or a closing point."""
    return loosely(unicodedata.normalize("NFKC", tag)).removesuffix(".")


def is_unknown(text: str, options: ReadOptions) -> bool:
    return text.casefold() in _UNKNOWN_TAGS or text == "NA" or is_among(text, options.missing)


def not_understood(column: Column, position: int) -> ReadError:
    return ReadError(
        f"{column.holds(position)}, and that form is not understood.",
        Remedy("write names with one separator between them, or as a JSON list"),
        Remedy("set the column aside", "ignore"),
    )


def _separator(texts: list[str]) -> str | None:
    return next((mark for mark in TAG_SEPARATORS if any(mark in text for text in texts)), None)


def _split(column: Column, texts: list[str], separator: str | None) -> list[list[str]]:
    """`texts` are the column's first distinct ones."""
    mark = separator or _separator([text for text in texts if not structured.is_structured(text)]) or ";"
    guessed_comma, lists = mark == "," and not separator, []
    for position, text in enumerate(texts):
        try:
            if structured.is_structured(text):
                lists.append(structured.items_of(text, separator, column.options.present_above))
            elif text.casefold() in _NO_TAGS or is_unknown(text, column.options):
                lists.append([])
            else:
                lists.append(
                    structured.checked(_BARE_COMMA.split(text) if guessed_comma else text.split(mark))
                )
        except structured.NotUnderstood:
            raise not_understood(column, position) from None
    return lists


def _mend_split_options(texts: list[str], lists: list[list[str]]) -> list[list[str]]:
    """Mend options such as "Bus, tram or metro", which a form left unquoted and the comma has split.

    That shows where options have capitals, and one is never seen without a sequel in lower case.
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
    """[0, 1, 1] and [0.2, 0.7] say something of each position, whereas [0, 1] and [1] may name tags."""
    filled = [tags for tags in lists if tags]
    return (
        len(set(map(len, filled))) == 1
        and all(all(map(_NUMBER.fullmatch, tags)) for tags in filled)
        and any(len(set(tags)) < len(tags) or (len(tags) > 1 and "." in tags[0]) for tags in filled)
    )


def _read_vectors(column: Column, lists: list[list[str]]) -> dict[str, np.ndarray]:
    width, above = max(map(len, lists)), column.options.present_above
    limits.check_labels(column.table.source, width)
    limits.check_shape(column.table.source, len(column.cells), width)
    numbers = np.array([tags or ["nan"] * width for tags in lists], float)
    if above is None and (is_amount := ~np.isin(numbers, [0, 1]) & ~np.isnan(numbers)).any():
        raise ReadError(
            f"{column.holds(int(is_amount.any(axis=1).argmax()))}, which looks like amounts.",
            Remedy("say above what a label is present", "present_above"),
        )
    vectors = np.where(np.isnan(numbers), UNKNOWN, numbers > (above or 0)).astype(np.int8)
    return {str(at): column.words.spread(values, UNKNOWN) for at, values in enumerate(vectors.T)}


def holds_structures(column: Column) -> bool:
    is_text = column.typed.kind == "nominal" and isinstance(column.cells, pa.Array)
    texts = column.words.texts[:20].to_pylist() if is_text else []
    return 2 * sum(bool(_NESTED.match(text)) for text in texts) > len(texts)


def looks_like_tags(column: Column, separator: str | None = None, vectors: bool = True) -> bool:
    """Short items that recur in different company: not names, addresses or sentences."""
    if column.typed.kind == "date" or (column.typed.kind == "numeric" and not column.typed.problem):
        return False
    texts = column.words.texts[:_SAMPLE].to_pylist()
    try:
        lists = _split(column, texts, separator)
    except ReadError:
        # One flawed cell must not hide a column of tags: it is named when the column is read.
        lists = []
        for text in texts:
            with suppress(ReadError):
                lists += _split(column, [text], separator or _separator(texts))
        if 2 * len(lists) < len(texts):
            return False
    if _are_vectors(lists):
        return vectors and (column.options.present_above is not None or {"0", "1"}.issuperset(chain(*lists)))
    uses = Counter(tag.casefold() for tags in lists for tag in set(tags))
    first, later = {tags[0] for tags in lists if tags}, {tag for tags in lists for tag in tags[1:]}
    are_lists = all(map(structured.is_structured, texts)) and len(set(map(len, lists))) > 1
    recurring = sum(count for count in uses.values() if count > 1)
    brief = sum(len(tag.split()) for tag in uses) <= 6 * len(uses)
    recur = bool(first & later) and 2 * recurring > uses.total()
    return (recur or are_lists) and brief and not column.typed.undecided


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
    has_separator = _separator(texts)
    marks = re.compile(r"\s*[;|\n,]\s*" if has_separator else r"\s*[/+&]\s*|\s+")
    if has_separator and known and all(map(_WEIGHTED.fullmatch, known)):  # fern:0.9; moss:0.5
        raise not_understood(column, next(at for at, tags in enumerate(lists) if tags))
    are_spaced = not has_separator and looks_like_tags(column, " ")
    for position, tags in enumerate(lists):
        for parts in (marks.split(tag.casefold()) for tag in tags):
            if len(parts) > 1 and (
                are_spaced or known.issuperset(parts) or (not has_separator and known.intersection(parts))
            ):
                raise ReadError(
                    f"{column.holds(position)}, which may be one tag or several.",
                    Remedy("put the same separator between all tags"),
                    Remedy("say which it is", "tag_separator"),
                )


def tag_lists(column: Column, notices: list[Notice]) -> list[list[str]]:
    """The tags of each distinct text, each in its commonest spelling."""
    texts, separator = column.words.texts.to_pylist(), column.options.tag_separator
    lists = _split(column, texts, separator)
    if _are_vectors(lists):
        return lists
    if not separator and not any(map(structured.is_structured, texts)):
        _check_separator(column, texts, lists)
        parts, lists = lists, _mend_split_options(texts, lists)
        if rejoined := sorted(set(chain(*lists)) - set(chain(*parts))):
            split = Remedy("split them at their commas", "tag_separator", "comma")
            notices.append(Notice(f"Each read as one tag: {listed(rejoined)}.", split))
    uses = Counter[str]()
    for tags, count in zip(lists, column.words.counts(), strict=True):
        uses.update(dict.fromkeys(tags, count))
    commonest = {tag_key(tag): tag for tag in sorted(uses, key=lambda tag: (uses[tag], tag))}
    if variants := sorted(set(uses) - set(commonest.values())):
        notices.append(
            Notice(f"Tags that differ only in case, spacing or a point were merged: {listed(variants)}.")
        )
    return [list(dict.fromkeys(commonest[tag_key(tag)] for tag in tags)) for tags in lists]


def read_tags(column: Column, only: tuple[str, ...], notices: list[Notice]) -> dict[str, np.ndarray]:
    """YES, NO or UNKNOWN for each row and tag, or `only` some tags. A blank cell has no tag."""
    lists, options = tag_lists(column, notices), column.options
    if _are_vectors(lists):
        notices.append(
            Notice(f"The lists of numbers in {quoted(column.name)} give one label for each position.")
        )
        return _read_vectors(column, lists)
    lists = [[tag for tag in tags if tag in only] for tags in lists] if only else lists
    count = len(set(chain(*lists)))
    limits.check_labels(column.table.source, count)
    limits.check_shape(column.table.source, len(column.cells), count)
    unknown = [is_unknown(text, options) for text in column.words.texts.to_pylist()]
    present = {tag: np.where(unknown, UNKNOWN, 0).astype(np.int8) for tag in _in_form_order(lists)}
    for position, tags in enumerate(lists):
        for tag in tags:
            present[tag][position] = 1
    blank = UNKNOWN if options.blank_labels == "unknown" else 0
    return {tag: column.words.spread(values, blank) for tag, values in present.items()}
