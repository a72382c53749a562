"""Every row's evidence on every pair of labels, under one background model."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lego_core.concurrency.threads import Map
from lego_core.mining.odds import kernels
from lego_core.mining.odds.background import fit_background
from lego_core.mining.odds.homogeneity import cap_by_counts
from lego_core.mining.odds.lanes import LANES
from lego_core.mining.refinements import Refinements
from lego_core.networks.learning import NetworkLearner

CHARGE = 6.0  # for each condition after the first
CRUDE_WEIGHT = 0.25
MAX_CELLS = 50_000_000  # rows × pairs; a cell takes six bytes in each of the two models
_NOT_WANTED = np.zeros((0, 0), np.float32)


def threshold_for(pairs: int) -> float:
    """About the largest z² among this many unchanged pairs. Only what exceeds it counts."""
    return max(2.0, 2 * float(np.log(max(pairs, 1))))


def cell_counts(labels: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """For each pair, the rows with both labels, only the first, only the second, and neither."""
    values = labels.astype(np.float32 if len(labels) < 2**24 else float)
    together, (a, b) = (values.T @ values).astype(np.int64), pairs.T
    both, with_a, with_b = together[a, b], together[a, a], together[b, b]
    return np.column_stack([both, with_a - both, with_b - both, len(labels) - with_a - with_b + both])


def informative_pairs(labels: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Those of the pairs in which a change could ever count.

    The rows of a pair's rarest cells carry nearly all of its evidence, and z² cannot much exceed their
    number. Where the rest would not fit in memory, the best-measured are kept.
    """
    cells = np.maximum(cell_counts(labels, pairs), 1e-9)
    carrying = (1 / cells).sum(axis=1) ** 2 / (1 / cells**3).sum(axis=1)
    best = np.argsort(-carrying, kind="stable")[: max(MAX_CELLS // len(labels), LANES)]
    return pairs[np.sort(best[carrying[best] > threshold_for(len(pairs))])]


@dataclass(frozen=True, eq=False)
class Evidence:
    pairs: np.ndarray  # (pairs, 2): places among the labels
    offsets: np.ndarray  # the background's, in canonical order
    blocks: np.ndarray  # see the kernels
    units: np.ndarray
    design_effects: np.ndarray  # for each pair, by how much the groups widen its variance
    signs: np.ndarray  # 1 for each row, or a draw of the noise test
    learner: NetworkLearner | None = None  # if its counts cap the evidence

    @classmethod
    def weigh(
        cls,
        labels: np.ndarray,
        basis: np.ndarray,
        pairs: np.ndarray,
        order: np.ndarray,
        groups: np.ndarray,
        run: Map = map,
    ) -> Evidence:
        """`labels`, `basis` and `groups` have their rows in the canonical `order`."""
        background = fit_background(labels, basis, np.unique(pairs), run)
        by_label, odds = np.ascontiguousarray(labels.T), np.exp(np.clip(background.log_odds, -25, 25))
        count = -(-len(pairs) // LANES)
        blocks, units = (
            np.zeros((count, len(order), 3, LANES), np.int16),
            np.ones((count, 4, LANES), np.float32),
        )

        def fill(b: int) -> None:
            some = pairs[b * LANES : (b + 1) * LANES]
            kernels.fill_block(by_label, odds, background.slopes, some, order, groups, blocks[b], units[b])

        list(run(fill, range(count)))
        effects = units[:, 3].ravel()[: len(pairs)]
        return cls(pairs, background.offsets, blocks, units, effects, np.ones(len(order), np.float32))

    @cached_property
    def threshold(self) -> float:
        return threshold_for(len(self.pairs))

    @cached_property
    def _totals(self) -> np.ndarray:
        return kernels.totals(self.blocks, self.signs, np.arange(len(self.signs), dtype=np.int32))

    @property
    def information(self) -> np.ndarray:
        """For each pair, one over the variance of its log odds ratio in all rows."""
        return (self._totals[:, 1] * self.units[:, 1]).ravel()[: len(self.pairs)] / self.design_effects**2

    def with_signs(self, signs: np.ndarray) -> Evidence:
        """A draw of the noise test. It has no counts to be capped by, which errs towards caution."""
        return replace(self, signs=signs, learner=None)

    def capped(self, learner: NetworkLearner) -> Evidence:
        """The same, except that a difference counts only as far as the plain counts bear it out."""
        return replace(self, learner=learner)

    def quality(self, subgroups: Refinements) -> np.ndarray:
        """What each subgroup's pairs exceed the threshold by, less the charge for its conditions."""
        if self.learner is None:
            return self._compare(subgroups, _NOT_WANTED)
        excess = np.maximum(np.abs(self._signed_squares(subgroups)) - self.threshold, 0).sum(1, float)
        return excess - CHARGE * np.maximum(subgroups.conditions - 1, 0)

    def z(self, subgroups: Refinements) -> np.ndarray:
        """Shape (subgroups, pairs): positive where the pair goes together more inside than outside."""
        squares = self._signed_squares(subgroups)
        return np.copysign(np.sqrt(np.abs(squares)), squares)[:, : len(self.pairs)]

    def _signed_squares(self, subgroups: Refinements) -> np.ndarray:
        squares = np.empty((len(subgroups.candidates), len(self.blocks) * LANES), np.float32)
        self._compare(subgroups, squares)
        if self.learner is not None:
            cap_by_counts(squares, self.threshold, subgroups, self.pairs, self.learner)
        return squares

    def _compare(self, subgroups: Refinements, signed_squares: np.ndarray) -> np.ndarray:
        evidence = self.blocks, self.units, self.signs, self._totals
        return kernels.compare(evidence, self.threshold, CHARGE, *subgroups, signed_squares)
