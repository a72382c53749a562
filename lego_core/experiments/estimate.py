"""Roughly how long an experiment takes, before it starts. `forecast` corrects that as it runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

import joblib

from lego_core.classifiers import cost
from lego_core.classifiers.cost import Shape
from lego_core.classifiers.kernels import kernel_fits
from lego_core.classifiers.registry import LEARNERS
from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.experiments.spec import Configuration, ExperimentSpec
from lego_core.networks import MAX_SPANNED
from lego_core.selection import SELECTORS
from lego_core.text.phrases import counted

WORTH_PROCESSES = 6.0  # seconds of work; less is done before more processes have started
_START_SECONDS = 2.0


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
    return Shape.of(dataset.X, dataset.Y)


def training_shape(spec: ExperimentSpec, dataset: Dataset) -> Shape:
    rows = len(dataset.Y) * (1 - 1 / spec.folds)
    if spec.split == "given":
        if dataset.test_rows is None:
            raise LegoError(f"{dataset.name} has no train/test split of its own. Choose folds instead.")
        rows = float((~dataset.test_rows).sum())
    return replace(_whole_shape(dataset), rows=max(rows, 2))


def search_seconds(spec: ExperimentSpec, shape: Shape) -> float:
    mining, labels = spec.mining, min(shape.labels, MAX_SPANNED)
    refined = 1 + mining.width * (mining.depth - 1)
    candidates = refined * 2 * (shape.numeric * (mining.bins - 1) + shape.flags - shape.rare_flags)
    cells = shape.rows * shape.width
    scoring = mining.measure.seconds(mining, cells, labels, shape.label_sets, candidates)
    kept = min(candidates, mining.keep)
    selecting = sum(SELECTORS[name].seconds(shape.rows, kept) for name in spec.selectors)
    return 0.02 + 5e-9 * refined * cells + scoring + selecting


def fold_seconds(spec: ExperimentSpec, dataset: Dataset, configurations: Sequence[Configuration]) -> float:
    """On one core, for one fold of configurations that have one attribute set."""
    shape = training_shape(spec, dataset)
    size = min(spec.size or dataset.X.shape[1], spec.mining.keep)
    shapes = {
        "O": shape,
        "S": replace(shape, numeric=0, flags=size, rare_flags=0),
        "L": replace(shape, flags=shape.flags + size),
    }
    own = dict(spec.own)  # whose cost is unknown, which anything but a key tells
    pairs = [
        (... if c.method in own else c.method, ... if c.learner in own else c.learner) for c in configurations
    ]
    return cost.fit_seconds(shapes[configurations[0].attributes], pairs, spec.cutoff)


def work_seconds(spec: ExperimentSpec, dataset: Dataset) -> float:
    """On one core, for all folds of one dataset."""
    attribute_sets = groupby(spec.configurations, lambda each: each[:2])
    seconds = sum(fold_seconds(spec, dataset, list(group)) for _, group in attribute_sets)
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
    uses_kernel = any(_linear_twin(each.learner) != each.learner for each in spec.configurations)
    if uses_kernel and is_too_large_for_kernels(spec, largest):
        warning = (
            f"{largest.name} has {len(largest.Y):,} rows, and the time of an RBF SVM grows faster "
            "than the rows: ten times the rows take about a hundred times as long. "
            "The linear SVM keeps in step with them."
        )
    return Plan(folds * len(spec.configurations), folds * spec.mines, _START_SECONDS + work, warning)


def with_linear_svms(spec: ExperimentSpec) -> ExperimentSpec:
    return replace(spec, learners=tuple(map(_linear_twin, spec.learners)))


def _linear_twin(learner: str) -> str:
    return (learner in LEARNERS and LEARNERS[learner].linear_twin) or learner
