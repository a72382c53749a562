"""The usual ensemble baselines: of chains, of small label powersets, and of trees on all labels."""

from functools import partial
from itertools import batched
from math import comb
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from lego_core.classifiers.base import MultiLabelMethod, RawPrediction, Reduction, seed_of
from lego_core.classifiers.cost import Shape
from lego_core.classifiers.kernels import KernelCache
from lego_core.classifiers.learners.base import Learner
from lego_core.classifiers.per_label import chain_links, predict_chain
from lego_core.classifiers.powerset import fit_powersets, predict_powerset
from lego_core.classifiers.registry import DEFAULT_LEARNER, LearnerEntry, MethodEntry
from lego_core.classifiers.training import TrainingSet
from lego_core.classifiers.trees import Forest
from lego_core.concurrency.threads import thread_count
from lego_core.validation import check_count

CHAINS, CHAIN_SHARE = 10, 2 / 3
SUBSET_SIZE, MODELS_PER_LABEL = 3, 2


class EnsembleOfChains(Reduction):
    """Average the probabilities of chains, each in a random order and on a random two thirds of the rows.

    Parameters
    ----------
    learner, n_jobs, random_state
        As for `BinaryRelevance`.
    n_chains : int, default=10
        How many chains.

    Attributes
    ----------
    orders_ : ndarray of shape (chains, labels)
        The labels' positions, in each chain's order.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> lego.EnsembleOfChains("tree", n_chains=3).fit(data.X, data.Y).orders_.shape
    (3, 8)
    """

    saved_as = "ecc"
    saved_state = (*Reduction.saved_state, "orders_", "models_")

    def __init__(
        self,
        learner: Any = DEFAULT_LEARNER,
        *,
        n_chains: int = CHAINS,
        n_jobs: int | None = -1,
        random_state: Any = 0,
    ) -> None:
        super().__init__(learner, n_jobs=n_jobs, random_state=random_state)
        self.n_chains = n_chains

    def _fit_models(self, training: TrainingSet, learner: Learner) -> None:
        check_count("n_chains", self.n_chains)
        random, (rows, labels) = np.random.default_rng(seed_of(self.random_state)), training.labels.shape
        self.orders_ = np.array([random.permutation(labels) for _ in range(self.n_chains)])
        cache, links = training.prepare(learner, kernels=False), []
        for order in self.orders_:
            drawn = np.sort(random.choice(rows, round(CHAIN_SHARE * rows), replace=False))
            links += chain_links(cache, training.labels[:, order], drawn)
        models = training.fit_models(learner, cache, links, self.n_jobs)
        self.models_ = [list(chain) for chain in batched(models, labels, strict=True)]

    def _classify(self, cache: KernelCache) -> RawPrediction:
        chains = zip(self.models_, self.orders_, strict=True)
        probabilities = np.mean([predict_chain(models, order, cache)[1] for models, order in chains], axis=0)
        return probabilities > 0.5, probabilities, self.orders_.size


class RAkEL(Reduction):
    """Let label powersets on small random subsets of the labels vote.

    Every label is in at least one subset, and is predicted if more than half of its subsets say yes.

    Parameters
    ----------
    learner, n_jobs, random_state
        As for `BinaryRelevance`.
    subset_size : int, default=3
        Labels in each subset.
    n_subsets : int, optional
        By default twice the number of labels. At least enough to hold them all; no two are equal.

    Attributes
    ----------
    subsets_ : ndarray of shape (subsets, subset_size)
        The positions of each subset's labels.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> lego.RAkEL("tree").fit(data.X, data.Y).subsets_.shape
    (16, 3)
    """

    saved_as = "rakel"
    saved_state = (*Reduction.saved_state, "subsets_", "label_sets_", "models_")

    def __init__(
        self,
        learner: Any = DEFAULT_LEARNER,
        *,
        subset_size: int = SUBSET_SIZE,
        n_subsets: int | None = None,
        n_jobs: int | None = -1,
        random_state: Any = 0,
    ) -> None:
        super().__init__(learner, n_jobs=n_jobs, random_state=random_state)
        self.subset_size = subset_size
        self.n_subsets = n_subsets

    def _fit_models(self, training: TrainingSet, learner: Learner) -> None:
        labels = training.labels.shape[1]
        wanted = MODELS_PER_LABEL * labels if self.n_subsets is None else self.n_subsets
        check_count("subset_size", self.subset_size)
        check_count("n_subsets", wanted)
        random, size = np.random.default_rng(seed_of(self.random_state)), min(self.subset_size, labels)
        covering = np.resize(random.permutation(labels), (-(-labels // size), size))
        subsets = {tuple(sorted(subset)) for subset in covering}
        while len(subsets) < min(wanted, comb(labels, size)):
            subsets.add(tuple(sorted(random.choice(labels, size, replace=False))))
        self.subsets_ = np.array(sorted(subsets))
        self.label_sets_, self.models_ = fit_powersets(training, learner, self.subsets_, self.n_jobs)

    def _classify(self, cache: KernelCache) -> RawPrediction:
        totals = np.zeros((2, len(cache.matrix), len(self.label_names_)))
        for subset, label_sets, model in zip(self.subsets_, self.label_sets_, self.models_, strict=True):
            totals[:, :, subset] += predict_powerset(model, label_sets, cache)
        votes, scores = totals / np.bincount(self.subsets_.ravel())
        return votes > 0.5, scores, len(self.models_)


class MultiLabelForest(MultiLabelMethod):
    """Grow a random forest of trees that each predict all labels (RF-PCT).

    A split lowers the sum of the labels' variances, and tries the square root of the number of columns.

    Parameters
    ----------
    n_estimators : int, default=100
        How many trees.
    n_jobs : int, default=-1
        Threads; -1 for all cores. The result is the same for any number.
    random_state : int, default=0
        Seeds whatever is random.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> lego.MultiLabelForest(10).fit(data.X, data.Y).predict(data.X[:3]).shape
    (3, 8)
    """

    saved_as = "rfpct"
    saved_state = (*MultiLabelMethod.saved_state, "forest_")

    def __init__(self, n_estimators: int = 100, *, n_jobs: int | None = -1, random_state: Any = 0) -> None:
        self.n_estimators = n_estimators
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _fit(self, training: TrainingSet) -> None:
        check_count("n_estimators", self.n_estimators)
        matrix = self._encode(training, scaled=True, keep_rows=False).matrix.astype(np.float32)
        targets = np.ascontiguousarray(training.labels, dtype=np.float64)

        def grow(seed: int) -> Forest:
            drawn = np.bincount(
                np.random.default_rng(seed).integers(len(matrix), size=len(matrix)), None, len(matrix)
            )
            tree = DecisionTreeRegressor(max_features="sqrt", random_state=seed).fit(matrix, targets, drawn)
            return Forest.of_tree(tree.tree_)

        seeds = np.random.default_rng(seed_of(self.random_state)).integers(2**31, size=self.n_estimators)
        trees = training.run([partial(grow, seed) for seed in seeds], thread_count(self.n_jobs))
        self.forest_ = Forest.joined(trees)

    def _classify(self, cache: KernelCache) -> RawPrediction:
        shares = self.forest_.mean(cache.matrix)
        return shares > 0.5, shares, 1


def _forest_seconds(shape: Shape, learner: LearnerEntry) -> dict[str, float]:
    per_step = 1e-6 * (1.5 * shape.labels + 5 * np.sqrt(shape.numeric) + 0.3 * shape.flags)
    return {"forest on all labels": 0.15 + per_step * shape.rows * np.log2(shape.rows)}


ECC = MethodEntry(
    "Ensemble of classifier chains",
    "ECC",
    "Ten chains in random orders, averaged.",
    "Each chain has an order of its own and learns from a random two thirds of the rows. A label is "
    "predicted where its mean probability is above ½.",
    "baseline",
    EnsembleOfChains,
    lambda shape, learner: {
        "chains": 1.5 * CHAINS * shape.labels * shape.binary_seconds(learner, CHAIN_SHARE)
    },
)
RAKEL = MethodEntry(
    "Random k-labelsets",
    "RAkEL",
    "Label powersets on random sets of three labels vote.",
    "There are twice as many sets as labels. A label is predicted where more than half of the sets that hold "
    "it say yes.",
    "baseline",
    RAkEL,
    lambda shape, learner: {
        "small powersets": MODELS_PER_LABEL
        * shape.labels
        * shape.binary_seconds(learner)
        * learner.powerset_factor(shape, 2 * SUBSET_SIZE)
    },
)
RF_PCT = MethodEntry(
    "Random forest on all labels",
    "RF-PCT",
    "A hundred randomised trees, each of which predicts all labels.",
    "Each tree grows on a bootstrap sample, and its splits lower the sum of the labels' variances. A label "
    "is predicted where its mean share in a row's leaves is above ½.",
    "baseline",
    MultiLabelForest,
    _forest_seconds,
)
