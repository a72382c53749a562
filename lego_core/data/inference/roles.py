"""Which columns are the labels, and which are of no use as attributes."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd

from lego_core.data.inference.binary import (
    BLANK,
    NO,
    OTHER,
    YES,
    is_worded_tick,
    may_be_answers,
    read_answers,
)
from lego_core.data.inference.columns import Column
from lego_core.data.inference.tags import looks_like_tags
from lego_core.data.notices import Notice, Remedy
from lego_core.data.table import has_more_values
from lego_core.text.phrases import listed

_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid|nr|no|key|index|idx)\.?|id[\W_].*|#|unnamed: \d+|"
    r"(respondent|response|participant|subject|patient|customer|case|record|row|sample|user)[\W_]?(id|number)?)"
    r"|.*[a-z](Id|ID)"
)
_MEASURED = re.compile(r"(?<![a-z])(year|age|day|week|month|time)s?(?![a-z])", re.IGNORECASE)
_LABEL_NAME = re.compile(r"(labels?|tags?|targets?|class|y)([\W_\d]|$)", re.IGNORECASE)
_CODE = re.compile(r"(.*[\W_])?(id|zip|plz|(zip|post|postal)[\W_]?code|postleitzahl)", re.IGNORECASE)
# Yes/no columns that are rarely labels, and often stand right beside them.
_BACKGROUND = re.compile(
    r"(is[\W_]?)?(sex|gender|male|female|married|employed|smoker|consent|finished|treated|treatment)",
    re.IGNORECASE,
)
_STYLES = {"yes": {"yes", "no", "y", "n"}, "true": {"true", "false"}, "x": {"x"}}
_ENOUGH_ROWS = 6


@dataclass(frozen=True)
class Proposal:
    labels: list[str]
    question: Notice | None = None  # why the user has to confirm or change it


def why_useless(column: Column) -> str:
    """The reason to set a column aside, or nothing."""
    typed = column.typed
    # Text is judged before its categories are built, which for a column of essays would take long.
    is_text = typed.values is None and not isinstance(column.cells, pd.Categorical)
    if is_text and (reason := _why_text_is_useless(column, len(column.words.texts), column.words.codes)):
        return reason
    values = column.values
    numbers = values.codes if isinstance(values, pd.Categorical) else values
    if not has_more_values(numbers, 1) and _is_constant(numbers):
        return "" if typed.problem else "empty" if pd.isna(values[0]) else "constant"
    if isinstance(values, pd.Categorical):
        is_varied = not is_text and len(values.categories) > 2
        return _why_text_is_useless(column, len(np.unique(numbers)), numbers) if is_varied else ""
    return "identifier" if values.dtype.kind == "f" and _is_numbering(column, values) else ""


def is_code(column: Column) -> bool:
    """Whole numbers that only name something, such as postcodes, where the format does not state a type."""
    values = column.typed.values
    if column.table.typed or not _CODE.fullmatch(column.name):
        return False
    return isinstance(values, np.ndarray) and values.dtype.kind == "f" and not (values % 1 > 0).any()


def _is_constant(numbers: np.ndarray) -> bool:
    return bool((numbers == numbers[0]).all() or (numbers.dtype.kind in "fM" and np.isnan(numbers).all()))


def _why_text_is_useless(column: Column, distinct: int, codes: np.ndarray) -> str:
    filled = np.count_nonzero(codes >= 0)
    if distinct < 3 or distinct <= 0.5 * filled:
        return ""
    sample = column.words.texts[:100].to_pylist()
    if sum(len(text.split()) for text in sample) >= 4 * len(sample):
        return "free text"
    named = _IDENTIFIER.fullmatch(column.name) and distinct > 0.75 * filled
    return "identifier" if named or (filled >= _ENOUGH_ROWS and distinct > 0.85 * filled) else ""


def _is_numbering(column: Column, values: np.ndarray) -> bool:
    if values.item(0) % 1 > 0:
        return False
    start = values[:200][~np.isnan(values[:200])]
    if (start != start.round()).any() or len(pd.unique(start)) <= 0.7 * len(start):
        return False
    filled = values[~np.isnan(values)]
    # R and pandas write the row names under an empty heading.
    is_row_name = column.name == "column 1" and column.table.understood.get("header_row")
    is_key = column.name == column.table.key and not _MEASURED.search(column.name)
    if is_row_name or is_key or _IDENTIFIER.fullmatch(column.name):
        return len(filled) > 1 and (
            (np.diff(filled) > 0).all() or len(pd.unique(filled)) > 0.75 * len(filled)
        )
    if column.name == "column 1" and len(filled) > 2 and (np.diff(filled) == 1).all():
        return True
    if len(filled) < _ENOUGH_ROWS or not len(filled) / 2 <= np.ptp(filled) + 1 <= 2 * len(filled):
        return False
    if (filled != filled.round()).any() or _MEASURED.search(column.name):
        return False
    # Rows may have been shuffled or deleted, and a test file may count from the start again.
    is_first = column.name == next(iter(column.table.columns))
    return bool((np.diff(filled) == 1).mean() > 0.9 or (is_first and len(pd.unique(filled)) == len(filled)))


def _standing(column: Column) -> str:
    """How much a column looks like a label: sure, worded, constant, empty, flawed or no."""
    if is_worded_tick(column):
        return "worded"
    if not may_be_answers(column):
        return "no"
    answers = read_answers(column)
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


def _standings(columns: list[Column]) -> dict[str, str]:
    """A worded tick counts only among its like, as the options of one question."""
    standing = {column.name: _standing(column) for column in columns}

    def is_tick(column: Column) -> bool:
        found = standing[column.name]
        return found in ("worded", "empty") or (found == "sure" and not read_answers(column).has(NO))

    for _, run in groupby(columns, is_tick) if "worded" in standing.values() else ():
        given = [column for column in run if standing[column.name] != "empty"]
        worded = [column for column in given if standing[column.name] == "worded"]
        recurs = any(column.words.counts()[0] > 1 for column in worded)
        are_options = recurs and len(given) > 1 and 2 * len(worded) >= len(given)
        standing.update({column.name: "sure" if are_options else "no" for column in worded})
    return standing


def _style(column: Column) -> str:
    """How a column spells its answers: digits, or one of the styles of words."""
    if not read_answers(column).are_words:
        return "digits"
    texts = {text.casefold() for text in column.words.texts.to_pylist()}
    return next((style for style, words in _STYLES.items() if texts & words), "other")


def _block(run: list[Column], standing: dict[str, str]) -> list[str]:
    """Adjacent yes/no columns. A constant one belongs if spelled alike, but not a leading "I consent" box."""
    styles = {_style(column) for column in run if standing[column.name] == "sure"}
    block: list[str] = []
    for column in run if styles else []:
        fits = standing[column.name] != "constant" or (
            _style(column) in styles and bool(block or read_answers(column).has(NO))
        )
        if fits and standing[column.name] != "empty":
            block.append(column.name)
    return block


def _outside_series(names: list[str]) -> list[str]:
    """If many names are numbered alike, as in word1, word2, …, the others."""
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
        or (len(styles) == 2 and "digits" in styles and len(block) > 2)
    )


def propose_labels(columns: list[Column], source: str) -> Proposal:
    """Beyond doubt are one adjacent block of all the yes/no columns, or the only column of tags."""
    standing = _standings(columns)
    runs = [list(run) for is_no, run in groupby(columns, lambda c: standing[c.name] == "no") if not is_no]
    blocks = [block for run in runs if (block := _block(run, standing))]
    tag_columns = [c.name for c in columns if standing[c.name] in ("no", "flawed") and looks_like_tags(c)]
    candidates = [name for block in blocks for name in block]
    best = max(reversed(blocks), key=len, default=list[str]())
    if len(tag_columns) == 1 and len(candidates) < 2:
        return Proposal(tag_columns)
    if not candidates and not tag_columns:
        return Proposal(
            [],
            Notice(
                f"No column of {source} holds 0/1, yes/no, true/false, x/blank or lists of tags.",
                Remedy("check the separator and the header row"),
                Remedy(f"name the labels among {listed(list(standing), 20)}", "labels"),
            ),
        )
    by_name = {column.name: column for column in columns}
    is_alone = len(blocks) == 1 and len(best) > 1 and not tag_columns
    if is_alone and not _may_hold_attributes([by_name[name] for name in best], len(columns)):
        return Proposal(best)
    found = [f"yes/no columns {listed(candidates, 30)}"] if candidates else []
    found += [f"tags in {listed(tag_columns)}"] if tag_columns else []
    named = [name for name in candidates if _LABEL_NAME.match(name)] or _outside_series(best)
    named = named or [name for name in best if not _BACKGROUND.fullmatch(name)]
    return Proposal(
        named if len(named) > 1 else best if len(best) > 1 else tag_columns[-1:] or candidates,
        Notice(
            f"It is not clear which columns of {source} are the labels. Candidates: {'; '.join(found)}.",
            Remedy("name the labels", "labels"),
        ),
    )
