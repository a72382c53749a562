"""Roughly how long an experiment takes, from the sizes of its sub-problems.

The rates are CPU seconds, fitted to runs on the benchmarks and on larger generated tables.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

import joblib
import numpy as np

from lego_core.classifiers.kernels import KERNEL_BYTES, LARGEST_SYSTEM, kernel_fits
from lego_core.classifiers.registry import METHODS
from lego_core.data.dataset import Dataset
from lego_core.data.frames import kind_of
from lego_core.errors import LegoError
from lego_core.experiments.spec import Configuration, ExperimentSpec
from lego_core.text.phrases import counted

WORTH_PROCESSES = 6.0  # seconds of work; less is done before more processes have started
_START_SECONDS = 2.0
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
        fits = counted(self.fits, "fit")
        searches = f" and {counted(self.searches, 'search', 'searches')}" if self.searches else ""
        return f"{fits}{searches}: {duration(self.seconds)}, as a rough estimate."


@dataclass(frozen=True)
class Shape:
    """Of one training set."""

    rows: float
    numeric: int  # columns with many values
    flags: int  # two-valued columns, and one for each value of a nominal attribute
    rare_flags: int  # those of the flags that nearly all rows agree on
    labels: int
    label_sets: int
    pair_shares: np.ndarray  # for each pair of labels, the share of rows with exactly one of the two

    @property
    def width(self) -> int:
        return self.numeric + self.flags


def duration(seconds: float) -> str:
    for unit, length, limit in (
        ("second", 1, 55),
        ("minute", 60, 55),
        ("hour", 3600, 40),
        ("day", 86400, 1e9),
    ):
        if (amount := seconds / length) < limit:
            count = max(1, round(amount)) if amount < 10 else 5 * round(amount / 5)
            return f"about {counted(count, unit)}"
    return "years"


@lru_cache(maxsize=8)
def _whole_shape(dataset: Dataset) -> Shape:
    step = -(-len(dataset.Y) // _SAMPLE_ROWS)
    Y = dataset.Y.iloc[::step].to_numpy(np.float32)
    only_first = Y.T @ (1 - Y)
    pair_shares = (only_first + only_first.T)[np.triu_indices(Y.shape[1], 1)].astype(float) / len(Y)
    numeric, flag_counts = 0, []
    for _, column in dataset.X.iloc[::step].items():
        counts = np.sort(np.bincount(column.array.factorize()[0] + 1)[1:])
        if len(counts) > 2 and kind_of(column) != "nominal":
            numeric += 1
        else:
            flag_counts += list(counts if len(counts) > 2 else counts[:1] * (len(counts) - 1))
    rare = sum(count < 0.05 * len(Y) for count in flag_counts)
    label_sets = int(dataset.summary["label_sets"])
    return Shape(len(dataset.Y), numeric, len(flag_counts), rare, Y.shape[1], label_sets, pair_shares)


def training_shape(spec: ExperimentSpec, dataset: Dataset) -> Shape:
    rows = len(dataset.Y) * (1 - 1 / spec.folds)
    if spec.split == "given":
        if dataset.test_rows is None:
            raise LegoError(f"{dataset.name} has no train/test split of its own. Choose folds instead.")
        rows = float((~dataset.test_rows).sum())
    return replace(_whole_shape(dataset), rows=max(rows, 2))


def _binary_seconds(learner: str, shape: Shape, shares: np.ndarray) -> float:
    """For two-class problems on these shares of the rows."""
    rows, width = np.maximum(shares * shape.rows, 2), shape.width
    sorted_cells = rows * np.log2(rows) ** 2 * (shape.numeric + 0.15 * shape.flags - 0.12 * shape.rare_flags)
    match learner:
        case "tree":
            seconds = 1e-3 + 4e-9 * sorted_cells
        case "forest":
            seconds = 0.08 + 2e-7 * sorted_cells / np.sqrt(max(width, 1))
        case "logistic":
            seconds = 3e-3 + 2e-8 * rows * (width + 20)
        case "svm-linear":
            unknowns = 0 if shape.rare_flags > 0.9 * width else np.minimum(rows, min(width, LARGEST_SYSTEM))
            seconds = 5e-4 + 6e-9 * rows * (width + 20) * (1 + unknowns / 150)
        case "svm-linear-tuned":
            return 4 * _binary_seconds("svm-linear", shape, shares)
        case "svm-rbf-tuned":
            return 12 * _binary_seconds("svm-rbf", shape, shares)
        case _:
            seconds = 1e-3 + rows**2 * np.where(8 * rows**2 <= KERNEL_BYTES, 6e-9, 3e-10 * (width + 30))
    return float(seconds.sum())


def method_seconds(method: str, learner: str, shape: Shape) -> float:
    """The work that a method adds. The pairwise ones also need that of "br"."""
    if method == "mlknn":
        return 0.01 + shape.rows**2 * (1.5e-8 + 1.5e-10 * shape.width)
    one = _binary_seconds(learner or "tree", shape, np.ones(1))
    if method == "mlc45":
        return one * shape.labels / 2
    if METHODS[method].pairwise:
        return _binary_seconds(learner, shape, shape.pair_shares)
    if method != "lp":
        return one * shape.labels
    if learner in _LINEAR_TWIN:  # one against one
        return one * (2 + shape.label_sets**2 / (3 * shape.rows))
    return one * (1 + shape.label_sets * (0.04 if learner in ("tree", "forest") else 0.6))


def search_seconds(spec: ExperimentSpec, shape: Shape) -> float:
    mining, labels = spec.mining, min(shape.labels, 64)
    refined = 1 + mining.width * (mining.depth - 1)
    candidates = refined * 2 * (shape.numeric * (mining.bins - 1) + shape.flags - shape.rare_flags)
    network = 2e-8 * labels * 2**labels if mining.optimal and 8 < labels <= 14 else 5e-8 * labels**2
    network *= (1 + shape.label_sets / 500) * (2 if mining.quality == "shift" else 1)
    selecting = 3e-9 * min(candidates, mining.keep) * sum(name != "random" for name in spec.selectors)
    return 0.02 + candidates * network + shape.rows * (5e-9 * refined * shape.width + selecting)


def _attribute_set_seconds(pairs: set[tuple[str, str]], shape: Shape) -> float:
    shared_as = {"qweighted": "clr", "tsvm": "clr"}
    parts = {(shared_as.get(m, m) if m in METHODS else "mlc45", learner) for m, learner in pairs}
    parts |= {("br", learner) for method, learner in parts if METHODS[method].pairwise}
    seconds = sum(method_seconds(method, learner, shape) for method, learner in parts)
    for learner in {learner for _, learner in parts}:
        seconds += 0.01 + shape.width * (1e-4 + 2e-8 * shape.rows)  # encoding
        if learner in _LINEAR_TWIN and kernel_fits(int(shape.rows)):
            seconds += shape.rows**2 * (1e-8 + 4e-11 * shape.width)
    return seconds


def fit_seconds(spec: ExperimentSpec, dataset: Dataset, configurations: Sequence[Configuration]) -> float:
    """On one core, for one fold of configurations that have one attribute set."""
    shape = training_shape(spec, dataset)
    size = min(spec.size or dataset.X.shape[1], spec.mining.keep)
    shapes = {
        "O": shape,
        "S": replace(shape, numeric=0, flags=size, rare_flags=0),
        "L": replace(shape, flags=shape.flags + size),
    }
    pairs = {(each.method, each.learner) for each in configurations}
    return _attribute_set_seconds(pairs, shapes[configurations[0].attributes])


def work_seconds(spec: ExperimentSpec, dataset: Dataset) -> float:
    """On one core, for all folds of one dataset."""
    attribute_sets = groupby(spec.configurations, lambda each: each[:2])
    seconds = sum(fit_seconds(spec, dataset, list(group)) for _, group in attribute_sets)
    return spec.fold_count * (seconds + spec.mines * search_seconds(spec, training_shape(spec, dataset)))


def is_too_large_for_kernels(spec: ExperimentSpec, dataset: Dataset) -> bool:
    return not kernel_fits(int(training_shape(spec, dataset).rows))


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
    if uses_kernel and is_too_large_for_kernels(spec, largest):
        warning = (
            f"{largest.name} has {len(largest.Y):,} rows, and the time of an RBF SVM grows faster "
            "than the rows: ten times the rows take about a hundred times as long. "
            "The linear SVM keeps in step with them."
        )
    return Plan(folds * len(spec.configurations), folds * spec.mines, _START_SECONDS + work, warning)


def with_linear_svms(spec: ExperimentSpec) -> ExperimentSpec:
    return replace(spec, learners=tuple(_LINEAR_TWIN.get(name, name) for name in spec.learners))
