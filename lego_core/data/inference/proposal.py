"""Which columns are the labels, where neither the user nor the file says so."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from lego_core.data.inference.binary import (
    BLANK,
    NO,
    OTHER,
    YES,
    is_worded_tick,
    may_be_binary,
    read_binary,
)
from lego_core.data.inference.columns import Column
from lego_core.data.inference.tags import holds_structures, looks_like_tags
from lego_core.data.notices import Notice, Remedy
from lego_core.text.phrases import listed

_LABEL_NAME = re.compile(r"(labels?|tags?|targets?|class|y)([\W_\d]|$)", re.IGNORECASE)
# Yes/no columns that are rarely labels, and often stand right beside them.
_BACKGROUND = re.compile(
    r"(is[\W_]?)?(sex|gender|male|female|married|employed|smoker|consent|finished|treated|treatment)",
    re.IGNORECASE,
)
_STYLES = {"yes": {"yes", "no", "y", "n"}, "true": {"true", "false"}, "x": {"x"}}


@dataclass(frozen=True)
class Proposal:
    labels: list[str]
    question: Notice | None = None  # why the user has to confirm or change it
    tag_separator: str | None = None


def _label_likeness(column: Column) -> str:
    """How much a column looks like a label: sure, worded (a tick in words), constant, empty, flawed or no."""
    if is_worded_tick(column):
        return "worded"
    if not may_be_binary(column):
        return "no"
    answers = read_binary(column)
    if answers.problem:
        strays, rows = np.count_nonzero(answers.codes == OTHER), len(answers.codes)
        given = np.count_nonzero(answers.codes >= NO)
        few = strays <= max(1, rows // 20) if strays else True
        # Beside yes and no, maybe is a flaw. Beside x and y, z is a third category.
        is_worded = answers.are_words and answers.has(NO)
        return "flawed" if given > strays and (few or is_worded) else "no"
    if answers.has(YES) and (answers.has(NO) or answers.has(BLANK)):
        return "sure"
    return "constant" if answers.has(YES) or answers.has(NO) else "empty"


def _label_likenesses(columns: list[Column]) -> dict[str, str]:
    """Each column's likeness. A worded tick counts only among others, as the options of one question."""
    likeness = {column.name: _label_likeness(column) for column in columns}

    def is_tick(column: Column) -> bool:
        found = likeness[column.name]
        return found in ("worded", "empty") or (found == "sure" and not read_binary(column).has(NO))

    for _, run in groupby(columns, is_tick) if "worded" in likeness.values() else ():
        given = [column for column in run if likeness[column.name] != "empty"]
        worded = [column for column in given if likeness[column.name] == "worded"]
        recurs = any(column.words.counts()[0] > 1 for column in worded)
        are_options = recurs and len(given) > 1 and 2 * len(worded) >= len(given)
        likeness.update({column.name: "sure" if are_options else "no" for column in worded})
    return likeness


def _style(column: Column) -> str:
    """How a column spells its answers: digits, or one of the styles of words."""
    if not read_binary(column).are_words:
        return "digits"
    texts = {text.casefold() for text in column.words.texts.to_pylist()}
    return next((style for style, words in _STYLES.items() if texts & words), "other")


def _block(run: list[Column], likeness: dict[str, str]) -> list[str]:
    """Adjacent yes/no columns. A constant one belongs if spelled alike, but not a leading "I consent" box."""
    styles = {_style(column) for column in run if likeness[column.name] == "sure"}
    block: list[str] = []
    for column in run if styles else []:
        fits = likeness[column.name] != "constant" or (
            _style(column) in styles and bool(block or read_binary(column).has(NO))
        )
        if fits and likeness[column.name] != "empty":
            block.append(column.name)
    return block


def _outside_series(names: list[str]) -> list[str]:
    """The names that are not part of a long numbered series, such as word1, word2, …; none without one."""
    stems = Counter(name.rstrip("0123456789") for name in names if name[-1].isdigit())
    stem, size = max(stems.items(), key=lambda entry: entry[1], default=("", 0))
    return [name for name in names if name.rstrip("0123456789") != stem] if size >= 5 else []


def _may_hold_attributes(block: list[Column], width: int) -> bool:
    """Whether a block looks like yes/no attributes with the labels next to them."""
    if len(block) == width or len(block) > max(30, width - len(block)):
        return True
    styles = [style for style, _ in groupby(map(_style, block))]
    return (
        1 < sum(bool(_LABEL_NAME.match(column.name)) for column in block) < len(block)
        or any(_BACKGROUND.fullmatch(column.name) for column in (block[0], block[-1]))
        or bool(_outside_series([column.name for column in block]))
        or (len(styles) == 2 and bool({"digits", "other"} & set(styles)) and len(block) > 2)
    )


def propose_labels(columns: list[Column], source: str) -> Proposal:
    """Beyond doubt are one adjacent block of all the yes/no columns, or the only column of tags."""
    likeness = _label_likenesses(columns)
    runs = [list(run) for is_no, run in groupby(columns, lambda c: likeness[c.name] == "no") if not is_no]
    blocks = [block for run in runs if (block := _block(run, likeness))]
    tag_columns = [
        c.name
        for c in columns
        if likeness[c.name] in ("no", "flawed") and looks_like_tags(c, c.options.tag_separator)
    ]
    candidates = [name for block in blocks for name in block]
    best = max(reversed(blocks), key=len, default=list[str]())
    if len(named := [name for name in tag_columns if _LABEL_NAME.match(name)]) == 1:
        tag_columns = named
    if len(tag_columns) == 1 and len(candidates) < 2:
        return Proposal(tag_columns)
    if len(candidates) < 2 and not tag_columns and (spaced := [c.name for c in columns if _is_spaced(c)]):
        fact = f"The labels of {source} may be the words of {listed(spaced[-1:])}, with spaces between them."
        ways = Remedy("take them", "tag_separator", "space"), Remedy("name the labels", "labels")
        return Proposal(spaced[-1:], Notice(fact, *ways), " ")
    if not candidates and not tag_columns and (nested := [c.name for c in columns if holds_structures(c)]):
        return (
            Proposal(nested[-1:])
            if len(nested) == 1
            else Proposal([], _which(source, f"lists in {listed(nested)}"))
        )
    if not candidates and not tag_columns:
        return Proposal(
            [],
            Notice(
                f"No column of {source} holds 0/1, yes/no, true/false, x/blank or lists of tags.",
                Remedy("check the separator and the header row"),
                Remedy(f"name the labels among {listed(list(likeness), 20)}", "labels"),
                Remedy("for counts or shares also say above what one is present", "present_above"),
            ),
        )
    by_name = {column.name: column for column in columns}
    is_alone = len(blocks) == 1 and len(best) > 1 and not tag_columns
    if is_alone and not _may_hold_attributes([by_name[name] for name in best], len(columns)):
        return Proposal(best)
    found = [f"yes/no columns {listed(candidates, 30)}"] if candidates else []
    found += [f"tags in {listed(tag_columns)}"] if tag_columns else []
    named = [name for name in candidates if _LABEL_NAME.match(name)] or _outside_series(best)
    alike = max(
        (list(run) for _, run in groupby(best, lambda name: _style(by_name[name]))), key=len, default=[]
    )
    named = named or [name for name in (alike if len(alike) > 1 else best) if not _BACKGROUND.fullmatch(name)]
    return Proposal(
        named if len(named) > 1 else best if len(best) > 1 else tag_columns[-1:] or candidates,
        _which(source, "; ".join(found)),
    )


def _which(source: str, candidates: str) -> Notice:
    fact = f"It is not clear which columns of {source} are the labels. Candidates: {candidates}."
    return Notice(fact, Remedy("name the labels", "labels"))


def _is_spaced(column: Column) -> bool:
    """Tags with spaces between them. Unlike the words of a sentence, some of them also stand alone."""
    if column.options.tag_separator or not looks_like_tags(column, " "):
        return False
    lists = [text.split() for text in column.words.texts[:300].to_pylist()]
    alone = {words[0] for words in lists if len(words) == 1}
    is_named = _LABEL_NAME.match(column.name)
    return bool(is_named) or any(len(alone.intersection(words)) > 1 for words in lists)
