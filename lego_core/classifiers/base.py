"""What every multi-label method shares: checking and encoding input, and the shape of its answer."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from inspect import signature
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, MultiOutputMixin, is_classifier
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from lego_core.classifiers.kernels import KernelCache, Subproblem, batches
from lego_core.classifiers.learners.base import Learner, Submodel
from lego_core.classifiers.learners.wrapped import Wrapped
from lego_core.classifiers.registry import DEFAULT_LEARNER, LEARNERS
from lego_core.classifiers.savable import Savable
from lego_core.classifiers.training import TrainingSet
from lego_core.concurrency.blas import one_blas_thread
from lego_core.data.frames import training_columns
from lego_core.errors import LegoError

type RawPrediction = tuple[np.ndarray, np.ndarray, np.ndarray | int]  # label sets, probabilities, queries


@dataclass(frozen=True)
class Prediction:
    labels: np.ndarray  # (rows, labels), int8
    scores: np.ndarray  # (rows, labels), from 0 to 1; above ½ exactly where a label is predicted
    queries: np.ndarray  # (rows,), how many models were asked
    probabilities: np.ndarray  # (rows, labels): the scores before the cut-off is moved to ½


class MultiLabelClassifier(MultiOutputMixin, ClassifierMixin, BaseEstimator, ABC):
    """X may be a DataFrame (nominal, date and missing values too), an array or a sparse matrix."""

    @abstractmethod
    def classify(self, X: Any) -> Prediction:
        """Label sets, scores, probabilities and the number of models asked, in one pass."""

    def predict(self, X: Any) -> np.ndarray:
        """Zeros and ones, shape (rows, labels)."""
        return self.classify(X).labels

    def decision_function(self, X: Any) -> np.ndarray:
        """Scores from 0 to 1, shape (rows, labels). Predicted labels score above ½, and no others do."""
        return self.classify(X).scores

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each label's probability, shape (rows, labels). Only the blend calibrates them."""
        return self.classify(X).probabilities

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Tags:
        tags = accept_any_table(super().__sklearn_tags__())
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.multi_label = True
        return tags


def accept_any_table(tags: Tags) -> Tags:
    tags.input_tags.sparse = tags.input_tags.allow_nan = True
    tags.input_tags.categorical = tags.input_tags.string = True
    tags.target_tags.required = tags.target_tags.multi_output = True
    tags.target_tags.single_output = False
    return tags


class MultiLabelMethod(Savable, MultiLabelClassifier):
    """Checks and encodes the input. A method fills in `_fit` and `_classify`."""

    saved_state: ClassVar[tuple[str, ...]] = ("encoder_", "reference_", "label_names_")
    is_calibrated: ClassVar[bool] = False  # whether its probabilities can be taken at their word

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Learn from attributes X (rows, attributes) and zeros and ones y (rows, labels), sparse or not.

        Rows with the same value in `groups` are held out together wherever a method tests itself.
        """
        return self.fit_shared(TrainingSet(X, y, groups))

    def fit_shared(self, training: TrainingSet) -> Self:
        """As `fit`, reusing whatever other methods have worked out on this training set."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)  # a fit that fails must not leave a mixture of two models
        self.reference_ = np.empty((0, 0))  # the training rows, for methods that measure distances
        with one_blas_thread():
            self._fit(training)
        training.report(1)
        if training.has_names:
            self.feature_names_in_ = training.attributes.columns.to_numpy(dtype=object)
        self.n_features_in_ = training.attributes.shape[1]
        self.label_names_ = training.label_names
        self.classes_ = np.arange(len(training.label_names))
        return self

    @classmethod
    def blank(cls) -> Self:
        # The settings that only fitting needs are not saved, but scikit-learn expects them to be there.
        method = super().blank()
        for name, parameter in signature(cls).parameters.items():
            setattr(method, name, None if parameter.default is parameter.empty else parameter.default)
        return method

    def after_loading(self) -> None:
        self.feature_names_in_ = np.array(self.encoder_.names, dtype=object)
        self.n_features_in_ = len(self.encoder_.names)
        self.classes_ = np.arange(len(self.label_names_))

    def classify(self, X: Any) -> Prediction:
        """Label sets, scores, probabilities and the number of models asked, in one pass."""
        attributes = self._matched(X)
        labels = np.zeros((len(attributes), len(self.classes_)), dtype=np.int8)
        probabilities, queries = np.zeros(labels.shape), np.zeros(len(labels), dtype=np.int64)
        with one_blas_thread():
            for part, cache in self._batches(self.encoder_.transform(attributes)):
                labels[part], probabilities[part], queries[part] = self._classify(cache)
        probabilities = probabilities.clip(0, 1)
        return Prediction(labels, self._scores(labels, probabilities), queries, probabilities)

    def _scores(self, labels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        # A learner's probability can sit exactly on ½, or disagree with its own answer.
        return np.where(
            labels, np.maximum(probabilities, np.nextafter(0.5, 1)), np.minimum(probabilities, 0.5)
        )

    @abstractmethod
    def _fit(self, training: TrainingSet) -> None:
        """Set `encoder_` and whatever `_classify` needs."""

    @abstractmethod
    def _classify(self, cache: KernelCache) -> RawPrediction: ...

    def _encode(self, training: TrainingSet, scaled: bool, keep_rows: bool) -> KernelCache:
        self.encoder_, cache = training.encoded(scaled)
        if keep_rows:
            self.reference_ = cache.matrix
        return cache

    def _batches(self, matrix: np.ndarray) -> Iterator[tuple[slice, KernelCache]]:
        for part in batches(len(matrix), max(len(self.reference_), matrix.shape[1])):
            yield part, KernelCache(matrix[part], self.reference_)

    def _matched(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self, "classes_")
        return training_columns(X, self.encoder_.names, by_name=hasattr(self, "feature_names_in_"))


def seed_of(random_state: Any) -> int:
    """One seed for all sub-problems, drawn before any thread starts."""
    if isinstance(random_state, Integral):
        return int(random_state) % 2**32
    return int(check_random_state(random_state).randint(2**31))


def choose_learner(learner: Any, seed: int) -> Learner:
    if isinstance(learner, str):
        return LEARNERS[learner].build(seed)
    if isinstance(learner, BaseEstimator) and is_classifier(learner):
        return Wrapped(learner, seed, scaled=False)
    raise LegoError(
        f"{learner!r} is not a base learner. Choose from {', '.join(LEARNERS)}, "
        "or pass a scikit-learn classifier, such as GaussianNB()."
    )


class Reduction(MultiLabelMethod):
    """A method that splits the task into sub-problems for a base learner."""

    def __init__(
        self, learner: Any = DEFAULT_LEARNER, *, n_jobs: int | None = -1, random_state: Any = 0
    ) -> None:
        self.learner = learner
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _fit(self, training: TrainingSet) -> None:
        learner = choose_learner(self.learner, seed_of(self.random_state))
        self._encode(training, learner.scaled, learner.uses_distances)
        self._fit_models(training, learner)

    @abstractmethod
    def _fit_models(self, training: TrainingSet, learner: Learner) -> None: ...

    def _key(self, models: str) -> tuple:
        # With the repr, because a user's classifier may have been given other settings in between.
        return models, self.learner, repr(self.learner), self.random_state

    def _label_models(self, training: TrainingSet, learner: Learner) -> list[Submodel]:
        """One model for each label, fitted once for binary relevance and all pairwise methods."""
        cache = training.prepare(learner)
        problems = [lambda column=column: (Subproblem(cache), column) for column in training.labels.T]
        return training.shared(
            self._key("labels"),
            lambda: training.fit_models(learner, cache, problems, self.n_jobs),
        )


def predict_labels(models: list[Submodel], cache: KernelCache) -> tuple[np.ndarray, np.ndarray]:
    """What each label's own model says and its probability, both of shape (rows, labels)."""
    answers, weights = zip(*(model.predict_with_scores(Subproblem(cache)) for model in models), strict=True)
    return np.column_stack(answers).astype(bool), np.column_stack([weight[:, 1] for weight in weights])
