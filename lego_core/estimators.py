"""Descriptions as attributes, and a classifier that learns from them."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lego_core.classifiers.base import MultiLabelClassifier, Prediction, accept_any_table, seed_of
from lego_core.classifiers.choice import make_method
from lego_core.classifiers.registry import (
    DEFAULT_CUTOFF,
    DEFAULT_LEARNER,
    DEFAULT_METHOD,
    DEFAULT_THRESHOLD,
    METHODS,
)
from lego_core.classifiers.training import TrainingSet, training_tables
from lego_core.concurrency.progress import Progress, stretch
from lego_core.data.frames import training_columns
from lego_core.entries import check_choice
from lego_core.errors import LegoError
from lego_core.mining.description import Description, covers
from lego_core.mining.search import mine
from lego_core.mining.settings import MiningSettings
from lego_core.selection import (
    ATTRIBUTE_SETS,
    DEFAULT_ATTRIBUTES,
    DEFAULT_SELECTOR,
    SELECTORS,
    select,
)
from lego_core.validation import check_count


def find_descriptions(
    X: pd.DataFrame,
    Y: pd.DataFrame,
    mining: MiningSettings,
    selectors: Sequence[str],
    size: int | None,
    seed: int,
    n_jobs: int,
    groups: Any = None,
    adjust_only: Any = None,
    progress: Progress | None = None,
) -> dict[str, list[Description]]:
    """Mine once, and let each selector take `size` descriptions: by default, one for each attribute."""
    if Y.shape[1] == 1:  # no link, so nothing to find
        return {name: [] for name in selectors}
    roles = {"groups": groups, "adjust_only": adjust_only}
    result = mine(X, Y, permutations=0, n_jobs=n_jobs, progress=progress, **roles, **asdict(mining))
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
    """Mine the training rows, select descriptions, and turn each into a 0/1 column.

    Parameters
    ----------
    mining : MiningSettings, optional
        By default, those of `mine`.
    selector : str, default="random"
        Picks the descriptions: "random", "diverse", or "chi2-" or "gain-" with "br", "lp" or "mc".
    size : int, optional
        How many to pick. By default, one for each attribute.
    attributes : {"O", "S", "L"}, default="L"
        The original attributes, the descriptions alone, or both.
    random_state : int, default=0
        Seeds the random selector.
    n_jobs : int, default=-1
        Threads; -1 for all cores. The result is the same for any number.

    Attributes
    ----------
    descriptions_ : list of Description
        Those that were picked, best first.

    References
    ----------
    Duivesteijn, W. (2013). Exceptional Model Mining, chapter 9.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> features = lego.LegoFeatures(selector="diverse", size=5, attributes="S").fit(data.X, data.Y)
    >>> features.transform(data.X[:3]).shape
    (3, 5)
    """

    def __init__(
        self,
        mining: MiningSettings | None = None,
        selector: str = DEFAULT_SELECTOR,
        size: int | None = None,
        attributes: str = DEFAULT_ATTRIBUTES,
        random_state: int = 0,
        n_jobs: int = -1,
    ) -> None:
        self.mining = mining
        self.selector = selector
        self.size = size
        self.attributes = attributes
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self, X: Any, y: Any, groups: Any = None, adjust_only: Any = None, progress: Progress | None = None
    ) -> Self:
        """Mine attributes X (rows, attributes) and 0/1 labels y (rows, labels). The rest is as for `mine`."""
        check_choice("attribute set", self.attributes, ATTRIBUTE_SETS)
        check_choice("selector", self.selector, SELECTORS)
        if self.size is not None:
            check_count("The number of descriptions", self.size)
        X, Y = training_tables(X, y)
        self.descriptions_: list[Description] = []
        if self.attributes != "O":
            mining = self.mining or MiningSettings()
            found = find_descriptions(
                X,
                Y,
                mining,
                [self.selector],
                self.size,
                self.random_state,
                self.n_jobs,
                groups,
                adjust_only,
                progress,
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

    def __sklearn_tags__(self) -> Tags:
        return accept_any_table(super().__sklearn_tags__())


class LegoClassifier(MultiLabelClassifier):
    """Mine and select descriptions, as `LegoFeatures` does, and fit a multi-label classifier with them.

    Parameters
    ----------
    method : str or estimator, optional
        A method's key, or any scikit-learn multi-label estimator, which keeps its own settings. By default
        "blend", or "br" if a learner is named.
    learner : str or classifier, optional
        A base learner's key, or any scikit-learn classifier, for the methods that take one. By default
        "svm-rbf".
    threshold : float, default=0.2
        Of the two-stage methods.
    mining : MiningSettings, optional
        By default, those of `mine`.
    selector : str, optional
        By default, the selector and size that suit the blend, and "random" for any other method.
    size : int, optional
        How many descriptions to pick. With a selector, by default one for each attribute.
    attributes : {"O", "S", "L"}, default="L"
        The original attributes, the descriptions alone, or both.
    random_state : int, default=0
        Seeds the random selector and the method.
    n_jobs : int, default=-1
        Threads; -1 for all cores. The result is the same for any number.
    cutoff : {"own", "hamming_loss", "cardinality"}, default="own"
        How scores become label sets. The blend's own cut-off aims at micro F1, and "hamming_loss" changes
        that. "cardinality" makes any method predict as many labels as the training rows have.

    Attributes
    ----------
    features_ : LegoFeatures
        Its `descriptions_` are those that were picked.
    classifier_ : estimator
        The fitted method. A blend's `description_weight_` tells what the descriptions earned.
    labels_ : list of str
        The labels' names, in the order of the output's columns.

    References
    ----------
    Duivesteijn, W. (2013). Exceptional Model Mining, chapter 9.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> model = lego.LegoClassifier().fit(data.X[:400], data.Y[:400])
    >>> model.predict_proba(data.X[400:403]).shape
    (3, 8)
    """

    def __init__(
        self,
        method: Any = None,
        learner: Any = None,
        threshold: float = DEFAULT_THRESHOLD,
        mining: MiningSettings | None = None,
        selector: str | None = None,
        size: int | None = None,
        attributes: str = DEFAULT_ATTRIBUTES,
        random_state: int = 0,
        n_jobs: int = -1,
        cutoff: str = DEFAULT_CUTOFF,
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
        self.cutoff = cutoff

    @property
    def mining_share(self) -> float:
        """The part of a fit's progress that stands for the search."""
        return 0.0 if self.attributes == "O" else 0.3

    def choices(self) -> tuple[Any, Any, str, int | None]:
        """The method, learner, selector and size, with the defaults filled in."""
        method = self.method if self.method is not None else DEFAULT_METHOD if self.learner is None else "br"
        selector, size = self.selector, self.size
        if selector is None:
            suited = METHODS[method].selection if isinstance(method, str) else None
            selector, suited_size = suited or (DEFAULT_SELECTOR, None)
            size = suited_size if size is None else size
        return method, DEFAULT_LEARNER if self.learner is None else self.learner, selector, size

    def fit(
        self, X: Any, y: Any, groups: Any = None, adjust_only: Any = None, progress: Progress | None = None
    ) -> Self:
        """Learn from attributes X (rows, attributes) and 0/1 labels y (rows, labels), sparse or not.

        `groups` and `adjust_only` are a dataset's, as for `mine`. `progress` is told the share that is done.
        """
        method, learner, selector, size = self.choices()
        shared: dict[str, Any] = {"random_state": seed_of(self.random_state), "n_jobs": self.n_jobs}
        settings = {"threshold": self.threshold, "cutoff": self.cutoff, **shared}
        make_method(method, learner, **settings)  # refuses a wrong choice before the search
        X, Y = training_tables(X, y)
        mined = self.mining_share
        features = LegoFeatures(self.mining, selector, size, self.attributes, **shared)
        features.fit(X, Y, groups, adjust_only, stretch(progress, 0, 0.9 * mined))  # then it selects
        training = TrainingSet(features.transform(X), Y, groups, stretch(progress, mined, 1))
        training.report(0)
        classifier = make_method(method, learner, n_descriptions=len(features.descriptions_), **settings)
        self.classifier_, self.features_ = classifier.fit_shared(training), features
        self.labels_ = list(Y.columns)
        self.classes_ = self.classifier_.classes_
        self.feature_names_in_ = features.feature_names_in_
        self.n_features_in_ = features.n_features_in_
        return self

    def classify(self, X: Any) -> Prediction:
        """Label sets, scores, probabilities and the number of models asked, in one pass."""
        check_is_fitted(self)
        return self.classifier_.classify(self.features_.transform(X))
