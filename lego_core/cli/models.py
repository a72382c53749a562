"""`lego fit` and `lego predict`."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lego_core.classifiers.registry import (
    CUTOFFS,
    DEFAULT_CUTOFF,
    DEFAULT_LEARNER,
    DEFAULT_METHOD,
    DEFAULT_THRESHOLD,
    LEARNERS,
    METHODS,
)
from lego_core.cli.options import Data, load_dataset, mines, reads_data
from lego_core.cli.output import Force, OutputFile, write_csv
from lego_core.cli.terminal import note, progress
from lego_core.concurrency.progress import Progress
from lego_core.data.options import ReadOptions
from lego_core.entries import check_choice
from lego_core.mining.settings import MiningSettings
from lego_core.selection import ATTRIBUTE_SETS, DEFAULT_ATTRIBUTES, SELECTORS, attribute_set_phrase

if TYPE_CHECKING:
    from lego_core.data.dataset import Dataset
    from lego_core.estimators import LegoClassifier

_LONG_SECONDS = 20


@reads_data
@mines
def fit(
    data: Data,
    reading: ReadOptions,
    mining: dict[str, Any],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The file to write, such as birds.model.")],
    method: Annotated[
        str | None,
        typer.Option(help=f"{', '.join(METHODS)}. By default {DEFAULT_METHOD}, or br if a learner is named."),
    ] = None,
    learner: Annotated[
        str | None, typer.Option(help=f"{', '.join(LEARNERS)}. By default {DEFAULT_LEARNER}.")
    ] = None,
    attributes: Annotated[
        str, typer.Option(help=f"Learn from {', or '.join(map(attribute_set_phrase, ATTRIBUTE_SETS))}.")
    ] = DEFAULT_ATTRIBUTES,
    selector: Annotated[
        str | None, typer.Option(help=f"{', '.join(SELECTORS)}. By default, what suits the method.")
    ] = None,
    size: Annotated[
        int | None,
        typer.Option(help="Descriptions to select. With a selector, by default one per attribute."),
    ] = None,
    threshold: Annotated[
        float, typer.Option(min=0, max=1, help="The two-stage methods' threshold.")
    ] = DEFAULT_THRESHOLD,
    cutoff: Annotated[
        str, typer.Option(help=" ".join(f"{key}: {entry.help}" for key, entry in CUTOFFS.items()))
    ] = DEFAULT_CUTOFF,
    seed: Annotated[int, typer.Option(min=0, help="For the random selector and the method.")] = 0,
    force: Force = False,
) -> None:
    """Mine and train on all rows, and save the model."""
    file = OutputFile(out, "fit", force, (data, *reading.files))
    method, learner, selector = (name and name.lower() for name in (method, learner, selector))
    for name, entries in ((method, METHODS), (learner, LEARNERS), (selector, SELECTORS)):
        if name is not None:
            check_choice(entries.what, name, entries)
    dataset = load_dataset(data, reading)
    from lego_core import model_file
    from lego_core.estimators import LegoClassifier

    settings = (threshold, MiningSettings(**mining), selector, size, attributes.upper(), seed)
    classifier = LegoClassifier(method, learner, *settings, cutoff=cutoff.lower())
    _warn_if_long(classifier, dataset)
    with progress("Fitting") as report:
        model = model_file.fit_model(dataset, classifier, _with_time_left(report, classifier))
        report(1, "saving")
        file.write(model_file.to_bytes(model))
    if model.earned:
        typer.echo(model.earned, err=True)
    typer.echo(f"Saved {out}. To use it: lego predict {out} DATA", err=True)


def _warn_if_long(classifier: LegoClassifier, dataset: Dataset) -> None:
    from lego_core.classifiers.cost import Shape, fit_seconds
    from lego_core.classifiers.kernels import kernel_fits
    from lego_core.experiments.estimate import duration

    method, learner, _, _ = classifier.choices()
    seconds = fit_seconds(Shape.of(dataset.X, dataset.Y), [(method, learner)], classifier.cutoff)
    if seconds < _LONG_SECONDS:
        return
    text = f"Training takes {duration(seconds)} on one core, as a rough estimate."
    if (
        METHODS[method].takes_learner
        and (twin := LEARNERS[learner].linear_twin)
        and not kernel_fits(len(dataset.Y))
    ):
        text += f" An RBF SVM is slow on so many rows; --learner {twin} and --method blend are not."
    typer.echo(text, err=True)


def _with_time_left(report: Callable[..., None], classifier: LegoClassifier) -> Progress:
    """Names the stage and, in training, works out the time left from the parts that have ended."""
    from lego_core.experiments.estimate import duration

    mined, started = classifier.mining_share, time.monotonic()

    def tell(share: float) -> None:
        nonlocal started
        if share <= mined:
            started = time.monotonic()
            report(share, "mining" if share < mined else "training")
        else:
            left = (time.monotonic() - started) * (1 - share) / (share - mined)
            report(share, f"training, {duration(left)} left" if left > _LONG_SECONDS else "training")

    return tell


@reads_data
def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from lego fit, or from the app.")],
    data: Data,
    reading: ReadOptions,
    out: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="By default, print the CSV.")] = None,
    force: Force = False,
) -> None:
    """Predict each row's labels, with their scores and the descriptions that the row meets."""
    file = OutputFile(out, "predict", force, (model, data, *reading.files)) if out else None
    with progress("Predicting"):
        from lego_core import model_file
        from lego_core.prediction import predict_file

        found = predict_file(model_file.read_model(model), data, **reading.given())
    note(*found.notices)
    write_csv(found.table, file)
