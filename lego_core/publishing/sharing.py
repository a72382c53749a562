"""Which runs go with a dataset, and which of them would give other data away."""

from collections.abc import Callable

from lego_core.data.catalogue import library
from lego_core.data.dataset import Dataset
from lego_core.experiments import catalogue
from lego_core.experiments.store import Run
from lego_core.text.phrases import joined, quoted


def runs_on(dataset: Dataset) -> dict[str, Run]:
    """The user's runs that include this dataset, by reference, newest first."""
    return {
        reference: run
        for reference, run in catalogue.list_runs().items()
        if not run.is_example and includes(run, dataset)
    }


def includes(run: Run, dataset: Dataset) -> bool:
    return any(info.fingerprint == dataset.fingerprint for info in run.datasets.values())


def other_own_data(run: Run, dataset: Dataset) -> list[str]:
    """The run's other datasets, but for the public ones: sharing the run would give these away."""
    built_in_references = library.available().keys() - library.imported().keys()
    harmless = {dataset.fingerprint, *map(library.fingerprint_of, built_in_references)}
    return [name for name, info in run.datasets.items() if info.fingerprint not in harmless]


def belonging_to(subject: Dataset | Run, tell: Callable[[str], object]) -> tuple[list[Dataset], list[Run]]:
    """What an export of it holds. `tell` is given a sentence on each run that would give other data away."""
    if isinstance(subject, Run):
        return [subject.dataset(name) for name in subject.datasets], [subject]
    runs = []
    for run in runs_on(subject).values():
        if others := other_own_data(run, subject):
            tell(
                f"The run {quoted(run.title)} is left out, because it also holds {joined(others)}. "
                f"To share that too, export the run itself: {run.folder}"
            )
        else:
            runs.append(run)
    return [subject], runs
