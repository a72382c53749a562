"""`lego mine`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from lego_core.cli.options import Data, load_dataset, mines, reads_data
from lego_core.cli.output import Force, OutputFile, write_csv
from lego_core.cli.terminal import progress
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
    force: Force = False,
) -> None:
    """Find the subgroups in which the labels depend on each other unusually."""
    from lego_core.mining import search
    from lego_core.mining.verdict import noise_sentence

    settings = MiningSettings(**mining)
    file = out and OutputFile(out, "mine", force, (data, reading.labels_file, reading.test_file))
    dataset = load_dataset(data, reading)
    with progress("Mining") as report:
        result = search.mine(
            dataset.X,
            dataset.Y,
            permutations=permutations,
            random_state=seed,
            progress=report,
            **vars(settings),
        )
    table = result.to_frame()
    if file:
        write_csv(table, file)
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
