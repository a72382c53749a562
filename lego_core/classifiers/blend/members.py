"""The blend's members. Each also gives scores for training rows that it has not seen."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from sklearn.tree import ExtraTreeRegressor

from lego_core.classifiers.blend import ridge
from lego_core.classifiers.savable import Savable
from lego_core.classifiers.training import TrainingSet
from lego_core.classifiers.trees import Forest

DESCRIPTIONS = "descriptions"
TREES = 100
MOST_EXACT = 3000  # rows; the exact kernel's time grows with their cube
LANDMARKS = 1500  # of the low-rank kernel that takes its place
MOST_CHECKED = 5000  # rows whose held-out scores set the weights, calibration and cut-off
KERNELS_AT_ONCE = 2  # each needs about 250 MB
MOST_DRAWN = 20_000  # rows for one tree
LARGEST_GROUP = 500  # rows; leaving out a larger one would cost as much as a refit
CLIP = 4  # standard deviations
SCORE_RANGE = (-0.5, 1.5)  # a kernel's scores overshoot 0 and 1, and must not do so wildly
KNOTS = 128  # quantiles, among which a number is ranked
WORD_SHARE = 0.95  # with a greater share of 0/1 columns, rows are taken for bags of words


class Kernel(NamedTuple):
    """γ is given in units of 1 over the mean squared distance between rows."""

    gamma: float
    description_gamma: float = 0
    on_ranks: bool = False  # which no long tail can dominate


KERNELS = {
    "wide kernel": Kernel(0.5),
    "middle kernel": Kernel(2),
    "narrow kernel": Kernel(5),
    "rank kernel": Kernel(3, on_ranks=True),
    DESCRIPTIONS: Kernel(0.25, 0.4),
}


@dataclass(frozen=True)
class Rows:
    """The training rows, and the parts that some of them play."""

    matrix: np.ndarray
    labels: np.ndarray
    groups: np.ndarray
    landmarks: np.ndarray
    checked: np.ndarray
    seeds: np.ndarray  # one for each tree

    @classmethod
    def of(cls, matrix: np.ndarray, labels: np.ndarray, groups: np.ndarray, seed: int) -> Self:
        random, landmarks = np.random.default_rng(seed), np.arange(len(matrix))
        seeds, checked = random.integers(2**31, size=TREES), landmarks
        if np.bincount(groups).max() > min(LARGEST_GROUP, len(matrix) / 2):
            groups = np.arange(len(matrix))
        if len(matrix) > MOST_EXACT:
            landmarks = np.sort(random.choice(len(matrix), LANDMARKS, replace=False))
            by_group = np.argsort(random.permutation(groups.max() + 1)[groups], kind="stable")
            checked = np.flatnonzero(np.isin(groups, groups[by_group[:MOST_CHECKED]]))
        return cls(matrix, np.ascontiguousarray(labels, np.float64), groups, landmarks, checked, seeds)


class StandardScores(Savable):
    """Standardises numbers and leaves 0/1 columns alone. Rows of words are scaled to unit length."""

    saved_as = "standard scores"
    saved_state = ("centre", "spread", "words")

    def __init__(self, attributes: np.ndarray) -> None:
        flags = ((attributes == 0) | (attributes == 1)).all(axis=0)
        self.centre = np.where(flags, 0, attributes.mean(axis=0))
        self.spread = np.where(flags, 1, np.maximum(attributes.std(axis=0), 1e-9))
        self.words = bool(flags.mean() > WORD_SHARE)

    def apply(self, points: np.ndarray) -> None:
        attributes = points[:, : len(self.centre)]
        attributes -= self.centre
        attributes /= self.spread
        attributes.clip(-CLIP, CLIP, out=attributes)
        if self.words:
            attributes /= np.maximum(np.sqrt(np.einsum("ij,ij->i", attributes, attributes)), 1e-9)[:, None]


class Ranks(Savable):
    """Replaces each number by the share of the training rows below it, with ties counting half."""

    saved_as = "ranks"
    saved_state = ("knots",)

    def __init__(self, attributes: np.ndarray) -> None:
        places = (np.arange(KNOTS) + 0.5) * len(attributes) / KNOTS
        self.knots = np.ascontiguousarray(np.sort(attributes, axis=0)[places.astype(np.intp)].T)

    def apply(self, points: np.ndarray) -> None:
        for column, knots in zip(points.T, self.knots, strict=False):
            column[:] = (knots.searchsorted(column) + knots.searchsorted(column, "right")) / (2 * len(knots))


class KernelMember(Savable):
    saved_as = "blend kernel"
    saved_state = ("scaling", "stretch", "coefficients", "means")

    def __init__(self, rows: Rows, kernel: Kernel, scaling: StandardScores | Ranks, originals: int) -> None:
        described = rows.matrix.shape[1] - originals if kernel.description_gamma else 0
        self.scaling = scaling
        # √γ for each column. Descriptions come best first, and the n-th counts 1/n as much as the first.
        self.stretch = np.r_[np.ones(originals), np.arange(1, described + 1) ** -0.5]
        variances = self._points(rows.matrix[rows.landmarks]).var(axis=0)
        for part, gamma in ((np.s_[:originals], kernel.gamma), (np.s_[originals:], kernel.description_gamma)):
            self.stretch[part] *= np.sqrt(gamma / max(2 * variances[part].sum(), 1e-6))
        self.means = rows.labels.mean(axis=0)

    def fit(self, rows: Rows) -> np.ndarray:
        """Set the coefficients, and give the held-out scores of the checked rows."""
        problem, labels = (rows.labels - self.means, rows.groups), rows.labels[rows.checked]
        if len(rows.landmarks) == len(rows.matrix):
            solver = ridge.exact(self._points(rows.matrix), *problem)
        else:
            solver = ridge.low_rank(
                lambda some: self._points(rows.matrix[some]), *problem, rows.landmarks, rows.checked
            )
        self.coefficients, residuals = ridge.best_solution(solver, labels)
        return (labels - residuals).clip(*SCORE_RANGE)

    def predict(self, matrix: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
        values = ridge.rbf_plus_one(self._points(matrix), self._points(landmarks))
        return (values @ self.coefficients + self.means).clip(*SCORE_RANGE)

    def _points(self, matrix: np.ndarray) -> np.ndarray:
        points = matrix[:, : len(self.stretch)].copy()
        self.scaling.apply(points)
        return np.multiply(points, self.stretch, out=points)


class TreeMember(Savable):
    saved_as = "blend trees"
    saved_state = ("forest",)

    def __init__(self, forest: Forest) -> None:
        self.forest = forest

    def predict(self, matrix: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
        return self.forest.mean(matrix)


type Member = KernelMember | TreeMember


def fit_members(
    rows: Rows, originals: int, training: TrainingSet, threads: int
) -> dict[str, tuple[Member, np.ndarray]]:
    """Each member by name, with its held-out scores. Columns past the `originals` are descriptions."""
    sample = rows.matrix[rows.checked, :originals]
    standard, described = StandardScores(sample), rows.matrix.shape[1] - originals
    kernels = {}
    for name, kernel in KERNELS.items():
        if (kernel.on_ranks and standard.words) or (kernel.description_gamma and not described):
            continue
        scaling = Ranks(sample) if kernel.on_ranks else standard
        kernels[name] = KernelMember(rows, kernel, scaling, originals)
    growing, solving = seconds(len(rows.matrix), originals, rows.labels.shape[1])
    with training.stage(0, growing + solving, growing):
        trees = _fit_trees(rows, originals, training, threads)
    with training.stage(growing, growing + solving, solving):
        tasks = [partial(member.fit, rows) for member in kernels.values()]
        scores = training.run(tasks, min(threads, KERNELS_AT_ONCE))
    return {"trees": trees, **dict(zip(kernels, zip(kernels.values(), scores, strict=True), strict=True))}


def _fit_trees(rows: Rows, originals: int, training: TrainingSet, threads: int) -> tuple[Member, np.ndarray]:
    matrix = np.asfortranarray(rows.matrix[:, :originals], np.float32)
    checked, groups = np.ascontiguousarray(matrix[rows.checked]), rows.groups.max() + 1
    drawn = min(len(matrix), MOST_DRAWN)

    def grow(seed: int) -> tuple[Forest, np.ndarray, np.ndarray]:
        picks = np.random.default_rng(seed).integers(groups, size=max(1, groups * drawn // len(matrix)))
        weights = np.bincount(picks, minlength=groups)[rows.groups].astype(np.float64)
        tree = ExtraTreeRegressor(
            max_features=_share_tried(originals),
            min_samples_leaf=1 + drawn // 8000,
            random_state=seed,
        ).fit(matrix, rows.labels, weights, check_input=False)
        unseen = np.flatnonzero(weights[rows.checked] == 0)
        return Forest.of_tree(tree.tree_), unseen, tree.apply(checked, check_input=False)[unseen]

    grown = training.run([partial(grow, seed) for seed in rows.seeds], threads)
    totals, counts = np.zeros((len(checked), rows.labels.shape[1])), np.zeros((len(checked), 1))
    for tree, unseen, leaves in grown:
        totals[unseen] += tree.leaf_values.toarray()[leaves]
        counts[unseen] += 1
    held_out = np.where(counts, totals / np.maximum(counts, 1), rows.labels.mean(axis=0))
    return TreeMember(Forest.joined([tree for tree, _, _ in grown])), held_out


def _share_tried(columns: int) -> float:
    return 0.1 if columns > 100 else 0.33


def seconds(rows: float, columns: int, labels: int) -> tuple[float, float]:
    """CPU seconds for the trees, and for the kernels."""
    drawn = min(rows, MOST_DRAWN)
    trees = 0.15 + 1e-6 * drawn * np.log2(drawn) * (labels + 0.6 * _share_tried(columns) * columns)
    if rows <= MOST_EXACT:
        return trees, 0.02 + rows**2 * (2.5e-10 * rows + 2e-10 * (columns + labels))
    return trees, 6 + rows * (5e-4 + 5e-7 * (columns + labels))
