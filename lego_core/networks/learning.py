"""Learning the global network, and networks on parts of the rows."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import gammaln, xlogy

from lego_core.arrays.bits import as_masks, unpack_masks
from lego_core.data.frames import as_labels
from lego_core.errors import LegoError
from lego_core.networks import MAX_SPANNED, kernels
from lego_core.networks.network import Network, network_from_masks

OPTIMAL_GLOBAL = 16
OPTIMAL_SUBGROUP = 8
OPTIMAL_ON_REQUEST = 14
RESTARTS = 32
SCORES = {"bic": "BIC", "bdeu": "BDeu"}


class Fits(NamedTuple):
    """One entry per network. Scores are the kernels' integers."""

    masks: np.ndarray
    scores: np.ndarray
    empty_scores: np.ndarray

    @property
    def gains(self) -> np.ndarray:
        """What the links add to the score of a network without any."""
        return self.scores - self.empty_scores


def spanned_labels(Y: pd.DataFrame, chosen: Sequence[str] | None = None) -> list[str]:
    """The labels that networks span, in column order: the chosen ones, or the 64 most frequent."""
    if chosen is None:
        chosen = list(Y.sum().nlargest(MAX_SPANNED).index) if Y.shape[1] > MAX_SPANNED else list(Y.columns)
    if unknown := [label for label in chosen if label not in Y.columns]:
        raise LegoError(f"The data has no label {unknown[0]!r}.")
    labels = [label for label in Y.columns if label in chosen]
    if not 2 <= len(labels) <= MAX_SPANNED:
        raise LegoError(f"A network spans 2 to {MAX_SPANNED} labels, and here there would be {len(labels)}.")
    return labels


class NetworkLearner:
    """Collapses the rows to a count per distinct label set, and learns networks from such counts."""

    def __init__(
        self, Y: pd.DataFrame, labels: Sequence[str] | None = None, optimal: bool = False, score: str = "bdeu"
    ) -> None:
        if score not in SCORES:
            raise LegoError(f"There is no network score {score!r}. Choose {' or '.join(SCORES)}.")
        self.score = score
        self.labels = tuple(spanned_labels(Y, labels))
        m = len(self.labels)
        if optimal and m > OPTIMAL_ON_REQUEST:
            raise LegoError(
                f"Optimal subgroup networks are possible up to {OPTIMAL_ON_REQUEST} labels, not {m}. "
                "Span fewer labels, or switch that setting off."
            )
        self.optimal = optimal or m <= OPTIMAL_SUBGROUP
        values = Y.to_numpy()[:, Y.columns.get_indexer(self.labels)]
        self.sets, self.set_of_row = np.unique(as_masks(values), return_inverse=True)
        self.counts = self.count(slice(None))
        rows, prior = np.arange(len(Y) + 1), 0.5 ** np.arange(m + 2)[:, None]
        if score == "bic":
            terms = np.tile(xlogy(rows, rows), prior.shape)
        else:
            terms = gammaln(rows + prior) - gammaln(prior)
        self._terms = np.rint(terms * kernels.SCALE).astype(np.int64)

    def count(self, rows: np.ndarray | slice) -> np.ndarray:
        return np.bincount(self.set_of_row[rows], minlength=len(self.sets)).astype(np.int32)

    @property
    def pairs(self) -> int:
        return len(self.labels) * (len(self.labels) - 1) // 2

    @cached_property
    def global_fit(self) -> Fits:
        m = len(self.labels)
        best = self._learn(self.counts[None], np.zeros(m, np.int64), optimal=m <= OPTIMAL_GLOBAL)
        # A fixed seed and the legacy generator's frozen stream: the same rows always give the same network.
        random = np.random.RandomState(0)
        for _ in range(RESTARTS if m > OPTIMAL_GLOBAL else 0):
            kept = random.random_sample(m) > 0.25
            start = np.where(kept, best.masks[0] & as_masks(kept), 0)
            climbed = self._learn(self.counts[None], start, optimal=False)
            if climbed.scores[0] > best.scores[0] + kernels.TOLERANCE:
                best = climbed
        return best

    @cached_property
    def global_network(self) -> Network:
        return self._as_network(self.global_fit, self.counts)

    def fit(self, counts: np.ndarray) -> Fits:
        """A subgroup's network for each row of `counts`, shape (subgroups, label sets)."""
        return self._learn(counts, self.global_fit.masks[0], self.optimal)

    def edits(self, fits: Fits) -> np.ndarray:
        return kernels.count_edits(self.global_fit.masks[0], fits.masks)

    def network(self, rows: np.ndarray) -> Network:
        counts = self.count(rows)
        return self._as_network(self.fit(counts[None]), counts)

    def _learn(self, counts: np.ndarray, start: np.ndarray, optimal: bool) -> Fits:
        return Fits(*kernels.learn(self.sets, counts, self._terms, self.score == "bic", start, optimal))

    def _as_network(self, fit: Fits, counts: np.ndarray) -> Network:
        sets = pd.DataFrame(unpack_masks(self.sets[counts > 0], len(self.labels)), columns=self.labels)
        score = float(fit.scores[0] / kernels.SCALE)
        return network_from_masks(
            self.labels, fit.masks[0], score=score, sets=sets, counts=counts[counts > 0]
        )


def learn_network(Y: Any, labels: Sequence[str] | None = None, *, score: str = "bic") -> Network:
    """Learn the Bayesian network of a table of labels.

    Parameters
    ----------
    Y : DataFrame, array or sparse matrix of shape (rows, labels)
        Zeros and ones.
    labels : sequence of str, optional
        The 2 to 64 labels that the network spans. By default, the 64 most frequent.
    score : {"bic", "bdeu"}, default "bic"
        BDeu, with an equivalent sample size of 1, is the thesis's score. It links rare labels by chance.

    Returns
    -------
    Network
        Optimal for up to 16 labels, and otherwise the best of 33 hill climbs.

    Examples
    --------
    >>> import lego_core as lego
    >>> ("coffee", "tea") in lego.learn_network(lego.load("cafe").Y).skeleton
    True
    """
    return NetworkLearner(as_labels(Y), labels, score=score).global_network
