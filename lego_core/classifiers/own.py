"""A user's own multi-label estimator as a method."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.utils import get_tags

from lego_core.classifiers.base import MultiLabelMethod, RawPrediction, seed_of
from lego_core.classifiers.kernels import KernelCache
from lego_core.classifiers.learners.wrapped import seeded_clone
from lego_core.classifiers.training import TrainingSet
from lego_core.errors import LegoError


class OwnMethod(MultiLabelMethod):
    """Gives `estimator` the encoded attributes, in their own units, and the labels that vary in training."""

    def __init__(self, estimator: Any, *, random_state: Any = 0) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def _fit(self, training: TrainingSet) -> None:
        matrix = self._encode(training, scaled=False, keep_rows=False).matrix
        self.always_ = training.labels.all(axis=0)
        # Most estimators fail on a constant label, which a rare one often is in some fold.
        self.varying_ = np.flatnonzero(training.labels.any(axis=0) & ~self.always_)
        self.estimator_ = seeded_clone(self.estimator, seed_of(self.random_state))
        if not len(self.varying_):
            return
        try:
            self.estimator_.fit(matrix.copy(), training.labels[:, self.varying_].astype(np.int64))
        except ValueError as error:
            if (
                not hasattr(self.estimator, "__sklearn_tags__")
                or get_tags(self.estimator).target_tags.multi_output
            ):
                raise
            raise LegoError(
                f"{type(self.estimator).__name__} could not learn several labels at once ({error}). "
                "If it predicts one label, pass it as the base learner of a method such as br."
            ) from error

    def _classify(self, cache: KernelCache) -> RawPrediction:
        labels = np.tile(self.always_, (len(cache.matrix), 1))
        scores = labels.astype(np.float64)
        if len(self.varying_):
            predicted = self._ask("predict", cache.matrix)
            if not np.isin(predicted, (0, 1)).all():
                raise LegoError(f"The predict of {type(self.estimator).__name__} must give zeros and ones.")
            labels[:, self.varying_] = scores[:, self.varying_] = predicted
            if hasattr(self.estimator_, "predict_proba"):
                scores[:, self.varying_] = self._ask("predict_proba", cache.matrix)
            elif hasattr(self.estimator_, "decision_function"):
                scores[:, self.varying_] = expit(self._ask("decision_function", cache.matrix))
        return labels, scores, 1

    def to_save(self) -> Any:
        return self.estimator  # which a model file then refuses, by its name

    def _scores(self, labels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        return probabilities  # the ranking measures must see the estimator's own ranking

    def _ask(self, method: str, matrix: np.ndarray) -> np.ndarray:
        """The answer with a column for each varying label, from any of scikit-learn's layouts."""
        answer = getattr(self.estimator_, method)(matrix.copy())
        if isinstance(answer, list) and np.ndim(answer[0]) == 2:  # no and yes, for each label
            answer = np.column_stack([each[:, -1] for each in answer])
        answer = np.asarray(answer.toarray() if sparse.issparse(answer) else answer, dtype=np.float64)
        if len(self.varying_) == 1:
            answer = answer.reshape(len(answer), -1)[:, -1:]
        if answer.shape != (len(matrix), len(self.varying_)):
            raise LegoError(
                f"The {method} of {type(self.estimator).__name__} gave the shape {answer.shape}, "
                f"not a row for each row and a column for each label: {len(matrix), len(self.varying_)}."
            )
        return answer
