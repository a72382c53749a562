"""The blend's members. Each also gives scores for training rows that it has not seen."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from sklearn.tree import ExtraTreeRegressor

from lego_core.classifiers.blend import ridge
from lego_core.classifiers.cost import Shape
from lego_core.classifiers.savable import Savable
from lego_core.classifiers.training import TrainingSet
from lego_core.classifiers.trees import Forest

DESCRIPTIONS = "descriptions"
# Each kernel's γ on the attributes and on the descriptions, times the mean squared distance between rows.
KERNELS = {"wide kernel": (0.5, 0), "middle kernel": (2, 0), "narrow kernel": (5, 0), DESCRIPTIONS: (2, 0.5)}
TREES = 100
MOST_EXACT = 3000  # rows; the exact kernel's time grows with their cube
LANDMARKS = 1500  # of the low-rank kernel that takes its place
MOST_CHECKED = 8000  # rows whose held-out scores set the weights, calibration and cut-off
MOST_DRAWN = 20_000  # rows for one tree
LARGEST_GROUP = 500  # rows; leaving out a larger one would cost as much as a refit
CLIP = 4  # standard deviations
WORD_SHARE = 0.95  # with more 0/1 columns than this, and many of them, rows are taken for bags of words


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


class Scaling(Savable):
    """Standardises numbers and leaves 0/1 columns alone. Rows of words are scaled to unit length."""

    saved_as = "blend scaling"
    saved_state = ("centre", "spread", "words")

    def __init__(self, attributes: np.ndarray) -> None:
        flags = ((attributes == 0) | (attributes == 1)).all(axis=0)
        self.centre = np.where(flags, 0, attributes.mean(axis=0))
        self.spread = np.where(flags, 1, np.maximum(attributes.std(axis=0), 1e-9))
        self.words = bool(flags.mean() > WORD_SHARE)

    def points(self, matrix: np.ndarray, width: int) -> np.ndarray:
        """The first `width` columns. Those past the attributes are descriptions, and stay as they are."""
        points = matrix[:, :width].copy()
        attributes = points[:, : len(self.centre)]
        attributes -= self.centre
        attributes /= self.spread
        attributes.clip(-CLIP, CLIP, out=attributes)
        if self.words:
            attributes /= np.maximum(np.sqrt(np.einsum("ij,ij->i", attributes, attributes)), 1e-9)[:, None]
        return points


class KernelMember(Savable):
    saved_as = "blend kernel"
    saved_state = ("scaling", "stretch", "coefficients", "means")

    def __init__(
        self, scaling: Scaling, stretch: np.ndarray, coefficients: np.ndarray, means: np.ndarray
    ) -> None:
        self.scaling = scaling
        self.stretch = stretch  # √γ for each column
        self.coefficients = coefficients
        self.means = means

    def predict(self, matrix: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
        points = (self.scaling.points(rows, len(self.stretch)) * self.stretch for rows in (matrix, landmarks))
        return _near_labels(ridge.kernel(*points) @ self.coefficients + self.means)


class TreeMember(Savable):
    saved_as = "blend trees"
    saved_state = ("forest",)

    def __init__(self, forest: Forest) -> None:
        self.forest = forest

    def predict(self, matrix: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
        return self.forest.mean(matrix)


Member = KernelMember | TreeMember


def _near_labels(scores: np.ndarray) -> np.ndarray:
    return scores.clip(-0.5, 1.5)


def fit_all(
    rows: Rows, originals: int, training: TrainingSet, threads: int
) -> dict[str, tuple[Member, np.ndarray]]:
    """Each member by name, with its held-out scores. Columns past the `originals` are descriptions."""
    scaling = Scaling(rows.matrix[:, :originals])
    kernels = {
        name: gammas
        for name, gammas in KERNELS.items()
        if name != DESCRIPTIONS or originals < rows.matrix.shape[1]
    }
    with training.stage(0, 2):
        trees = _fit_trees(rows, originals, training, threads)
    with training.stage(1, 2):
        tasks = [partial(_fit_kernel, rows, scaling, gammas) for gammas in kernels.values()]
        return {"trees": trees, **dict(zip(kernels, training.run(tasks, min(threads, 2)), strict=True))}


def _fit_kernel(rows: Rows, scaling: Scaling, gammas: tuple[float, float]) -> tuple[Member, np.ndarray]:
    originals = len(scaling.centre)
    points = scaling.points(rows.matrix, rows.matrix.shape[1] if gammas[1] else originals)
    parts = np.split(points[rows.landmarks].var(axis=0), [originals])
    stretch = np.concatenate(
        [
            np.full(len(part), np.sqrt(gamma / max(2 * part.sum(), 1e-6)))
            for gamma, part in zip(gammas, parts, strict=True)
        ]
    )
    points -= points.mean(axis=0)  # changes no distance, and keeps their rounding error small
    points *= stretch
    means = rows.labels.mean(axis=0)
    problem = points, rows.labels - means, rows.groups
    is_exact = len(rows.landmarks) == len(points)
    solver = ridge.exact(*problem) if is_exact else ridge.low_rank(*problem, rows.landmarks, rows.checked)
    coefficients, residuals = ridge.best_solution(solver, rows.labels[rows.checked])
    return KernelMember(scaling, stretch, coefficients, means), _near_labels(
        rows.labels[rows.checked] - residuals
    )


def _fit_trees(rows: Rows, originals: int, training: TrainingSet, threads: int) -> tuple[Member, np.ndarray]:
    matrix = np.asfortranarray(rows.matrix[:, :originals], np.float32)
    checked, groups = np.ascontiguousarray(matrix[rows.checked]), rows.groups.max() + 1
    drawn = min(len(matrix), MOST_DRAWN)

    def grow(seed: int) -> tuple[Forest, np.ndarray, np.ndarray]:
        picks = np.random.default_rng(seed).integers(groups, size=max(1, groups * drawn // len(matrix)))
        weights = np.bincount(picks, minlength=groups)[rows.groups].astype(np.float64)
        tree = ExtraTreeRegressor(
            max_features=0.1 if originals > 100 else 0.33,
            min_samples_leaf=1 + drawn // 8000,
            random_state=seed,
        ).fit(matrix, rows.labels, weights, check_input=False)
        unseen = np.flatnonzero(weights[rows.checked] == 0)
        return Forest.of_tree(tree.tree_), unseen, tree.apply(checked, check_input=False)[unseen]

    grown = training.run([partial(grow, seed) for seed in rows.seeds], threads)
    totals, counts = np.zeros((len(checked), rows.labels.shape[1])), np.zeros((len(checked), 1))
    for tree, unseen, leaves in grown:
        totals[unseen] += tree.leaf_values[leaves].toarray()
        counts[unseen] += 1
    held_out = np.where(counts, totals / np.maximum(counts, 1), rows.labels.mean(axis=0))
    return TreeMember(Forest.joined([tree for tree, _, _ in grown])), held_out


def seconds(shape: Shape) -> tuple[float, float]:
    """CPU seconds for the trees and for the kernels."""
    return 0.2, 1e-10 * shape.rows**3
