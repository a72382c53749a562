"""Methods by name: one estimator, or many on one training set."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any

from lego_core.classifiers.adapted import MLC45, MLkNN
from lego_core.classifiers.base import MultiLabelMethod, Prediction
from lego_core.classifiers.encoding import Encoder
from lego_core.classifiers.learners.base import Constant
from lego_core.classifiers.learners.linear import Hyperplanes
from lego_core.classifiers.learners.rbf import Expansion, KernelMachine
from lego_core.classifiers.learners.tree import PrunedTree, TreeModel
from lego_core.classifiers.learners.wrapped import WrappedModel
from lego_core.classifiers.pairwise import (
    CalibratedLabelRanking,
    TwoStageChain,
    TwoStagePrunedChain,
    TwoStageVoting,
)
from lego_core.classifiers.per_label import BinaryRelevance, ClassifierChain
from lego_core.classifiers.powerset import LabelPowerset
from lego_core.classifiers.registry import DEFAULT_LEARNER, DEFAULT_THRESHOLD
from lego_core.classifiers.training import TrainingSet
from lego_core.errors import LegoError

_ESTIMATORS: dict[str, type[MultiLabelMethod]] = {
    "br": BinaryRelevance,
    "cc": ClassifierChain,
    "lp": LabelPowerset,
    "clr": CalibratedLabelRanking,
    "qweighted": CalibratedLabelRanking,
    "tsvm": TwoStageVoting,
    "tsccm": TwoStageChain,
    "tspccm": TwoStagePrunedChain,
    "mlknn": MLkNN,
    "mlc45": MLC45,
}


def make_method(
    name: str,
    learner: Any = DEFAULT_LEARNER,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    n_jobs: int | None = -1,
    random_state: Any = 0,
) -> MultiLabelMethod:
    """An unfitted estimator. Settings that the method does not have are ignored."""
    if name not in _ESTIMATORS:
        raise LegoError(f"{name!r} is not a method. Choose from {', '.join(_ESTIMATORS)}.")
    method = _ESTIMATORS[name]()
    settings = {
        "learner": learner,
        "voting": "qweighted" if name == "qweighted" else "majority",
        "threshold": threshold,
        "n_jobs": n_jobs,
        "random_state": random_state,
    }
    return method.set_params(**{key: settings[key] for key in method.get_params() if key in settings})


def saved_types() -> list[str]:
    """The types in a fitted method with a named learner that skops has to be told to trust."""
    parts = [Encoder, Constant, Hyperplanes, Expansion, KernelMachine, PrunedTree, TreeModel, WrappedModel]
    ours = {f"{kind.__module__}.{kind.__name__}" for kind in [*_ESTIMATORS.values(), *parts]}
    return [*sorted(ours), "sklearn.tree._tree.Tree"]


@dataclass(frozen=True)
class Outcome(Prediction):
    fit_seconds: float  # with the full cost of reused work, so that the order of the methods does not matter
    predict_seconds: float


class SharedSplit:
    """Runs methods on one training and test set, sharing encoding, kernels, label models and pair models.

    The predictions are those of a lone estimator. Call it from one thread.
    """

    def __init__(
        self,
        X_train: Any,
        Y_train: Any,
        X_test: Any,
        *,
        threshold: float = DEFAULT_THRESHOLD,
        n_jobs: int | None = 1,
        random_state: int = 0,
    ) -> None:
        self._training = TrainingSet(X_train, Y_train)
        self._X_test = X_test
        self._settings: dict[str, Any] = {
            "threshold": threshold,
            "n_jobs": n_jobs,
            "random_state": random_state,
        }

    def run(self, method: str, learner: Any = DEFAULT_LEARNER) -> Outcome:
        estimator = make_method(method, learner, **self._settings)
        self._training.start_method()
        start = perf_counter()
        estimator.fit_shared(self._training)
        fitted = perf_counter()
        prediction = estimator.classify(self._X_test)
        return Outcome(
            **vars(prediction),
            fit_seconds=fitted - start + self._training.seconds_saved,
            predict_seconds=perf_counter() - fitted,
        )
