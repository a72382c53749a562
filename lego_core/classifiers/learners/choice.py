"""From a learner's name, or a user's own classifier, to the learner."""

from typing import Any

from sklearn.base import BaseEstimator, is_classifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from lego_core.classifiers.learners.base import Learner
from lego_core.classifiers.learners.linear import LinearSvm
from lego_core.classifiers.learners.rbf import RbfSvm
from lego_core.classifiers.learners.tree import Tree
from lego_core.classifiers.learners.tuning import GAMMA_FACTORS, LINEAR_COSTS, RBF_COSTS
from lego_core.classifiers.learners.wrapped import Wrapped
from lego_core.classifiers.registry import LEARNERS
from lego_core.errors import LegoError


def choose_learner(learner: Any, seed: int) -> Learner:
    match learner:
        case "tree":
            return Tree(seed)
        case "svm-linear":
            return LinearSvm([1.0], seed)
        case "svm-linear-tuned":
            return LinearSvm(LINEAR_COSTS, seed)
        case "svm-rbf":
            return RbfSvm([1.0], None, seed)
        case "svm-rbf-libsvm":
            return RbfSvm([1.0], [1.0], seed)
        case "svm-rbf-tuned":
            return RbfSvm(RBF_COSTS, GAMMA_FACTORS, seed)
        case "logistic":
            return Wrapped(LogisticRegression(max_iter=1000), seed, scaled=True)
        case "forest":
            return Wrapped(RandomForestClassifier(), seed, scaled=True)
        case BaseEstimator() if is_classifier(learner):
            return Wrapped(learner, seed, scaled=False)
    raise LegoError(
        f"{learner!r} is not a base learner. Choose from {', '.join(LEARNERS)}, "
        "or pass a scikit-learn classifier, such as GaussianNB()."
    )
