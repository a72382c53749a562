"""`lego fit` and `lego predict`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from lego_core.classifiers.registry import DEFAULT_LEARNER, DEFAULT_THRESHOLD, LEARNERS, METHODS
from lego_core.cli.options import Data, check_out, load_dataset, mines, reads_data
from lego_core.data.options import ReadOptions
from lego_core.mining.settings import MiningSettings


@reads_data
@mines
def fit(
    data: Data,
    reading: ReadOptions,
    mining: dict[str, Any],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The file to write, such as model.skops.")],
    method: Annotated[str, typer.Option(help=f"{', '.join(METHODS)}.")] = "br",
    learner: Annotated[str, typer.Option(help=f"{', '.join(LEARNERS)}.")] = DEFAULT_LEARNER,
    attributes: Annotated[str, typer.Option(help="O (original), S (descriptions) or L (both).")] = "L",
    selector: Annotated[
        str, typer.Option(help="random, diverse, or chi2- or gain- with br, lp or mc.")
    ] = "random",
    size: Annotated[
        int | None, typer.Option(help="Descriptions to select; by default one per attribute.")
    ] = None,
    threshold: Annotated[float, typer.Option(help="The two-stage methods' threshold.")] = DEFAULT_THRESHOLD,
    seed: Annotated[int, typer.Option(help="For the random selector and the learners.")] = 0,
) -> None:
    """Mine and train on all rows, and save the model."""
    from lego_core import model_file
    from lego_core.experiments.spec import ExperimentSpec
    from lego_core.storage import workspace

    check_out(out, data, reading.labels_file, reading.test_file)
    spec = ExperimentSpec(
        MiningSettings(**mining),
        (attributes.upper(),),
        (selector.lower(),),
        size,
        (method.lower(),),
        (learner.lower(),),
        threshold,
        seed=seed,
    )
    model = model_file.fit_model(load_dataset(data, reading), spec.classifier(spec.configurations[0]))
    workspace.write_atomically(out, model_file.to_bytes(model))
    typer.echo(f"Saved {out}. To use it: lego predict {out} DATA", err=True)


@reads_data
def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from lego fit, or from the app.")],
    data: Data,
    reading: ReadOptions,
    out: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="By default, print the CSV.")] = None,
) -> None:
    """Predict each row's labels, with their scores and the descriptions that the row meets."""
    from lego_core import model_file
    from lego_core.prediction import predict_file
    from lego_core.storage import workspace
    from lego_core.text import exports

    if out:
        check_out(out, model, data, reading.labels_file, reading.test_file)
    found = predict_file(model_file.read_model(model), data, **reading.given())
    for notice in found.notices:
        typer.echo(f"Note: {notice}", err=True)
    content = exports.to_csv(found.table).encode()
    if out:
        workspace.write_atomically(out, content)
    else:
        sys.stdout.buffer.write(content)
