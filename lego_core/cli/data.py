"""`lego info`."""

import json
from collections import Counter
from typing import Annotated

import typer

from lego_core.cli.options import Data, load_dataset, reads_data
from lego_core.data.options import ReadOptions


@reads_data
def info(
    data: Data,
    reading: ReadOptions,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")] = False,
) -> None:
    """Show a dataset's size and labels, and how its file was read."""
    from lego_core.data.frames import kind_of

    dataset = load_dataset(data, reading)
    summary = dataset.summary
    positives = {name: int(count) for name, count in dataset.Y.sum().items()}
    kinds = {name: kind_of(column) for name, column in dataset.X.items()}
    test_rows = 0 if dataset.test_rows is None else int(dataset.test_rows.sum())
    if as_json:
        details = {
            "test_rows": test_rows,
            "positives": positives,
            "kinds": kinds,
            "set_aside": dataset.set_aside,
        }
        typer.echo(
            json.dumps({"name": dataset.name, **summary, **details, "notices": dataset.notices}, indent=1)
        )
        return
    by_kind = ", ".join(f"{count:,} {kind}" for kind, count in Counter(kinds.values()).items())
    typer.echo(dataset.name + (" (generated)" if dataset.generated else ""))
    typer.echo(f"Rows         {summary['rows']:,}" + (f" ({test_rows:,} for testing)" if test_rows else ""))
    typer.echo(f"Attributes   {summary['attributes']:,} ({by_kind})")
    typer.echo(f"Labels       {summary['labels']:,}")
    typer.echo(f"Cardinality  {summary['cardinality']:.3f}")
    typer.echo(f"Label sets   {summary['label_sets']:,}")
    if dataset.credit:
        typer.echo(f"Credit       {dataset.credit}")
    typer.echo("\nRows with each label")
    for name, count in positives.items():
        typer.echo(f"{count:>11,}  {name}")
