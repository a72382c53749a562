"""What every multi-label method shares: checking and encoding input, and the shape of its answer."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, MultiOutputMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from lego_core.classifiers.learners.base import Learner, Model
from lego_core.classifiers.learners.choice import choose_learner
from lego_core.classifiers.registry import DEFAULT_LEARNER
from lego_core.classifiers.space import Sample, Space, batches
from lego_core.classifiers.training import TrainingSet, fit_models, single_threaded_algebra
from lego_core.data.frames import training_columns
from lego_core.errors import LegoError

Answer = tuple[np.ndarray, np.ndarray, np.ndarray | int]  # label sets, scores, queries


@dataclass(frozen=True)
class Prediction:
    labels: np.ndarray  # (rows, labels), int8
    scores: np.ndarray  # (rows, labels), from 0 to 1; above ½ exactly where a label is predicted
    queries: np.ndarray  # (rows,), how many models were asked


class MultiLabelMethod(MultiOutputMixin, ClassifierMixin, BaseEstimator, ABC):
    """X may be a DataFrame (nominal, date and missing values too), an array or a sparse matrix."""

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from attributes X (rows, attributes) and zeros and ones y (rows, labels)."""
        return self.fit_shared(TrainingSet(X, y))

    def fit_shared(self, training: TrainingSet) -> Self:
        """As `fit`, reusing whatever other methods have worked out on this training set."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)  # a fit that fails must not leave a mixture of two models
        self.reference_ = np.empty((0, 0))  # the training rows, for methods that measure distances
        with single_threaded_algebra():
            self._fit(training)
        if training.has_names:
            self.feature_names_in_ = training.attributes.columns.to_numpy(dtype=object)
        self.n_features_in_ = training.attributes.shape[1]
        self.label_names_ = training.label_names
        self.classes_ = np.arange(len(training.label_names))
        return self

    def classify(self, X: Any) -> Prediction:
        """Label sets, scores and the number of models asked, in one pass."""
        attributes = self._matched(X)
        labels = np.zeros((len(attributes), len(self.classes_)), dtype=np.int8)
        scores, queries = np.zeros(labels.shape), np.zeros(len(labels), dtype=np.int64)
        with single_threaded_algebra():
            for part, space in self._spaces(self.encoder_.transform(attributes)):
                labels[part], scores[part], queries[part] = self._classify(space)
        # A learner's probability can sit exactly on ½, or disagree with its own answer.
        scores = np.where(labels, np.maximum(scores, np.nextafter(0.5, 1)), np.minimum(scores, 0.5))
        return Prediction(labels, scores.clip(0, 1), queries)

    def predict(self, X: Any) -> np.ndarray:
        """Zeros and ones, shape (rows, labels)."""
        return self.classify(X).labels

    def decision_function(self, X: Any) -> np.ndarray:
        """Scores from 0 to 1, shape (rows, labels). Predicted labels score above ½, and no others do."""
        return self.classify(X).scores

    @abstractmethod
    def _fit(self, training: TrainingSet) -> None:
        """Set `encoder_` and whatever `_classify` needs."""

    @abstractmethod
    def _classify(self, space: Space) -> Answer: ...

    def _encode(self, training: TrainingSet, scaled: bool, keep_rows: bool) -> Space:
        self.encoder_, space = training.encoded(scaled)
        if keep_rows:
            self.reference_ = space.matrix
        return space

    def _spaces(self, matrix: np.ndarray) -> Iterator[tuple[slice, Space]]:
        for part in batches(len(matrix), max(len(self.reference_), matrix.shape[1])):
            yield part, Space(matrix[part], self.reference_)

    def _matched(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self, "classes_")
        return training_columns(X, self.encoder_.names, by_name=hasattr(self, "feature_names_in_"))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.input_tags.categorical = tags.input_tags.string = True
        tags.target_tags.single_output = False
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.multi_label = True
        return tags


def seed_of(random_state: Any) -> int:
    """One seed for all sub-problems, drawn before any thread starts."""
    if isinstance(random_state, Integral):
        return int(random_state) % 2**32
    return int(check_random_state(random_state).randint(2**31))


class Reduction(MultiLabelMethod):
    """A method that splits the task into sub-problems for a base learner."""

    def __init__(
        self, learner: Any = DEFAULT_LEARNER, *, n_jobs: int | None = -1, random_state: Any = 0
    ) -> None:
        self.learner = learner
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _fit(self, training: TrainingSet) -> None:
        if self.n_jobs is not None and (not isinstance(self.n_jobs, Integral) or self.n_jobs == 0):
            raise LegoError(f"n_jobs must be a number of threads, or -1 for all cores, not {self.n_jobs!r}.")
        learner = choose_learner(self.learner, seed_of(self.random_state))
        self._encode(training, learner.scaled, learner.uses_distances)
        self._fit_models(training, learner)

    @abstractmethod
    def _fit_models(self, training: TrainingSet, learner: Learner) -> None: ...

    def _key(self, models: str) -> tuple:
        # With the repr, because a user's classifier may have been given other settings in between.
        return models, self.learner, repr(self.learner), self.random_state

    def _label_models(self, training: TrainingSet, learner: Learner) -> list[Model]:
        """One model for each label, fitted once for binary relevance and all pairwise methods."""
        space = training.prepare(learner)
        problems = [lambda column=column: (Sample(space), column) for column in training.labels.T]
        return training.shared(
            self._key("labels"),
            lambda: fit_models(learner, space, problems, self.n_jobs),
        )


def judge_labels(models: list[Model], space: Space) -> tuple[np.ndarray, np.ndarray]:
    """What each label's own model says and its probability, both of shape (rows, labels)."""
    answers, weights = zip(*(model.judge(Sample(space)) for model in models), strict=True)
    return np.column_stack(answers).astype(bool), np.column_stack([weight[:, 1] for weight in weights])
