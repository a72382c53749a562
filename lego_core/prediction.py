"""A model applied to a file: a table of label sets, scores and the descriptions that each row meets."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lego_core.arrays.bits import distinct_label_sets
from lego_core.data.new_rows import load_new_rows
from lego_core.data.notices import Notice, warning
from lego_core.data.table import unique_names
from lego_core.mining.description import covers
from lego_core.model_file import Model
from lego_core.text.names import without_stem
from lego_core.text.phrases import counted, listed, quoted


@dataclass(frozen=True, eq=False)
class Predictions:
    """Each part has a row for each row of the file, in its order."""

    numbers: np.ndarray  # each row's number in the file, from 1 below the header
    identifiers: pd.DataFrame  # the file's columns that are neither attributes nor labels
    labels: pd.DataFrame  # 0 and 1
    scores: pd.DataFrame
    probabilities: pd.DataFrame  # no columns, unless the model calibrates them
    met: pd.DataFrame  # 0 and 1, a column for each description
    notices: tuple[Notice, ...]

    @cached_property
    def table(self) -> pd.DataFrame:
        sets, set_of, _ = distinct_label_sets(self.labels.to_numpy())
        short = pd.Index(list(without_stem(self.labels.columns).values()))
        names = np.array(["; ".join(short[member]) for member in sets.astype(bool)], dtype=object)
        parts = [
            pd.DataFrame({"row": self.numbers}),
            self.identifiers,
            pd.DataFrame({"predicted labels": names[set_of]}),
            self.labels.add_prefix("predicted: "),
            self.scores.add_prefix("score: "),
            self.probabilities.add_prefix("probability: "),
            self.met.add_prefix("meets: "),
        ]
        table = pd.concat(parts, axis=1)
        return table.set_axis(unique_names(table.columns, []), axis=1)


def predict_file(model: Model, source: Any, **options: Any) -> Predictions:
    """Apply a model to a file, whose columns are matched by name and read as the training data was.

    Parameters
    ----------
    model : Model
        From `fit_model` or `read_model`.
    source, **options
        As for `load`. The file needs no labels.

    Returns
    -------
    Predictions
        Its `table` is what `lego predict` writes, and its `notices` say what the reader noticed.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> model = lego.fit_model(data, lego.LegoClassifier("mlc45", attributes="O"))
    >>> lego.predict_file(model, data.X[:3]).table["row"].tolist()
    [1, 2, 3]
    """
    rows = load_new_rows(source, _template(model), model.reading, **options)
    prediction = model.classify(rows.X)
    known = [*model.kinds, *model.labels]
    return Predictions(
        rows.numbers,
        rows.others.drop(columns=known, errors="ignore").reset_index(drop=True),
        pd.DataFrame(prediction.labels, columns=model.labels),
        pd.DataFrame(prediction.scores, columns=model.labels),
        pd.DataFrame(prediction.probabilities, columns=model.labels)[
            model.labels * model.classifier.is_calibrated
        ],
        pd.DataFrame(
            covers(model.descriptions, rows.X).astype(np.int8), columns=list(map(str, model.descriptions))
        ),
        (*rows.notices, *map(warning, _doubts(model, rows.X))),
    )


def _template(model: Model) -> pd.DataFrame:
    """The columns' kinds, categories and typical numbers, so that a file is read as the training data was."""

    def column(name: str, kind: str) -> pd.Series:
        if kind == "numeric":
            return pd.Series(model.probe[name], dtype=float)
        return pd.Series(
            dtype="datetime64[s]" if kind == "date" else pd.CategoricalDtype(model.categories[name])
        )

    return pd.DataFrame({name: column(name, kind) for name, kind in model.needs.items()})


def _doubts(model: Model, X: pd.DataFrame) -> Iterator[str]:
    """What the model takes in its stride, but may be a slip in the file."""
    if empty := list(X.columns[X.isna().all()]):
        yield f"Every value is missing in {listed(empty)}."
    for name in X.columns.intersection(list(model.categories)):
        unseen = X[name][X[name].notna() & ~X[name].isin(model.categories[name])]
        if len(unseen):
            yield (
                f"{quoted(name)} has categories that training never saw, in {counted(len(unseen), 'row')}: "
                f"{listed(list(unseen.unique()), 5)}."
            )
