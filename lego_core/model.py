"""Descriptions as attributes, and a classifier that learns from them."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from lego_core.classifiers import make_method
from lego_core.data.frames import as_tables, training_columns
from lego_core.errors import LegoError
from lego_core.mining.description import Description, covers
from lego_core.mining.search import mine
from lego_core.mining.settings import MiningSettings
from lego_core.selection import ATTRIBUTE_SETS, SELECTORS, check_choice, check_size, select


def find_descriptions(
    X: pd.DataFrame,
    Y: pd.DataFrame,
    mining: MiningSettings,
    selectors: Sequence[str],
    size: int | None,
    seed: int,
    n_jobs: int,
) -> dict[str, list[Description]]:
    """Mine once, and let each selector take `size` descriptions: by default, one for each attribute."""
    result = mine(X, Y, n_jobs=n_jobs, random_state=seed, **asdict(mining))
    picks = select(
        selectors, lambda at: result.covers(X, at), len(result), Y.to_numpy(), size or X.shape[1], seed
    )
    return {name: [result.descriptions[i] for i in positions] for name, positions in picks.items()}


def attribute_set(X: pd.DataFrame, descriptions: Sequence[Description], attributes: str) -> pd.DataFrame:
    """The original attributes (O), a 0/1 column for each description (S), or both (L)."""
    if attributes == "O":
        return X
    if attributes == "S" and not descriptions:
        raise LegoError(
            "The search found no description, so attribute set S is empty. Widen the coverage range."
        )
    names = _description_names(X.columns, descriptions)
    described = pd.DataFrame(covers(descriptions, X).astype(np.int8), index=X.index, columns=names)
    return described if attributes == "S" else pd.concat([X, described], axis=1)


def _description_names(originals: Any, descriptions: Sequence[Description]) -> list[str]:
    """Each rule's text, in as many brackets as it takes to differ from every other column."""
    taken, names = set(originals), []
    for description in descriptions:
        name = f"[{description}]"
        while name in taken:
            name = f"[{name}]"
        taken.add(name)
        names.append(name)
    return names


class LegoFeatures(TransformerMixin, BaseEstimator):
    """Mines the training rows, selects `size` descriptions, and turns each into a 0/1 column.

    `attributes` is "O" (the original columns alone), "S" (the descriptions alone) or "L" (both).
    """

    def __init__(
        self,
        mining: MiningSettings | None = None,
        selector: str = "random",
        size: int | None = None,
        attributes: str = "L",
        random_state: int = 0,
        n_jobs: int = -1,
    ) -> None:
        self.mining = mining
        self.selector = selector
        self.size = size
        self.attributes = attributes
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """X: (rows, attributes). y: (rows, labels) of 0 and 1."""
        check_choice("attribute set", self.attributes, ATTRIBUTE_SETS)
        check_choice("selector", self.selector, SELECTORS)
        check_size(self.size)
        X, Y = as_tables(X, y)
        self.descriptions_: list[Description] = []
        if self.attributes != "O":
            mining = self.mining or MiningSettings()
            found = find_descriptions(
                X, Y, mining, [self.selector], self.size, self.random_state, self.n_jobs
            )
            self.descriptions_ = found[self.selector]
        self.feature_names_in_ = X.columns.to_numpy(dtype=object)
        self.n_features_in_ = X.shape[1]
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        return attribute_set(self._known_columns(X), self.descriptions_, self.attributes)

    def covers(self, X: Any) -> np.ndarray:
        """Which descriptions each row meets: bool (rows, descriptions)."""
        return covers(self.descriptions_, self._known_columns(X))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        originals = [] if self.attributes == "S" else list(self.feature_names_in_)
        return np.array(originals + _description_names(self.feature_names_in_, self.descriptions_), object)

    def _known_columns(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        return training_columns(X, list(self.feature_names_in_))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.sparse = True
        tags.target_tags.required = tags.target_tags.multi_output = True
        return tags


class LegoClassifier(ClassifierMixin, BaseEstimator):
    """`LegoFeatures`, then a multi-label classifier.

    `method` is a name, built with `learner` and `threshold`, or one of the package's classifiers as it is.
    """

    def __init__(
        self,
        method: Any = "br",
        learner: Any = "svm-rbf",
        threshold: float = 0.2,
        mining: MiningSettings | None = None,
        selector: str = "random",
        size: int | None = None,
        attributes: str = "L",
        random_state: int = 0,
        n_jobs: int = -1,
    ) -> None:
        self.method = method
        self.learner = learner
        self.threshold = threshold
        self.mining = mining
        self.selector = selector
        self.size = size
        self.attributes = attributes
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """X: (rows, attributes). y: (rows, labels) of 0 and 1."""
        X, Y = as_tables(X, y)
        shared: dict[str, Any] = {"random_state": self.random_state, "n_jobs": self.n_jobs}
        if isinstance(self.method, str):
            classifier = make_method(self.method, self.learner, threshold=self.threshold, **shared)
        else:
            classifier = clone(self.method)
        self.features_ = LegoFeatures(self.mining, self.selector, self.size, self.attributes, **shared)
        self.classifier_ = classifier.fit(self.features_.fit(X, Y).transform(X), Y)
        self.labels_ = list(Y.columns)
        self.classes_ = self.classifier_.classes_
        self.feature_names_in_ = self.features_.feature_names_in_
        self.n_features_in_ = self.features_.n_features_in_
        return self

    def classify(self, X: Any) -> Any:
        """Label sets, scores and the models queried for each row, in one pass."""
        check_is_fitted(self)
        return self.classifier_.classify(self.features_.transform(X))

    def predict(self, X: Any) -> np.ndarray:
        """0 and 1: (rows, labels)."""
        return self.classify(X).labels

    def decision_function(self, X: Any) -> np.ndarray:
        """Scores: (rows, labels). On each row, the predicted labels outscore the rest."""
        return self.classify(X).scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = LegoFeatures().__sklearn_tags__().input_tags
        tags.classifier_tags.multi_label = tags.target_tags.multi_output = True
        return tags
