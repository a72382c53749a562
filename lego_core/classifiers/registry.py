"""The methods and base learners by name. Importing this does not load scikit-learn."""

from dataclasses import dataclass

DEFAULT_LEARNER = "svm-rbf"
DEFAULT_THRESHOLD = 0.2


@dataclass(frozen=True)
class MethodInfo:
    title: str
    short: str
    help: str
    takes_learner: bool = True
    pairwise: bool = False
    two_stage: bool = False


@dataclass(frozen=True)
class LearnerInfo:
    title: str
    help: str


METHODS = {
    "br": MethodInfo("Binary relevance", "BR", "One model for each label, each on its own."),
    "cc": MethodInfo("Classifier chain", "CC", "Each label's model also sees the labels before it."),
    "lp": MethodInfo("Label powerset", "LP", "Each label set seen in training is one class."),
    "clr": MethodInfo(
        "Calibrated label ranking",
        "CLR",
        "A model for each label and for each pair of labels; all of them vote.",
        pairwise=True,
    ),
    "qweighted": MethodInfo(
        "Calibrated label ranking (QWeighted)",
        "QWeighted",
        "The label sets of calibrated label ranking, without the votes that cannot change them.",
        pairwise=True,
    ),
    "tsvm": MethodInfo(
        "Two-stage voting",
        "TSVM",
        "A pair's model is asked only when both of its labels look likely enough.",
        pairwise=True,
        two_stage=True,
    ),
    "tsccm": MethodInfo(
        "Two-stage chain",
        "TSCCM",
        "Two-stage voting in which each pair's model also sees every label's probability.",
        pairwise=True,
        two_stage=True,
    ),
    "tspccm": MethodInfo(
        "Two-stage pruned chain",
        "TSPCCM",
        "Two-stage voting in which each pair's model also sees its own two labels' probabilities.",
        pairwise=True,
        two_stage=True,
    ),
    "mlknn": MethodInfo(
        "Multi-label nearest neighbours",
        "ML-kNN",
        "Judges each label by how many of the ten nearest rows have it.",
        takes_learner=False,
    ),
    "mlc45": MethodInfo(
        "Multi-label tree", "ML-C4.5", "One pruned decision tree for all labels.", takes_learner=False
    ),
}

LEARNERS = {
    "tree": LearnerInfo("Decision tree", "A C4.5-style tree: entropy splits and pessimistic pruning."),
    "svm-linear": LearnerInfo("Linear SVM", "A linear support vector machine with C = 1."),
    "svm-rbf-libsvm": LearnerInfo(
        "RBF SVM (LibSVM defaults)", "C = 1 and γ = 1/attributes, which is often too smooth a kernel."
    ),
    "svm-linear-tuned": LearnerInfo("Linear SVM (tuned)", "Picks C for each model by 3-fold accuracy."),
    "svm-rbf-tuned": LearnerInfo("RBF SVM (tuned)", "Picks C and γ for each model by 3-fold accuracy."),
    "svm-rbf": LearnerInfo("RBF SVM", "C = 1, with a kernel width that follows the spread of the data."),
    "logistic": LearnerInfo("Logistic regression", "A linear model of each probability, with C = 1."),
    "forest": LearnerInfo("Random forest", "A hundred randomised trees."),
}

THESIS_METHODS = ("br", "cc", "lp", "clr")
THESIS_LEARNERS = ("tree", "svm-linear", "svm-rbf-libsvm", "svm-linear-tuned", "svm-rbf-tuned")
