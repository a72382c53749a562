"""Subgroups waiting to be scored, in the form that the kernels sum over."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lego_core.mining import kernels
from lego_core.networks.learning import NetworkLearner

_COUNTS = 250_000  # cells of label-set counts held at a time


class Refinements(NamedTuple):
    parent: np.ndarray  # the rows that they all lie within
    candidates: np.ndarray  # see the kernels for its columns
    ordered: np.ndarray

    @classmethod
    def from_masks(cls, masks: np.ndarray, conditions: np.ndarray | int = 1) -> Refinements:
        """Any subgroups, from masks of shape (subgroups, rows) and the lengths of their descriptions."""
        rows = masks.sum(axis=1)
        # The smaller side is listed, and the other is found by subtraction.
        opposite = 2 * rows > masks.shape[1]
        listed = np.where(opposite, masks.shape[1] - rows, rows)
        candidates, ends = np.zeros((len(masks), kernels.COLUMNS), np.int64), np.cumsum(listed)
        candidates[:, [kernels.ROWS, kernels.OPPOSITE]] = np.column_stack([rows, opposite])
        candidates[:, kernels.CONDITIONS] = conditions
        candidates[:, [kernels.BEGIN, kernels.KNOWN, kernels.START]] = (ends - listed)[:, None]
        candidates[:, [kernels.STOP, kernels.END]] = ends[:, None]
        everything = np.arange(masks.shape[1], dtype=np.int32)
        return cls(
            everything, candidates, np.broadcast_to(everything, masks.shape)[masks ^ opposite[:, None]]
        )

    @property
    def conditions(self) -> np.ndarray:
        return self.candidates[:, kernels.CONDITIONS]

    def label_set_counts(self, learner: NetworkLearner) -> Iterator[np.ndarray]:
        """Batches of shape (subgroups, label sets); there is always at least one."""
        parent, step = learner.count(self.parent), max(_COUNTS // len(learner.sets), 16)
        for start in range(0, max(len(self.candidates), 1), step):
            batch = self.candidates[start : start + step]
            yield kernels.count_sets(batch, self.ordered, learner.set_of_row, parent)
