"""Labels that have a column each: 0/1, -1/1, yes/no, true/false, x/blank, or counts and shares."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from lego_core.data.cells import head_of
from lego_core.data.inference.columns import Column
from lego_core.data.inference.numbers import is_among, is_number, parse_number
from lego_core.data.notices import Notice, ReadError, Remedy
from lego_core.data.options import ReadOptions
from lego_core.data.table import categories, has_more_values, loosely
from lego_core.text.phrases import listed

YES, NO, BLANK, UNKNOWN, OTHER = 1, 0, -1, -2, -3
_MARKS = {"x", "×", "✓", "✔", "✅", "☑"}
# Spreadsheets save TRUE and FALSE in their own language.
_YES = "yes y true t ja j oui si sí sì sim tak да wahr vrai verdadero vero waar verdadeiro prawda истина"
_NO = "no n false f nein nee nej nei non não nie нет falsch faux falso onwaar fałsz ложь ☐"
_SPELLINGS = {
    **dict.fromkeys((*_YES.split(), *_MARKS, "checked", "selected", "mentioned", "present"), YES),
    **dict.fromkeys((*_NO.split(), "unchecked", "not selected", "not mentioned", "absent"), NO),
}
_MOST_SPELLINGS = 50
_CODES = {0.0, 1.0, -1.0}


@dataclass(frozen=True)
class BinaryColumn:
    codes: np.ndarray  # one of the five constants for each row
    are_marks: bool = False  # ticks only, so a blank means no
    are_words: bool = False
    problem: Notice | None = None
    minus_one: str = ""  # where it holds a -1 that was taken for no
    has_zero: bool = False

    def has(self, code: int) -> bool:
        return bool(np.count_nonzero(self.codes == code))


def code_of(text: str) -> int:
    if (word := text.casefold().rstrip(".!")) in _SPELLINGS:
        return _SPELLINGS[word]
    number = parse_number(text)
    values = {value for value in number[:2] if value == value}
    return OTHER if number.unit or values not in ({0}, {1}, {-1}) else int(values == {1})


def _repeats_name(column: Column, text: str) -> bool:
    """Survey tools mark a ticked box with the option's own wording, which also ends the column's name."""
    name, wording = ("".join(each.casefold().split()).rstrip("])") for each in (column.name, text))
    return len(wording) > 1 and name.endswith(wording)


def is_worded_tick(column: Column) -> bool:
    """One wording or code, or else a blank: a ticked box, but also a remark that few rows have."""
    cells, values = column.cells, column.typed.values
    if not isinstance(cells, pa.Array) and column.table.strict:
        return False
    if isinstance(values, np.ndarray) and (values.dtype.kind != "f" or has_more_values(values, 1)):
        return False
    if len(set(head_of(cells, 30)) - {""}) > 1 or len(column.words.texts) != 1:
        return False
    text = column.words.texts[0].as_py()
    is_other = code_of(text) == OTHER and not column.is_gap(text) and not _repeats_name(column, text)
    return is_other and bool((column.words.codes < 0).any())


def may_be_binary(column: Column) -> bool:
    """A quick look that rules out most attributes."""
    values, noes = column.typed.values, column.options.means_no
    if isinstance(values, np.ndarray) and values.dtype == np.int8:
        return True
    if isinstance(values, np.ndarray) and not column.typed.problem and not noes:
        start = values[:30].tolist() if values.dtype.kind == "f" else []
        return 2 * len([value for value in start if value in _CODES or value != value]) > len(start)
    head = head_of(column.cells, 30)
    fitting = {text for text in set(head) if not text or column.is_gap(text) or code_of(text) != OTHER}
    fitting |= {text for text in set(head) if _repeats_name(column, text) or is_among(text, noes)}
    return 2 * sum(text in fitting for text in head) >= len(head)


def shared_no(columns: list[Column]) -> str | None:
    """Survey tools write an option's wording if it is ticked, and else one text for all, in any language."""
    texts = [{text for text in c.words.texts[:9].to_pylist() if not c.is_gap(text)} for c in columns]
    shared = sorted(set.intersection(*texts), key=lambda text: code_of(text) != NO)
    if not shared or max(map(len, texts)) > 2:
        return None
    own = [text for each in texts for text in each - {shared[0]}]
    are_wordings = all(code_of(text) == OTHER and not is_number(text) for text in own)
    is_no = code_of(shared[0]) == NO or (code_of(shared[0]) == OTHER and len(own) > 1)
    return shared[0] if are_wordings and is_no and len(set(own)) == len(own) else None


def read_binary(column: Column, noes: tuple[str, ...] = ()) -> BinaryColumn:
    """`noes` holds further spellings of no, beside those of the options."""
    options, values, cells = column.options, column.typed.values, column.cells
    noes += options.means_no
    if not (noes or options.missing or options.present_above is not None):
        if isinstance(values, np.ndarray) and values.dtype == np.int8:
            return BinaryColumn(values, has_zero=not values.all())
        if isinstance(cells, pd.Categorical) and (
            cells.dtype is categories(("0", "1")) or cells.categories.tolist() == ["0", "1"]
        ):
            return BinaryColumn(np.where(cells.codes < 0, np.int8(UNKNOWN), cells.codes), has_zero=True)
    words, blank = column.words, UNKNOWN if column.table.strict and not isinstance(cells, pa.Array) else BLANK
    texts = words.texts[:_MOST_SPELLINGS].to_pylist()
    if options.present_above is not None and any(map(is_number, texts)):
        return _read_amounts(column, blank)
    is_no = [is_among(text, noes) for text in texts]
    meanings = np.full(len(words.texts), OTHER, np.int8)
    meanings[: len(texts)] = [
        NO if no else UNKNOWN if column.is_gap(text) else code_of(text)
        for text, no in zip(texts, is_no, strict=True)
    ]
    others = [text for text, meaning in zip(texts, meanings, strict=False) if meaning == OTHER]
    is_one_wording = (
        len(set(map(loosely, others))) == 1 and len(texts) == len(meanings) and YES not in meanings
    )
    is_named = is_one_wording and _repeats_name(column, others[0])
    if is_named or (is_one_wording and (any(is_no) or is_worded_tick(column))):
        meanings[meanings == OTHER] = YES
    given = [text.casefold() for text, meaning in zip(texts, meanings, strict=False) if meaning in (YES, NO)]
    numbers = {
        parse_number(text).with_point: at
        for at, text in enumerate(texts)
        if meanings[at] == NO and not is_no[at]
    }
    return BinaryColumn(
        words.spread(meanings, blank),
        are_marks=(bool(given) and _MARKS.issuperset(given)) or (is_named and NO not in meanings),
        are_words=not all(map(is_number, given)),
        problem=_stray(column, int((meanings == OTHER).argmax())) if OTHER in meanings else None,
        minus_one=column.holds(numbers[-1]) if -1 in numbers else "",
        has_zero=0 in numbers,
    )


def _stray(column: Column, position: int) -> Notice:
    is_amount = is_number(column.words.texts[position].as_py())
    return Notice(
        f"{column.holds(position)}, but a label must be 0/1, -1/1, yes/no, true/false or x/blank.",
        *([Remedy("for counts or shares, say above what a label is present", "present_above")] * is_amount),
        Remedy("correct it"),
        Remedy("say that it means no", "means_no"),
        Remedy("that it is unknown", "missing"),
    )


def _read_amounts(column: Column, blank: int) -> BinaryColumn:
    """Counts and shares."""
    options, words = column.options, column.words
    amounts = Column(
        column.table, column.name, replace(options, missing=options.missing + options.means_no), "numeric"
    )
    values, problem = np.asarray(amounts.values, float), amounts.typed.problem
    codes = np.where(np.isnan(values), UNKNOWN, values > (options.present_above or 0)).astype(np.int8)
    if options.means_no:
        codes[
            words.spread(
                np.array([is_among(text, options.means_no) for text in map(str, words.texts)]), False
            )
        ] = NO
    codes[words.codes < 0] = blank
    if problem:
        problem = Notice(problem.fact, *(way for way in problem.remedies if way.option != "nominal"))
    elif len(set(values[values < 0])) == 1 and (options.present_above or 0) >= 0:
        at = int(words.codes[(values < 0).argmax()])
        fact = f"{column.holds(at)}, which is no count or share."
        problem = Notice(fact, *_ways_to_read(words.texts[at].as_py(), options))
    return BinaryColumn(codes, problem=problem)


def _ways_to_read(code: str, options: ReadOptions) -> tuple[Remedy, Remedy]:
    return (
        Remedy(f"read {code} as unknown", "missing", (*options.missing, code)),
        Remedy(f"read {code} as no", "means_no", (*options.means_no, code)),
    )


def settle_labels(
    columns: dict[str, BinaryColumn], options: ReadOptions, notices: list[Notice]
) -> dict[str, np.ndarray]:
    """YES, NO or UNKNOWN for each row. What -1 and a blank mean follows from all the labels together."""
    minus_one = next((column.minus_one for column in columns.values() if column.minus_one), "")
    if minus_one and any(
        column.has_zero or (column.are_words and column.has(NO)) for column in columns.values()
    ):
        fact = f"{minus_one}, but the labels have another way to say no, so it may mean uncertain."
        raise ReadError(fact, *_ways_to_read("-1", options))
    # Tick boxes are exported as 1 or nothing. That reading is safe only if no label ever spells out a no.
    only_ticks = not any(column.has(NO) for column in columns.values())
    beside_marks = any(column.are_marks for column in columns.values())
    values, assumed = {}, []
    for name, column in columns.items():
        blank = column.codes == BLANK
        if not np.count_nonzero(blank):
            values[name] = column.codes
            continue
        is_no = column.are_marks or only_ticks or (beside_marks and blank.all())
        if options.blank_labels:
            is_no = options.blank_labels == "no"
        elif is_no and not column.are_marks:
            assumed.append(name)
        values[name] = np.where(blank, np.int8(NO if is_no else UNKNOWN), column.codes)
    if assumed:
        notices.append(Notice(f"A blank was read as no in {listed(assumed)}, where no is never written."))
    return values
