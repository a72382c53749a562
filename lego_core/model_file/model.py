"""A trained model: the classifier, with all that it takes to apply it to a new file."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd
import sklearn
from pydantic_core import to_jsonable_python

from lego_core import __version__
from lego_core.classifiers.base import MultiLabelMethod, Prediction
from lego_core.classifiers.registry import METHODS
from lego_core.concurrency.progress import Progress
from lego_core.data.dataset import Dataset
from lego_core.data.frames import Kind, as_numbers, kind_of
from lego_core.errors import LegoError
from lego_core.estimators import LegoClassifier, attribute_set
from lego_core.mining.description import Description

_PROBE_ROWS = 12


@dataclass(frozen=True, eq=False)
class Model:
    """What `fit_model` and `read_model` give. `classify` takes a DataFrame, and `predict_file` a file."""

    classifier: MultiLabelMethod
    descriptions: list[Description]
    attributes: str  # the attribute set: O, S or L
    kinds: dict[str, Kind]  # of every training attribute, in order
    categories: dict[str, list]  # of the nominal ones, commonest first
    reading: dict[str, Any]  # how the training file was read: the dataset's settings
    about: dict[str, Any]  # dataset, fingerprint, rows, method, learner, selector, cutoff, created, versions
    probe: dict[str, list]  # made-up rows, on which a loaded model must score as the saved one did

    @property
    def labels(self) -> list[str]:
        return list(self.classifier.label_names_)

    @property
    def needs(self) -> dict[str, str]:
        """The columns that a file must have. With descriptions alone, only those that they mention."""
        mentioned = {name for description in self.descriptions for name in description.attributes}
        return {
            name: kind for name, kind in self.kinds.items() if self.attributes != "S" or name in mentioned
        }

    @property
    def earned(self) -> str:
        """For a blend with descriptions, a sentence on what they earned; otherwise empty."""
        weight = getattr(self.classifier, "description_weight_", None)
        if weight is None or self.attributes != "L" or not self.descriptions:
            return ""
        if weight < 0.005:
            return "The descriptions earned no weight in the blend: they did not help on this data."
        return (
            f"The descriptions earned {weight:.0%} of the blend's weight. That share also draws on the "
            "attributes, so only an experiment can tell whether they help."
        )

    def classify(self, X: pd.DataFrame) -> Prediction:
        if missing := [name for name in self.needs if name not in X.columns]:
            raise LegoError(f"The data lacks columns that the model needs: {', '.join(map(repr, missing))}.")
        return self.classifier.classify(
            attribute_set(X.reindex(columns=list(self.kinds)), self.descriptions, self.attributes)
        )

    def probe_scores(self) -> np.ndarray:
        columns = {
            name: np.array(values).astype("datetime64[s]") if self.kinds[name] == "date" else values
            for name, values in self.probe.items()
        }
        return self.classify(pd.DataFrame(columns)).scores


def fit_model(dataset: Dataset, classifier: LegoClassifier, progress: Progress | None = None) -> Model:
    """Mine, select and train on all of a dataset's rows.

    Parameters
    ----------
    dataset : Dataset
        Its groups and adjust-only columns are respected.
    classifier : LegoClassifier
        It is fitted in place.
    progress : callable, optional
        Is told the share of the work that is done.

    Returns
    -------
    Model
        Ready for `write_model` and for `predict_file`.

    Examples
    --------
    >>> import lego_core as lego
    >>> lego.fit_model(lego.load("tidepools"), lego.LegoClassifier("br", "tree")).labels[:2]
    ['sea star', 'mussel']
    """
    classifier.fit(dataset.X, dataset.Y, dataset.groups, dataset.adjust_only, progress)
    method, learner, selector, _ = classifier.choices()
    named = isinstance(method, str)
    has_learner = named and METHODS[method].takes_learner
    kinds: dict[str, Kind] = {name: kind_of(column) for name, column in dataset.X.items()}
    categories = {name: _categories(dataset.X[name]) for name in kinds if kinds[name] == "nominal"}
    rng = np.random.default_rng(0)
    return Model(
        classifier.classifier_,
        classifier.features_.descriptions_,
        classifier.attributes,
        kinds,
        categories,
        json.loads(json.dumps(dataset.settings, default=to_jsonable_python)),
        {
            "dataset": dataset.name,
            "fingerprint": dataset.fingerprint,
            "rows": len(dataset.X),
            "method": method if named else type(method).__name__,
            "learner": str(learner) if has_learner else "",
            "selector": "" if classifier.attributes == "O" else selector,
            "cutoff": classifier.cutoff,
            "created": datetime.now(UTC).date().isoformat(),
            "versions": f"Multi-label LeGo {__version__} and scikit-learn {sklearn.__version__}",
        },
        {name: _made_up(column, categories.get(name), rng) for name, column in dataset.X.items()},
    )


def _categories(column: pd.Series) -> list:
    counts = column.value_counts()
    return [
        value if isinstance(value, int | float) else str(value) for value in counts[counts > 0].index.tolist()
    ]


def _made_up(column: pd.Series, categories: list | None, rng: np.random.Generator) -> list:
    """Values like the column's, which give none of its rows away."""
    if categories is not None:
        common = categories[:5] or [None]
        return [common[index] for index in rng.integers(len(common), size=_PROBE_ROWS)]
    numbers = as_numbers(column)
    known = numbers[np.isfinite(numbers)]
    low, high = np.quantile(known, [0.05, 0.95]) if known.size else (0, 1)
    return rng.uniform(low, high, _PROBE_ROWS).tolist()
