"""`lego report`, `lego export` and `lego import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlencode

import typer

from lego_core.cli.options import load_dataset, reads_data
from lego_core.cli.output import Force, OutputFile
from lego_core.cli.terminal import note, progress
from lego_core.data.options import ReadOptions
from lego_core.errors import LegoError

if TYPE_CHECKING:
    from lego_core.data.dataset import Dataset
    from lego_core.experiments.store import Run

Subject = Annotated[
    str,
    typer.Argument(
        metavar="DIR|DATA", help="A run's folder; or a dataset, by its name or its file.", show_default=False
    ),
]


def _open(source: str, reading: ReadOptions) -> Run | Dataset:
    from lego_core.data.catalogue import library
    from lego_core.experiments.store import MANIFEST, Run

    folder = Path(source).expanduser()
    # A folder that only shares a dataset's name must not hide the dataset.
    if not folder.is_dir() or (library.find(source) and not (folder / MANIFEST).exists()):
        return load_dataset(source, reading)
    if reading.given():
        raise LegoError("A run has its own copy of the data, so the options for reading a file do not apply.")
    return Run(folder)


@reads_data
def report(
    source: Subject,
    reading: ReadOptions,
    out: Annotated[Path, typer.Option(dir_okay=False, metavar="FILE.html", help="The file to write.")],
    title: Annotated[str, typer.Option(help="By default the name of the run or the dataset.")] = "",
    author: Annotated[str, typer.Option(help="The name below the title.")] = "",
    top: Annotated[int, typer.Option(help="Distinct descriptions to show for each dataset.")] = 5,
    measure: Annotated[str, typer.Option(help="The measure that the verdict speaks of.")] = "micro_f1",
    permutations: Annotated[
        int, typer.Option(help="Draws for a search that has no noise test yet; 0 leaves it untested.")
    ] = 99,
    force: Force = False,
) -> None:
    """Write a report: one HTML file with findings, results, methods, and a script that repeats them."""
    from lego_core.experiments.store import Run
    from lego_core.publishing import contents
    from lego_core.publishing.report import to_bytes

    file = OutputFile(out, "report", force, (source, *reading.files))
    options = contents.ReportOptions(title, author, top, measure, permutations)
    subject = _open(source, reading)
    with progress("Writing the report") as tell:
        if isinstance(subject, Run):
            found = contents.of_run(subject, options, progress=tell)
        else:
            found = contents.of_dataset(subject, options, progress=tell)
        content = to_bytes(found)
    note(*found.skipped, kind="Warning")
    file.write(content)
    typer.echo(f"Wrote {out}.", err=True)


@reads_data
def export(
    source: Subject,
    reading: ReadOptions,
    out: Annotated[Path, typer.Option(dir_okay=False, metavar="FILE.lego", help="The file to write.")],
    force: Force = False,
) -> None:
    """Write an analysis as one file: the data with all its rows, searches, stars, notes and runs."""
    from lego_core.publishing import analysis_file, sharing
    from lego_core.text.phrases import counted, joined

    file = OutputFile(out, "export", force, (source, *reading.files))
    subject = _open(source, reading)
    datasets, runs = sharing.belonging_to(subject, note)
    skipped: list[str] = []
    with progress("Packing"):
        content = analysis_file.pack(datasets, runs, warn=skipped.append)
    note(*skipped, kind="Warning")
    if skipped and (earlier := file.keep_copy()):
        typer.echo(
            f"The earlier file is kept as {earlier}. To repair from it: lego import {earlier}", err=True
        )
    file.write(content)
    names = joined(dataset.name for dataset in datasets)
    typer.echo(
        f"Wrote {out}: every row of {names}, the searches and notes, and {counted(len(runs), 'run')}"
        + (", but for what is left out." if skipped else "."),
        err=True,
    )


def import_(
    file: Annotated[
        Path, typer.Argument(metavar="FILE.lego", help="An exported analysis.", exists=True, dir_okay=False)
    ],
) -> None:
    """Add an exported analysis to the workspace. Nothing there is lost, and damage is repaired."""
    from lego_core.publishing.importing import import_analysis

    with progress("Importing"):
        imported = import_analysis(file)
    typer.echo(imported.sentence)
    typer.echo(
        f"To open it, start `lego app` and go to http://localhost:8501/{imported.page}?{urlencode(imported.address)}"
    )
