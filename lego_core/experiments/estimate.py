"""Roughly how long an experiment takes, from the sizes of its sub-problems.

The rates are CPU seconds, fitted to runs on the benchmarks and on larger generated tables.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import joblib
import numpy as np

from lego_core.classifiers.registry import METHODS
from lego_core.classifiers.space import kernel_fits
from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.experiments.spec import ExperimentSpec

WORTH_PROCESSES = 6.0  # seconds of work; less is done before more processes have started
_START_SECONDS = 3.0
_SAMPLE_ROWS = 2000
_LINEAR_TWIN = {"svm-rbf": "svm-linear", "svm-rbf-libsvm": "svm-linear", "svm-rbf-tuned": "svm-linear-tuned"}


@dataclass(frozen=True)
class Plan:
    fits: int
    searches: int
    seconds: float
    warning: str  # about kernel SVMs on many rows

    @property
    def sentence(self) -> str:
        fits = f"{self.fits:,} fit{'s' * (self.fits != 1)}"
        searches = f" and {self.searches:,} search{'es' * (self.searches != 1)}" if self.searches else ""
        return f"{fits}{searches}: {duration(self.seconds)} on this computer."


@dataclass(frozen=True)
class Shape:
    """Of one training set."""

    rows: float
    width: int  # columns, once nominal attributes are spread out
    labels: int
    label_sets: int
    pair_rows: np.ndarray  # for each pair of labels, the rows that have exactly one of the two


def duration(seconds: float) -> str:
    for unit, length, limit in (
        ("second", 1, 55),
        ("minute", 60, 55),
        ("hour", 3600, 40),
        ("day", 86400, 1e9),
    ):
        if (amount := seconds / length) < limit:
            count = max(1, round(amount)) if amount < 10 else 5 * round(amount / 5)
            return f"about {count:,} {unit}{'s' * (count != 1)}"
    return "years"


def training_shape(spec: ExperimentSpec, dataset: Dataset) -> Shape:
    rows = len(dataset.Y) * (1 - 1 / spec.folds)
    if spec.split == "given":
        if dataset.test_rows is None:
            raise LegoError(f"{dataset.name} has no train/test split of its own. Choose folds instead.")
        rows = float((~dataset.test_rows).sum())
    step = -(-len(dataset.Y) // _SAMPLE_ROWS)
    Y, X = dataset.Y.iloc[::step].to_numpy(np.float32), dataset.X.iloc[::step]
    only_first = Y.T @ (1 - Y)
    pair_shares = (only_first + only_first.T)[np.triu_indices(Y.shape[1], 1)] / len(Y)
    nominal = X.select_dtypes(exclude=["number", "datetime", "datetimetz"])
    spread = sum(values - 1 for values in nominal.nunique() if values > 2)
    label_sets = int(dataset.summary["label_sets"])
    return Shape(max(rows, 2), X.shape[1] + spread, Y.shape[1], label_sets, pair_shares.astype(float) * rows)


def _binary_seconds(learner: str, rows: np.ndarray, width: int) -> np.ndarray:
    rows = np.maximum(rows, 2)
    match learner:
        case "tree":
            return 1e-3 + 1.0e-8 * rows * np.log2(rows) ** 2 * width / 8
        case "forest":
            return 0.07 + 2.5e-7 * rows * np.log2(rows) ** 2 * np.sqrt(width) / 8
        case "logistic":
            return 3e-3 + 4e-8 * rows * (width + 20)
        case "svm-linear":
            return 5e-4 + 1e-8 * rows * (width + 20) * (1 + np.minimum(np.minimum(rows, width), 1500) / 150)
        case "svm-linear-tuned":
            return 4 * _binary_seconds("svm-linear", rows, width)
        case "svm-rbf-tuned":
            return 0.02 + 14 * _binary_seconds("svm-rbf", rows, width)
    shared = np.array([kernel_fits(int(count)) for count in rows], dtype=bool)
    return 1e-3 + rows**2 * np.where(shared, 1e-8, 5e-10 * (width + 30))


def method_seconds(method: str, learner: str, shape: Shape, width: int) -> float:
    """The work that a method adds. The pairwise ones also need that of "br"."""
    rows = shape.rows
    if method == "mlknn":
        return 0.01 + rows**2 * (3e-9 + 4e-11 * width)
    one = float(_binary_seconds(learner or "tree", np.array([rows]), width)[0])
    if method == "mlc45":
        return one * (1 + shape.labels / 2)
    if METHODS[method].pairwise:
        return float(_binary_seconds(learner, shape.pair_rows, width).sum())
    if method == "lp":
        if learner in _LINEAR_TWIN:  # one against one
            return one * (2 + shape.label_sets**2 / (4 * rows))
        return one * (1 + shape.label_sets * (0.1 if learner in ("tree", "forest") else 0.5))
    return one * shape.labels


def search_seconds(spec: ExperimentSpec, shape: Shape) -> float:
    mining, labels = spec.mining, min(shape.labels, 64)
    refined = (1 + mining.width * (mining.depth - 1)) * shape.width
    candidates = refined * 2 * (mining.bins - 1)
    network = 3e-8 * labels * 2**labels if mining.optimal and 8 < labels <= 14 else 2.5e-7 * labels**2
    network *= (1 + shape.label_sets / 500) * (2 if mining.quality == "shift" else 1)
    passes = sum(name != "random" for name in spec.selectors)
    return (
        0.05
        + candidates * network
        + shape.rows * (2e-8 * refined + 5e-9 * passes * min(candidates, mining.keep))
    )


def work_seconds(spec: ExperimentSpec, dataset: Dataset) -> float:
    """On one core, for all folds of one dataset."""
    shape = training_shape(spec, dataset)
    size = min(spec.size or dataset.X.shape[1], spec.mining.keep)
    widths = {"O": shape.width, "S": size, "L": shape.width + size}
    shared_as = {"qweighted": "clr", "tsvm": "clr"}
    parts: set[tuple[str, str, str, str]] = set()
    for attributes, selector, method, learner in spec.configurations:
        parts.add((attributes, selector, shared_as.get(method, method), learner))
        if METHODS[method].pairwise:
            parts.add((attributes, selector, "br", learner))
    costs = {
        (attributes, method, learner): method_seconds(method, learner, shape, widths[attributes])
        for attributes, method, learner in {(part[0], *part[2:]) for part in parts}
    }
    seconds = sum(costs[attributes, method, learner] for attributes, _, method, learner in parts)
    for attributes, _, learner in {(*part[:2], part[3]) for part in parts}:
        width = widths[attributes]
        seconds += 0.01 + width * (2e-4 + 3e-8 * shape.rows)  # encoding
        if learner in _LINEAR_TWIN and kernel_fits(int(shape.rows)):
            seconds += shape.rows**2 * (1e-8 + 4e-11 * width)
    return spec.fold_count * (seconds + (search_seconds(spec, shape) if spec.mines else 0))


def plan(spec: ExperimentSpec, datasets: Sequence[Dataset], jobs: int | None = None) -> Plan:
    if not datasets:
        raise LegoError("Choose at least one dataset.")
    folds = spec.fold_count * len(datasets)
    work = sum(work_seconds(spec, dataset) for dataset in datasets)
    if work > WORTH_PROCESSES:
        work = _START_SECONDS + work / (jobs or joblib.cpu_count())
    warning = ""
    largest = max(datasets, key=lambda dataset: len(dataset.Y))
    uses_kernel = any(configuration.learner in _LINEAR_TWIN for configuration in spec.configurations)
    if uses_kernel and not kernel_fits(int(training_shape(spec, largest).rows)):
        warning = (
            f"{largest.name} has {len(largest.Y):,} rows, and the time of an RBF SVM grows faster than the rows: "
            "ten times the rows take about a hundred times as long. The linear SVM keeps in step with them."
        )
    return Plan(folds * len(spec.configurations), folds * spec.mines, _START_SECONDS + work, warning)


def with_linear_svms(spec: ExperimentSpec) -> ExperimentSpec:
    return replace(spec, learners=tuple(_LINEAR_TWIN.get(name, name) for name in spec.learners))
