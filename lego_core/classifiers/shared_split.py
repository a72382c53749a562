"""Many methods on one training set."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any

from lego_core.classifiers.base import Prediction
from lego_core.classifiers.choice import make_method
from lego_core.classifiers.registry import DEFAULT_CUTOFF, DEFAULT_LEARNER, DEFAULT_THRESHOLD
from lego_core.classifiers.training import TrainingSet


@dataclass(frozen=True)
class Outcome(Prediction):
    fit_seconds: float  # with the full cost of reused work, so that the order of the methods does not matter
    predict_seconds: float


class SharedSplit:
    """Run methods on one training and test set, sharing encoding, kernels, label models and pair models.

    The predictions are those of a lone estimator. Call it from one thread.

    Parameters
    ----------
    X_train, Y_train, X_test : DataFrame, array or sparse matrix
        Attributes and 0/1 labels to learn from, and the attributes to predict.
    threshold : float, default=0.2
        Of the two-stage methods.
    cutoff : {"own", "hamming_loss", "cardinality"}, default="own"
        How scores become label sets.
    n_descriptions : int, default=0
        How many of the last columns are descriptions, which the blend treats apart.
    groups : array of shape (training rows,), optional
        Rows with the same value are held out together wherever a method tests itself.
    n_jobs : int, default=1
        Threads; -1 for all cores.
    random_state : int, default=0
        Seeds whatever is random.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> split = lego.SharedSplit(data.X[:300], data.Y[:300], data.X[300:310])
    >>> [split.run(method, "logistic").labels.shape for method in ("br", "tsvm")]
    [(10, 8), (10, 8)]
    """

    def __init__(
        self,
        X_train: Any,
        Y_train: Any,
        X_test: Any,
        *,
        threshold: float = DEFAULT_THRESHOLD,
        cutoff: str = DEFAULT_CUTOFF,
        n_descriptions: int = 0,
        groups: Any = None,
        n_jobs: int | None = 1,
        random_state: int = 0,
    ) -> None:
        self._training = TrainingSet(X_train, Y_train, groups)
        self._X_test = X_test
        self._settings: dict[str, Any] = {
            "threshold": threshold,
            "cutoff": cutoff,
            "n_descriptions": n_descriptions,
            "n_jobs": n_jobs,
            "random_state": random_state,
        }

    def run(self, method: Any, learner: Any = DEFAULT_LEARNER) -> Outcome:
        """Fit and predict. Each argument is a key, or a scikit-learn estimator of the user's own."""
        estimator = make_method(method, learner, **self._settings)
        self._training.work.start_method()
        start = perf_counter()
        estimator.fit_shared(self._training)
        fitted = perf_counter()
        prediction = estimator.classify(self._X_test)
        return Outcome(
            **vars(prediction),
            fit_seconds=fitted - start + self._training.work.seconds_saved,
            predict_seconds=perf_counter() - fitted,
        )
