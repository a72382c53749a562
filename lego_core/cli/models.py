"""`lego fit` and `lego predict`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from lego_core.classifiers.registry import DEFAULT_LEARNER, DEFAULT_THRESHOLD, LEARNERS, METHODS
from lego_core.cli.options import Data, load_dataset, reads_data
from lego_core.data.options import ReadOptions
from lego_core.errors import LegoError
from lego_core.mining.settings import MiningSettings


def _mining(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Mining")


def _check_out(out: Path, *inputs: object) -> None:
    """Before the work, and so that a slip of the hand cannot overwrite what was read."""
    if out.is_dir():
        raise LegoError(f"{out} is a folder. Give --out the name of a file.")
    paths = [Path(str(source)).expanduser() for source in inputs if source]
    if out.exists() and any(path.exists() and out.samefile(path) for path in paths):
        raise LegoError(f"{out} is read by this command, and would be lost. Give --out another name.")


@reads_data
def fit(
    data: Data,
    reading: ReadOptions,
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
    quality: Annotated[str, _mining("weed, edit or shift.")] = MiningSettings.quality,
    width: Annotated[int, _mining("Descriptions refined at each level.")] = MiningSettings.width,
    depth: Annotated[int, _mining("The most conditions in a description.")] = MiningSettings.depth,
    bins: Annotated[int, _mining("Equal-frequency bins of a numeric attribute.")] = MiningSettings.bins,
    min_coverage: Annotated[float, _mining("The smallest share of the rows.")] = MiningSettings.min_coverage,
    max_coverage: Annotated[float, _mining("The largest share of the rows.")] = MiningSettings.max_coverage,
    keep: Annotated[int, _mining("The descriptions to select from.")] = MiningSettings.keep,
) -> None:
    """Mine and train on all rows, and save the model."""
    from lego_core import model_file, workspace
    from lego_core.experiments.spec import ExperimentSpec

    _check_out(out, data, reading.labels_file, reading.test_file)
    mining = MiningSettings(quality, width, depth, min_coverage, max_coverage, bins, keep)
    spec = ExperimentSpec(
        mining,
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
    from lego_core import exports, model_file, workspace
    from lego_core.prediction import predict_file

    if out:
        _check_out(out, model, data, reading.labels_file, reading.test_file)
    found = predict_file(model_file.read_model(model), data, **reading.given())
    for notice in found.notices:
        typer.echo(f"Note: {notice}", err=True)
    content = exports.to_csv(found.table).encode()
    if out:
        workspace.write_atomically(out, content)
    else:
        sys.stdout.buffer.write(content)
