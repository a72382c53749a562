"""Scores that were computed elsewhere, from a long or wide table to a table of measures."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from lego_core.data.cells import as_texts, tidy
from lego_core.data.inference.interpret import type_columns
from lego_core.data.inference.numbers import is_number
from lego_core.data.load import Source, name_of, read_source
from lego_core.data.notices import ReadError
from lego_core.data.options import ReadOptions
from lego_core.data.table import Table
from lego_core.errors import LegoError
from lego_core.evaluation.factors import SETTINGS, title_of
from lego_core.evaluation.measures import LOWER_IS_BETTER, MEASURES
from lego_core.storage.records import Record
from lego_core.text.phrases import counted, joined, listed, quoted

MAX_SCORES, MAX_METHODS = 2_000_000, 60
_KEYS = ("dataset", "fold", "repeat", *SETTINGS, "measure")
# What a column may be called, once `_bare` has taken away all but its letters.
_NAMES = {
    "dataset": "(dataset|data|benchmark|task|problem)s?(name)?",
    "method": "(method|algorithm|classifier|model|approach|estimator|system)s?(name)?",
    "measure": "(measure|metric)s?(name)?",
    "fold": "(cv)?(fold|split)(id|number|nr)?",
    "repeat": "repeat|repetition|run|seed",
    "learner": "(base)?learner",
    "selector": "selector",
    "attributes": "attributes|attributeset",
    "value": "value|score|result|mean",
}
_SUMMARY = re.compile(r"(mean|average|avg|median)(ranks?|score)?|ranks?|total|overall|wins?")
_SPREAD = re.compile(r"(?:^|[\W_])(sd|std|stdev|sem|stderr|variance)(?:$|[\W_])|^±", re.IGNORECASE)
_LOSS = re.compile(
    r"↓|loss|error|entropy|perplexity|brier|latency|(?<![a-z])(run|fit|train|test)?time(?![a-z])"
    r"|(?<![a-z])(err|r?mse|mae|mape|nll|ece|[ew]er|f[pn]r|hl|rl|oe|hamming|cost|seconds|secs?|ms|memory)"
    r"(?![a-z])"
)
# After a score, papers print its spread, its rank or a mark of significance.
_TRIMMINGS = re.compile(r"(?<=[\d%])\s*(±.*|\+/?-.*|\(.*\)|[*•◦°†‡]+)$")


class Scores(Record):
    """A table of scores from elsewhere.

    Attributes
    ----------
    title : str
    notices : list of str
        What was decided while reading it.
    """

    FORMAT = "scores"
    INDENT = None

    title: str
    notices: list[str]
    # Dataset, fold, repeat, attribute set, selector, method, learner, measure and value.
    rows: list[tuple[str, int, int, Literal["", "O", "S", "L"], str, str, str, str, float]]

    def directions(self, lower_is_better: Collection[str] | None = None) -> dict[str, bool]:
        """Whether lower is better, for each measure that is not one of ours. By default its name decides."""
        names = [name for name in dict.fromkeys(row[-2] for row in self.rows) if name not in MEASURES]
        if lower_is_better is None:
            return {name: _sounds_like_a_loss(name) for name in names}
        wanted = {_bare(name): name for name in lower_is_better}
        known = {*map(_bare, names), *(_bare(key) for key, m in MEASURES.items() if not m.higher_is_better)}
        if unknown := [name for bare, name in wanted.items() if bare not in known]:
            raise LegoError(f"{quoted(unknown[0])} is not among the file's own measures: {listed(names)}.")
        return {name: _bare(name) in wanted for name in names}

    def measures(self, lower_is_better: Collection[str] | None = None) -> pd.DataFrame:
        """The scores in the form of `Run.measures`. A measure for which lower is better ends in ↓."""
        table = pd.DataFrame(self.rows, columns=[*_KEYS, "value"])
        names = {
            name: _without_arrow(name) + LOWER_IS_BETTER * lower
            for name, lower in self.directions(lower_is_better).items()
        }
        table["measure"] = table["measure"].replace(names)
        return table if table["repeat"].max() > 1 else table.drop(columns="repeat")


def read_scores(source: Source, **options: Any) -> Scores:
    """Read scores that were computed elsewhere, to rank, tabulate and draw them like a run's.

    Parameters
    ----------
    source : path or DataFrame
        Long: the columns dataset, method, measure and value, and optionally fold and repeat. Wide: without
        value, and with a column for each method, measure, dataset or fold, whichever comes first that has
        no column of its own. Measures may have any name.
    **options
        How to read the file, as for `load`: ``sheet``, ``separator``, ``decimal``, ``missing``, ``ignore``.

    Returns
    -------
    Scores
        Its `measures()` go wherever a run's do.

    Examples
    --------
    >>> import pandas as pd
    >>> wide = pd.DataFrame({"dataset": ["Reef", "Shore"], "Mine": [0.7, 0.6], "Theirs": [0.6, 0.4]})
    >>> read_scores(wide).measures()[["dataset", "method", "measure", "value"]]
      dataset  method measure  value
    0    Reef    Mine   Score    0.7
    1    Reef  Theirs   Score    0.6
    2   Shore    Mine   Score    0.6
    3   Shore  Theirs   Score    0.4
    """
    reading = ReadOptions.of(**options)
    table = read_source(source, reading)
    notices, title = list(map(str, table.notices)), name_of(table)
    roles, wide = _roles(table, reading, notices)
    if len(table.lines) * len(wide) > MAX_SCORES:
        raise LegoError(f"{table.source} has more than the limit of {MAX_SCORES:,} scores.")
    table = _without_summaries(table, roles, notices)
    keys = _key_columns(table, roles, notices)
    across = "" if "value" in roles else _across(table, roles, wide)
    values = _numbers(table, wide, reading, one_scale=across in ("method", "fold"))
    long = keys.loc[keys.index.repeat(len(wide))].assign(value=values.ravel())
    if across:
        long[across] = wide * len(keys)
        notices.append(f"Each of the columns {listed(wide)} was read as a {across}.")
    named = title if _our_measure(title) in MEASURES else "Score"
    defaults = dict.fromkeys(_KEYS, "") | {"dataset": title, "measure": named}
    long = long.assign(**{key: default for key, default in defaults.items() if key not in long})
    long = _numbered(_checked(long.assign(measure=long["measure"].map(_our_measure)), table))
    return Scores(title=title, notices=notices, rows=long[[*_KEYS, "value"]].to_numpy().tolist())


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _is_summary(name: str) -> bool:
    return bool(_SUMMARY.fullmatch(_bare(name)))


def _without_arrow(name: str) -> str:
    return re.sub(r"\s*\(?[↑↓]\)?\s*", " ", name).strip() or name


def _sounds_like_a_loss(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    return "↑" not in name and bool(_LOSS.search(words))


_OURS = {_bare(text): key for key, measure in MEASURES.items() for text in (key, measure.title)}


def _our_measure(name: str) -> str:
    """Our key for a measure that we know by this name, unless an arrow says that it runs the other way."""
    key = _OURS.get(_bare(name))
    return key if key and "↑↓"[MEASURES[key].higher_is_better] not in name else name


def _texts(table: Table, name: str) -> list[str]:
    return [" ".join(tidy(text or "").split()) for text in as_texts(table.columns[name]).to_pylist()]


def _roles(table: Table, reading: ReadOptions, notices: list[str]) -> tuple[dict[str, str], list[str]]:
    """The column that plays each role, and the columns that hold scores."""
    ignored = set(map(_bare, reading.ignore))
    names = [name for name in table.columns if _bare(name) not in ignored]
    roles: dict[str, str] = {}
    for role, spellings in _NAMES.items():
        for name in [name for name in names if re.fullmatch(spellings, _bare(name))][:1]:
            if role != "attributes" or set(_texts(table, name)) <= {"O", "S", "L", ""}:
                roles[role] = name
    if not {"dataset", "method"} & set(roles):
        raise LegoError(
            f"{table.source} is no table of scores: it has no column named dataset or method, only "
            f"{listed(names)}. Rename the column that names the rows."
        )
    others = [name for name in names if name not in roles.values() and not _is_row_number(table, name)]
    is_mean_of_the_others = others and _is_summary(roles.get("value", "")) and "measure" not in roles
    if "method" not in roles or (is_mean_of_the_others and not any(map(_SPREAD.search, others))):
        others += [roles.pop("value")] if "value" in roles else []
    wide = [name for name in others if not _is_summary(name) and not _SPREAD.search(name)]
    wide = [name for name in wide if any(is_number(_TRIMMINGS.sub("", text)) for text in _texts(table, name))]
    wide = [roles["value"]] if "value" in roles else wide
    if unused := [name for name in others if name not in wide]:
        notices.append(f"Not read: {listed(unused)}.")
    if not wide:
        raise LegoError(f"{table.source} has no scores. Add a column named value, or one for each measure.")
    return roles, wide


def _is_row_number(table: Table, name: str) -> bool:
    """Whether this is the column of row numbers that pandas and R write in front of a table."""
    texts = _texts(table, name) if name == next(iter(table.columns)) else []
    return bool(texts) and all(map(str.isdecimal, texts)) and len(set(texts)) == len(texts)


def _across(table: Table, roles: dict[str, str], wide: list[str]) -> str:
    """What the columns of a wide table stand for."""
    if "method" not in roles:
        return "method"
    if all(re.fullmatch(r"(fold|split)\d+", _bare(name)) for name in wide) and "fold" not in roles:
        return "fold"
    are_measures = "dataset" in roles or any(_our_measure(name) in MEASURES for name in wide)
    for factor in ("measure",) * are_measures + ("dataset", "fold"):
        if factor not in roles:
            return factor
    raise LegoError(f"Which column of {table.source} holds the scores? Name it value: {listed(wide)}.")


def _without_summaries(table: Table, roles: dict[str, str], notices: list[str]) -> Table:
    """Rows of means or mean ranks, and a row of units below the header."""
    keys = pd.DataFrame({role: _texts(table, name) for role, name in roles.items() if role != "value"})
    extra = (keys == "").all(axis=1).cummin()
    for role in {"dataset", "method", "fold"} & set(keys):
        found = keys[role].isin(
            [name for name in set(keys[role]) if _is_summary(name) or _bare(name) in ("sd", "std")]
        )
        extra |= found & (not found.all())
    if not extra.any() or extra.all():
        return table
    first = table.place(extra.argmax())
    notices.append(f"Left out: {counted(extra.sum(), 'row')} of summaries or units, from {first}.")
    return table.take(np.flatnonzero(~extra))


def _key_columns(table: Table, roles: dict[str, str], notices: list[str]) -> pd.DataFrame:
    keys = pd.DataFrame({role: _texts(table, name) for role, name in roles.items() if role != "value"})
    for role in [role for role in ("dataset", "method", "measure", "fold", "repeat") if role in keys]:
        if (blank := keys[role] == "").iloc[0]:
            raise LegoError(f"Column {quoted(roles[role])} is empty in {table.place(0)}. Fill it in.")
        if blank.any():  # as merged cells are saved
            place = table.place(blank.argmax())
            notices.append(f"An empty {role} was taken from the row above, as in {place}.")
        names = keys[role].mask(blank).ffill()
        spelled = names.str.normalize("NFKC").str.casefold().str.rstrip(".")
        keys[role] = names.groupby(spelled).transform("first")
    return keys


def _numbers(table: Table, names: list[str], reading: ReadOptions, one_scale: bool) -> np.ndarray:
    """Shape (rows, columns), with NaN for a score that is missing."""
    columns = {name: table.columns[name] for name in names}
    for name, cells in columns.items():
        if not isinstance(cells, np.ndarray):
            columns[name] = pa.array(
                [_TRIMMINGS.sub("", text) or None for text in _texts(table, name)], "string"
            )
    typed = type_columns(replace(table, columns=columns), reading, dict.fromkeys(names, "numeric")).columns
    for column in typed.values():
        if problem := column.typed.problem:
            remedies = [remedy for remedy in problem.remedies if remedy.option in ("decimal", "missing")]
            raise ReadError(problem.fact, *remedies)
    units = {column.typed.unit: name for name, column in typed.items()}
    if one_scale and len(units) > 1:
        raise LegoError(f"{listed(list(units.values()))} in {table.source} have different units. Use one.")
    return np.column_stack([np.asarray(column.values, float) for column in typed.values()])


def _checked(long: pd.DataFrame, table: Table) -> pd.DataFrame:
    """`long` is indexed by the rows of `table`."""
    if long["value"].isna().all():
        raise LegoError(f"{table.source} has no scores: its columns of numbers are empty.")
    same = long[list(_KEYS)].assign(measure=long["measure"].map(_without_arrow))
    if (twice := same.duplicated().to_numpy()).any():
        row = long.iloc[twice.argmax()]
        raise LegoError(
            f"There is a second {quoted(title_of('measure', row['measure']))} for {quoted(row['method'])} on "
            f"{quoted(row['dataset'])} in {table.place(long.index[twice.argmax()])}. "
            "If these are folds, add a column named fold."
        )
    for factor in SETTINGS:
        levels = long[factor].unique()
        if len(levels) > MAX_METHODS:
            raise LegoError(
                f"{table.source} names {len(levels):,} {factor}s, and {MAX_METHODS} is the limit."
            )
        if len({title_of(factor, level) for level in levels}) < len(levels):
            raise LegoError(f"Two of the {factor}s in {table.source} are the same: {joined(levels)}.")
    return long


def _numbered(long: pd.DataFrame) -> pd.DataFrame:
    """With folds and repeats counted from 1 in each dataset. Seeds without folds count as folds."""
    long = long.reset_index(drop=True)
    if not long["fold"].any():
        long = long.assign(fold=long["repeat"], repeat="")
    both = long["repeat"] + "\n" + long["fold"]

    def numbers(names: pd.Series) -> pd.Series:
        return names.groupby(long["dataset"]).transform(lambda each: each.factorize()[0] + 1).astype(int)

    return long.assign(fold=numbers(both), repeat=numbers(long["repeat"]))
