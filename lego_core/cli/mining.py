"""`lego mine`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from lego_core.cli.options import Data, load_dataset, mines, reads_data
from lego_core.cli.output import Force, OutputFile, write_csv
from lego_core.cli.terminal import progress
from lego_core.data.options import ReadOptions
from lego_core.mining.settings import MiningSettings

_DRAWS_HELP = "Draws of the noise test, or 0 for none. By default 99 with odds, and 0 with other measures."


@reads_data
@mines
def mine(
    data: Data,
    reading: ReadOptions,
    mining: dict[str, Any],
    permutations: Annotated[int | None, typer.Option(help=_DRAWS_HELP, show_default=False)] = None,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the noise test.")] = 0,
    top: Annotated[int, typer.Option(min=0, help="Distinct findings to print.")] = 5,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write all descriptions to this CSV.")
    ] = None,
    force: Force = False,
) -> None:
    """Find the subgroups in which the labels depend on each other unusually."""
    from textwrap import indent

    from lego_core.mining import search
    from lego_core.mining.verdict import noise_sentence

    settings = MiningSettings(**mining)
    file = out and OutputFile(out, "mine", force, (data, *reading.files))
    dataset = load_dataset(data, reading)
    with progress("Mining") as report:
        result = search.mine(dataset, permutations=permutations, random_state=seed, progress=report, **mining)
        if file:
            write_csv(result.to_frame(), file)
        findings = [(index + 1, str(result[index])) for index in result.findings[:top]]
    typer.echo(f"{len(result):,} descriptions from {result.evaluated:,} candidates. {settings}.")
    if settings.labels is None and len(result.learner.labels) < dataset.Y.shape[1]:
        typer.echo(
            f"The search spans the {len(result.learner.labels)} most frequent labels; --span picks others."
        )
    if not len(result):
        typer.echo("No condition selects a share of the rows within this coverage. Widen it.")
        return
    typer.echo(noise_sentence(result) + ("" if result.noise else " Add --permutations 99 to test them."))
    for rank, finding in findings:
        typer.echo(f"\n{rank:>5}  {indent(finding, ' ' * 7).lstrip()}")
