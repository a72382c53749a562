"""`lego mine`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from lego_core.cli.options import Data, load_dataset, reads_data
from lego_core.data.options import ReadOptions
from lego_core.mining.settings import QUALITIES, MiningSettings

_DEFAULT = MiningSettings()


@reads_data
def mine(
    data: Data,
    reading: ReadOptions,
    quality: Annotated[str, typer.Option(help=f"The measure: {', '.join(QUALITIES)}.")] = _DEFAULT.quality,
    width: Annotated[int, typer.Option(help="Descriptions refined at each level.")] = _DEFAULT.width,
    depth: Annotated[int, typer.Option(help="The most conditions in a description.")] = _DEFAULT.depth,
    min_coverage: Annotated[float, typer.Option(help="Least share of the rows.")] = _DEFAULT.min_coverage,
    max_coverage: Annotated[float, typer.Option(help="Greatest share of the rows.")] = _DEFAULT.max_coverage,
    bins: Annotated[int, typer.Option(help="Equally full parts to cut a number into.")] = _DEFAULT.bins,
    keep: Annotated[int, typer.Option(help="Descriptions kept.")] = _DEFAULT.keep,
    optimal: Annotated[bool, typer.Option("--optimal", help="Optimal networks, up to 14 labels.")] = False,
    diverse: Annotated[bool, typer.Option("--diverse", help="Use a cover-based diverse beam.")] = False,
    span: Annotated[list[str] | None, typer.Option(help="A label for the networks; repeat for each.")] = None,
    permutations: Annotated[int, typer.Option(help="Shuffles for the noise test, such as 99.")] = 0,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the shuffles.")] = 0,
    top: Annotated[int, typer.Option(min=0, help="Distinct findings to print.")] = 10,
    out: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write all descriptions to this CSV.")
    ] = None,
) -> None:
    """Find the subgroups in which the labels depend on each other unusually."""
    from rich.console import Console
    from rich.progress import Progress

    from lego_core import exports, workspace
    from lego_core.mining import search
    from lego_core.mining.verdict import noise_sentence

    settings = MiningSettings(
        quality,
        width,
        depth,
        min_coverage,
        max_coverage,
        bins,
        keep,
        optimal,
        diverse,
        tuple(span) if span else None,
    )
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
    if span is None and len(result.learner.labels) < dataset.Y.shape[1]:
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
