"""The methods, base learners and cut-offs by key. Stored runs and models hold the keys: never rename one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from lego_core.entries import Entries

if TYPE_CHECKING:
    import numpy as np

    from lego_core.classifiers.base import MultiLabelMethod
    from lego_core.classifiers.cost import Shape
    from lego_core.classifiers.learners.base import Learner, Submodel

DEFAULT_METHOD = "blend"
DEFAULT_LEARNER = "svm-rbf"
DEFAULT_THRESHOLD = 0.2
DEFAULT_CUTOFF = "own"

PAPERS = {"thesis": "Duivesteijn, 2013", "two-stage": "Madjarov et al., 2011"}


@dataclass(frozen=True)
class LearnerEntry:
    title: str
    help: str
    explanation: str
    build: Callable[[int], Learner]  # from a seed
    # CPU seconds for a two-class problem on each of these numbers of rows.
    seconds: Callable[[Shape, np.ndarray], np.ndarray]
    # The problem with a class for each of so many label sets, in two-class problems on all rows.
    powerset_factor: Callable[[Shape, float], float]
    linear_twin: str | None = None  # of a kernel learner, whose time grows with the square of the rows
    # The numbers of a fitted scikit-learn classifier of its kind, for a model file; None for another kind.
    savable: Callable[[Any], Submodel | None] = lambda classifier: None


@dataclass(frozen=True)
class MethodEntry:
    """The estimator's class says what a model file holds of it: see `Savable`."""

    title: str
    short: str
    help: str
    explanation: str
    source: Literal["thesis", "two-stage", "baseline", "ours"]
    estimator: Callable[[], MultiLabelMethod]
    # CPU seconds for each part of the work. Methods that name the same part share it.
    seconds: Callable[[Shape, LearnerEntry], dict[str, float]]
    pairwise: bool = False
    selection: tuple[str, int] | None = None  # the selector and size that suit it, if not the thesis's

    @property
    def takes_learner(self) -> bool:
        return hasattr(self.estimator(), "learner")

    @property
    def two_stage(self) -> bool:
        return hasattr(self.estimator(), "threshold")

    @property
    def reference(self) -> str:
        """The paper that uses it, as a report cites it; empty for the others."""
        return PAPERS.get(self.source, "")


@dataclass(frozen=True)
class CutoffEntry:
    title: str
    help: str


METHODS: Entries[MethodEntry] = Entries(
    "method",
    "lego_core.classifiers",
    {
        "br": "per_label.BR",
        "cc": "per_label.CC",
        "lp": "powerset.LP",
        "clr": "pairwise.CLR",
        "qweighted": "pairwise.QWEIGHTED",
        "tsvm": "pairwise.TSVM",
        "tsccm": "pairwise.TSCCM",
        "tspccm": "pairwise.TSPCCM",
        "mlknn": "adapted.ML_KNN",
        "mlc45": "adapted.ML_C45",
        "blend": "blend.BLEND",
        "ecc": "ensembles.ECC",
        "rakel": "ensembles.RAKEL",
        "rfpct": "ensembles.RF_PCT",
    },
)

LEARNERS: Entries[LearnerEntry] = Entries(
    "base learner",
    "lego_core.classifiers.learners",
    {
        "tree": "tree.TREE",
        "svm-linear": "linear.LINEAR",
        "svm-rbf-libsvm": "rbf.LIBSVM",
        "svm-linear-tuned": "linear.TUNED",
        "svm-rbf-tuned": "rbf.TUNED",
        "svm-rbf": "rbf.RBF",
        "logistic": "logistic.LOGISTIC",
        "forest": "forest.FOREST",
        "boosting": "boosting.BOOSTING",
    },
)

CUTOFFS = {
    "own": CutoffEntry(
        "Each method's own", "Each method decides as it is defined. The blend aims at micro F1."
    ),
    "hamming_loss": CutoffEntry(
        "Fewest wrong labels", "The blend aims at Hamming loss. Other methods decide as they are defined."
    ),
    "cardinality": CutoffEntry(
        "Training cardinality",
        "One cut-off on the scores, so that a row gets as many labels on average as a training row has. "
        "Finding it takes three more fits, except for the blend.",
    ),
}

THESIS_METHODS = ("br", "cc", "lp", "clr")
THESIS_LEARNERS = ("tree", "svm-linear", "svm-rbf-libsvm", "svm-linear-tuned", "svm-rbf-tuned")
