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
    adjust_only = [] if dataset.adjust_only is None else list(dataset.adjust_only)
    groups = None if dataset.groups is None else dataset.groups.name
    if as_json:
        details = {
            "test_rows": test_rows,
            "positives": positives,
            "kinds": kinds,
            "set_aside": dataset.set_aside,
            "adjust_only": adjust_only,
            "groups": groups,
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
    if adjust_only:
        typer.echo(f"Adjust only  {', '.join(adjust_only)}")
    if dataset.groups is not None:
        typer.echo(f"Groups       {dataset.groups.nunique():,} (by {groups})")
    if dataset.credit:
        typer.echo(f"Credit       {dataset.credit}")
    typer.echo("\nRows with each label")
    for name, count in positives.items():
        typer.echo(f"{count:>11,}  {name}")
