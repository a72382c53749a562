"""Labels that have a column each: 0/1, -1/1, yes/no, true/false or x/blank."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from lego_core.data.cells import head_of
from lego_core.data.inference.columns import Column
from lego_core.data.inference.numbers import is_number, parse_number
from lego_core.data.notices import Notice, Remedy
from lego_core.data.table import categories, has_more_values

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
class Answers:
    codes: np.ndarray  # one of the five constants for each row
    are_marks: bool = False  # ticks only, so a blank means no
    are_words: bool = False
    problem: Notice | None = None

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
    return len(text) > 1 and column.name.casefold().rstrip("])").endswith(text.casefold())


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


def may_be_answers(column: Column) -> bool:
    """A quick look that rules out most attributes."""
    values = column.typed.values
    if isinstance(values, np.ndarray) and values.dtype == np.int8:
        return True
    if isinstance(values, np.ndarray) and not column.typed.problem:
        start = values[:30].tolist() if values.dtype.kind == "f" else []
        return 2 * len([value for value in start if value in _CODES or value != value]) > len(start)
    head = head_of(column.cells, 30)
    fitting = {text for text in set(head) if not text or column.is_gap(text) or code_of(text) != OTHER}
    fitting |= {text for text in set(head) if _repeats_name(column, text)}
    return 2 * sum(text in fitting for text in head) >= len(head)


def read_answers(column: Column) -> Answers:
    values = column.typed.values
    if isinstance(values, np.ndarray) and values.dtype == np.int8:
        return Answers(values)
    if (
        isinstance(cells := column.cells, pd.Categorical)
        and (cells.dtype is categories(("0", "1")) or cells.categories.tolist() == ["0", "1"])
        and not column.options.missing
    ):
        codes = cells.codes
        return Answers(np.where(codes < 0, np.int8(UNKNOWN), codes))
    words = column.words
    texts = words.texts[:_MOST_SPELLINGS].to_pylist()
    meanings = np.full(len(words.texts), OTHER, np.int8)
    meanings[: len(texts)] = [UNKNOWN if column.is_gap(text) else code_of(text) for text in texts]
    if len(texts) == 1 and meanings[0] == OTHER:
        if _repeats_name(column, texts[0]):
            return Answers((words.codes == 0).astype(np.int8), are_marks=True, are_words=True)
        if is_worded_tick(column):
            return Answers(words.spread(np.array([YES], np.int8), BLANK), are_words=not is_number(texts[0]))
    stated = column.table.strict and not isinstance(column.cells, pa.Array)
    codes = words.spread(meanings, UNKNOWN if stated else BLANK)
    noes = {parse_number(text).with_point: at for at, text in enumerate(texts) if meanings[at] == NO}
    problem = None
    if (meanings == OTHER).any():
        problem = Notice(
            f"{column.holds(int((meanings == OTHER).argmax()))}, but a label must be 0/1, -1/1, yes/no, "
            "true/false or x/blank.",
            Remedy("correct it"),
            Remedy("declare that value missing", "missing"),
        )
    elif 0 in noes and -1 in noes:
        problem = Notice(
            f"{column.holds(noes[-1])}, and also 0, so it is unclear which means no.",
            Remedy("correct it"),
            Remedy("declare one of them missing", "missing"),
        )
    given = [text.casefold() for text, meaning in zip(texts, meanings, strict=False) if meaning in (YES, NO)]
    are_words = isinstance(column.cells, pd.Categorical | pa.Array) and any(
        text in _SPELLINGS for text in given
    )
    return Answers(codes, bool(given) and _MARKS.issuperset(given), are_words, problem)


def as_label_values(answers: dict[str, Answers]) -> tuple[dict[str, np.ndarray], list[str]]:
    """YES, NO or UNKNOWN for each row, and the 1/blank columns, in which a blank was taken for no."""
    # Tick boxes are exported as 1 or nothing. That reading is safe only if no label ever spells out a no.
    only_ticks = not any(column.has(NO) for column in answers.values())
    beside_marks = any(column.are_marks for column in answers.values())
    values, assumed = {}, []
    for name, column in answers.items():
        blank = column.codes == BLANK
        if not np.count_nonzero(blank):
            values[name] = column.codes
            continue
        is_no = column.are_marks or only_ticks or (beside_marks and blank.all())
        if is_no and not column.are_marks:
            assumed.append(name)
        values[name] = np.where(blank, np.int8(NO if is_no else UNKNOWN), column.codes)
    return values, assumed
