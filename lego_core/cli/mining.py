"""`lego mine`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from lego_core.cli.options import Data, check_out, load_dataset, mines, reads_data
from lego_core.data.options import ReadOptions
from lego_core.mining.settings import MiningSettings


@reads_data
@mines
def mine(
    data: Data,
    reading: ReadOptions,
    mining: dict[str, Any],
    permutations: Annotated[int, typer.Option(help="Shuffles for the noise test, such as 99.")] = 0,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the shuffles.")] = 0,
    top: Annotated[int, typer.Option(min=0, help="Distinct findings to print.")] = 10,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write all descriptions to this CSV.")
    ] = None,
) -> None:
    """Find the subgroups in which the labels depend on each other unusually."""
    from rich.console import Console
    from rich.progress import Progress

    from lego_core.mining import search
    from lego_core.mining.verdict import noise_sentence
    from lego_core.storage import workspace
    from lego_core.text import exports

    settings = MiningSettings(**mining)
    if out:
        check_out(out, data, reading.labels_file, reading.test_file)
    dataset = load_dataset(data, reading)
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Mining", total=1)
        result = search.mine(
            dataset.X,
            dataset.Y,
            permutations=permutations,
            random_state=seed,
            progress=lambda share: bar.update(task, completed=share),
            **vars(settings),
        )
    table = result.to_frame()
    if out:
        workspace.write_atomically(out, exports.to_csv(table).encode("utf-8"))
    typer.echo(f"{len(result):,} descriptions from {result.evaluated:,} candidates. {settings}.")
    if settings.labels is None and len(result.learner.labels) < dataset.Y.shape[1]:
        typer.echo(
            f"The networks span the {len(result.learner.labels)} most frequent labels; --span picks others."
        )
    if not len(result):
        typer.echo("No condition selects a share of the rows within this coverage. Widen it.")
        return
    if top:
        shown = table.iloc[result.findings[:top]]
        heading, *lines = (
            shown.drop(columns="description").to_string(index=False, float_format="%.3f").splitlines()
        )
        typer.echo(f"\nThe best, without near-duplicates:\n{heading}  description")
        typer.echo(
            "".join(f"{line}  {text}\n" for line, text in zip(lines, shown["description"], strict=True))
        )
    typer.echo(noise_sentence(result) + ("" if permutations else " Add --permutations 99 to test them."))
