"""The blend: kernel ridge and randomised trees, weighted and calibrated on their held-out predictions."""

from numbers import Integral
from typing import Any

import numpy as np
from scipy.optimize import nnls

from lego_core.classifiers.base import MultiLabelMethod, RawPrediction, seed_of
from lego_core.classifiers.blend import members
from lego_core.classifiers.blend.calibration import Calibration
from lego_core.classifiers.cost import Shape
from lego_core.classifiers.cutoff import cardinality_cutoff, centred, f1_cutoff
from lego_core.classifiers.kernels import KernelCache
from lego_core.classifiers.registry import LearnerEntry, MethodEntry
from lego_core.classifiers.training import TrainingSet
from lego_core.concurrency.threads import thread_count
from lego_core.entries import check_choice
from lego_core.errors import LegoError

_CUTOFFS = {
    "micro_f1": f1_cutoff,
    "hamming_loss": lambda probabilities, labels: 0.5,
    "cardinality": cardinality_cutoff,
}


class Blend(MultiLabelMethod):
    """Blend kernel ridge regressions and extremely randomised trees into calibrated probabilities.

    Each member predicts its own training rows without having seen them: by leave-one-out, or out of bag.
    Those predictions set the members' weights, the calibration and the cut-off, so nothing needs tuning.

    Parameters
    ----------
    cutoff : {"micro_f1", "hamming_loss", "cardinality"}, default="micro_f1"
        What the cut-off aims at: a measure, or as many labels as the training rows have. It can change
        without a refit.
    n_descriptions : int, default=0
        How many of the last columns are 0/1 descriptions, best first. They enter one member of their own,
        and so count only as far as they earn it. `LegoClassifier` sets this.
    n_jobs : int, default=-1
        Threads; -1 for all cores. The result is the same for any number.
    random_state : int, default=0
        Seeds the trees and, on many rows, the choice of landmarks.

    Attributes
    ----------
    weights_ : dict
        Each member's weight, by name. They sum to 1.
    description_weight_ : float
        The weight that the descriptions' member earned.
    cutoff_ : float
        A label is predicted where its probability is above it.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> blend = lego.Blend().fit(data.X[:400], data.Y[:400])
    >>> probabilities = blend.predict_proba(data.X[400:])
    >>> bool(((probabilities > blend.cutoff_) == blend.predict(data.X[400:])).all())
    True
    """

    is_calibrated = True
    saved_as = "blend"
    saved_state = (
        *MultiLabelMethod.saved_state,
        *("cutoff", "cutoffs_", "frequencies_", "varying_", "names_", "members_", "shares_", "calibration_"),
    )

    def __init__(
        self,
        *,
        cutoff: str = "micro_f1",
        n_descriptions: int = 0,
        n_jobs: int | None = -1,
        random_state: Any = 0,
    ) -> None:
        self.cutoff = cutoff
        self.n_descriptions = n_descriptions
        self.n_jobs = n_jobs
        self.random_state = random_state

    @property
    def weights_(self) -> dict[str, float]:
        return dict(zip(self.names_, self.shares_.tolist(), strict=True))

    @property
    def description_weight_(self) -> float:
        return self.weights_.get(members.DESCRIPTIONS, 0.0)

    @property
    def cutoff_(self) -> float:
        check_choice("cut-off", self.cutoff, _CUTOFFS)
        return self.cutoffs_[self.cutoff]

    def _fit(self, training: TrainingSet) -> None:
        check_choice("cut-off", self.cutoff, _CUTOFFS)
        threads, attributes = thread_count(self.n_jobs), training.attributes.shape[1]
        if not isinstance(self.n_descriptions, Integral) or not 0 <= self.n_descriptions <= attributes:
            raise LegoError(f"n_descriptions must be from 0 to {attributes}, not {self.n_descriptions!r}.")
        matrix = self._encode(training, scaled=True, keep_rows=False).matrix
        self.frequencies_: np.ndarray = training.labels.mean(axis=0)
        self.varying_: np.ndarray = np.flatnonzero(self.frequencies_ % 1)
        self.names_: list[str] = []
        self.members_: list[members.Member | None] = []
        self.shares_: np.ndarray = np.empty(0)
        self.cutoffs_: dict[str, float] = dict.fromkeys(_CUTOFFS, 0.5)
        self.calibration_: Calibration | None = None
        if not len(self.varying_):
            return

        # Descriptions alone are ordinary attributes.
        originals = sum(self.encoder_.widths()[: attributes - self.n_descriptions]) or matrix.shape[1]
        rows = members.Rows.of(
            matrix, training.labels[:, self.varying_], training.groups, seed_of(self.random_state)
        )
        self.reference_ = matrix[rows.landmarks]
        fitted = members.fit_members(rows, originals, training, threads)
        held_out, labels = (
            np.stack([scores for _, scores in fitted.values()], axis=-1),
            rows.labels[rows.checked],
        )
        self.names_, self.shares_ = list(fitted), _weights(held_out, labels)
        self.members_ = [
            member if share else None
            for (member, _), share in zip(fitted.values(), self.shares_, strict=True)
        ]
        scores = held_out @ self.shares_
        self.calibration_ = Calibration(scores, labels, self.frequencies_[self.varying_])
        probabilities = self.calibration_.probabilities(scores)
        self.cutoffs_ = {name: find(probabilities, labels) for name, find in _CUTOFFS.items()}

    def _classify(self, cache: KernelCache) -> RawPrediction:
        probabilities = np.tile(self.frequencies_, (len(cache.matrix), 1))
        weighted = [
            share * member.predict(cache.matrix, self.reference_)
            for member, share in zip(self.members_, self.shares_, strict=True)
            if member
        ]
        if self.calibration_:
            probabilities[:, self.varying_] = self.calibration_.probabilities(np.sum(weighted, axis=0))
        return probabilities > self.cutoff_, probabilities, max(len(weighted), 1)

    def _scores(self, labels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        return super()._scores(labels, centred(probabilities, self.cutoff_))


def _weights(held_out: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Non-negative least squares on the members' scores (rows, labels, members), scaled to sum to 1."""
    weights = nnls(held_out.reshape(labels.size, -1), labels.ravel())[0]
    return weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))


def _seconds(shape: Shape, learner: LearnerEntry) -> dict[str, float]:
    return {"blend": sum(members.seconds(shape.rows, shape.width, shape.labels))}


BLEND = MethodEntry(
    "Blend",
    "Blend",
    "Kernel ridge and randomised trees, weighted and calibrated on rows that they had not seen.",
    "Kernel ridge regressions of several widths and extremely randomised trees each predict all labels. "
    "Their leave-one-out and out-of-bag predictions set their weights, a calibration and the cut-off. "
    "Descriptions enter one further kernel, and count only as far as it earns weight.",
    "ours",
    Blend,
    _seconds,
    selection=("diverse", 200),
)
