import numpy as np
from scipy.special import softmax

from lego_core.classifiers.cost import all_at_once
from lego_core.classifiers.kernels import squared_distances
from lego_core.classifiers.learners.base import Learner, Submodel
from lego_core.classifiers.registry import LearnerEntry


class Centroids(Submodel):
    saved_as = "centroids"
    saved_state = ("means",)

    def __init__(self, means):
        self.means = means

    def predict_with_scores(self, problem):
        weights = softmax(-squared_distances(problem.matrix(), self.means), axis=1)
        return weights.argmax(axis=1), weights


class NearestCentroid(Learner):
    def _fit(self, problem, classes):
        return Centroids(np.array([problem.matrix()[classes == c].mean(axis=0) for c in np.unique(classes)]))


CENTROID = LearnerEntry(
    "Nearest centroid",
    "The nearest mean.",
    "Each class has a mean.",
    lambda seed: NearestCentroid(),
    lambda shape, rows: 0 * rows + 3600,
    all_at_once,
)
