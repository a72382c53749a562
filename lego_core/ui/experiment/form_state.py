"""What the Experiment page's form starts from. Its widgets keep only their departures from that."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from lego_core.data.catalogue import library
from lego_core.errors import LegoError
from lego_core.experiments import estimate
from lego_core.experiments.spec import PRESETS, ExperimentSpec
from lego_core.experiments.store import Run
from lego_core.ui.shared import view
from lego_core.ui.shared.datasets import current_dataset

NEW_TAB, RUN_TAB, PAST_TAB = "New experiment", "Current run", "Past runs"
# These belong to the current dataset: when another is chosen, the page opens on the form, set to that one.
TAB, DATASETS = "data.experiment-tab", "data.form-datasets"
TITLE, MINING = "form.title", "form.mining"
_BASE = "form.base"


def _settings(spec: ExperimentSpec) -> dict[str, Any]:
    record = spec.to_record()
    return record.pop("mining") | record


def base_spec() -> ExperimentSpec:
    """A preset or a repeated run; by default the quick preset, with a linear SVM for many rows."""
    quick = PRESETS["quick"]
    if (changes := view.get(_BASE)) is not None:
        with suppress(LegoError, TypeError, AttributeError):  # a link that someone edited
            mining = {name: changes.pop(name) for name in vars(quick.mining) if name in changes}
            return _without_own(replace(quick, mining=replace(quick.mining, **mining), **changes))
    dataset = current_dataset()
    is_large = dataset and estimate.is_too_large_for_kernels(quick, dataset)
    return estimate.with_linear_svms(quick) if is_large else quick


def _without_own(spec: ExperimentSpec) -> ExperimentSpec:
    """The app cannot get a user's estimators."""
    own, quick = dict(spec.own), PRESETS["quick"]
    methods = tuple(name for name in spec.methods if name not in own) or quick.methods
    learners = tuple(name for name in spec.learners if name not in own) or quick.learners
    return replace(spec, methods=methods, learners=learners)


def keep_base(spec: ExperimentSpec) -> None:
    quick, settings = _settings(PRESETS["quick"]), _settings(_without_own(spec))
    view.put(_BASE, {name: value for name, value in settings.items() if value != quick[name]})


def fill(spec: ExperimentSpec) -> None:
    """Start the form afresh from `spec`, on the same datasets."""
    view.clear("form.")
    keep_base(spec)


def fill_from(run: Run) -> None:
    """Data is found by what it is, never by name. What the library lacks comes from the run's own copy."""
    references = [
        library.reference_of(info.fingerprint) or library.store(run.dataset(name))
        for name, info in run.datasets.items()
    ]
    fill(run.spec)
    view.put(DATASETS, references)
    view.put(TAB, None)
