"""`lego report`, `lego export` and `lego import`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlencode

import typer

from lego_core.cli.options import load_dataset, reads_data
from lego_core.data.options import ReadOptions
from lego_core.errors import LegoError

if TYPE_CHECKING:
    from lego_core.data.dataset import Dataset
    from lego_core.experiments.store import Run

Source = Annotated[
    str,
    typer.Argument(
        metavar="DIR|DATA", help="A run's folder; or a dataset, by its name or its file.", show_default=False
    ),
]


def _open(source: str, reading: ReadOptions) -> "Run | Dataset":
    from lego_core.data.catalogue import library
    from lego_core.experiments.store import MANIFEST, Run

    folder = Path(source).expanduser()
    # A folder that only shares a dataset's name must not hide the dataset.
    if not folder.is_dir() or (library.find(source) and not (folder / MANIFEST).exists()):
        return load_dataset(source, reading)
    if reading.given():
        raise LegoError("A run has its own copy of the data, so the options for reading a file do not apply.")
    return Run(folder)


def _check_target(out: Path, *suffixes: str) -> None:
    """Before the work, and so that a slip such as --out survey.csv cannot overwrite the data."""
    if out.exists() and out.suffix.lower() not in suffixes:
        raise LegoError(
            f"{out} exists and is another kind of file. Choose a name that ends in {suffixes[0]}."
        )


@reads_data
def report(
    source: Source,
    reading: ReadOptions,
    out: Annotated[Path, typer.Option(dir_okay=False, metavar="FILE.html", help="The file to write.")],
    title: Annotated[str, typer.Option(help="By default the name of the run or the dataset.")] = "",
    author: Annotated[str, typer.Option(help="The name below the title.")] = "",
    top: Annotated[int, typer.Option(help="Distinct descriptions to show for each dataset.")] = 5,
    measure: Annotated[str, typer.Option(help="The measure that the verdict speaks of.")] = "micro_f1",
    permutations: Annotated[
        int, typer.Option(help="Shuffles for a search that has no noise test yet; 0 leaves it untested.")
    ] = 99,
) -> None:
    """Write a report: one HTML file with findings, results, methods, and a script that repeats them."""
    from rich.console import Console
    from rich.progress import Progress

    from lego_core.experiments.store import Run
    from lego_core.publishing import contents
    from lego_core.publishing.report import to_bytes
    from lego_core.storage import workspace

    _check_target(out, ".html", ".htm")
    options = contents.ReportOptions(title, author, top, measure, permutations)
    subject = _open(source, reading)
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Mining all rows, and testing against noise", total=1)

        def progress(share: float) -> None:
            bar.update(task, completed=share)

        if isinstance(subject, Run):
            found = contents.of_run(subject, options, progress=progress)
        else:
            found = contents.of_dataset(subject, options, progress=progress)
    workspace.write_atomically(out, to_bytes(found))
    typer.echo(f"Wrote {out}.", err=True)


@reads_data
def export(
    source: Source,
    reading: ReadOptions,
    out: Annotated[Path, typer.Option(dir_okay=False, metavar="FILE.lego", help="The file to write.")],
) -> None:
    """Write an analysis as one file: the data with all its rows, searches, stars, notes and runs."""
    from lego_core.experiments.store import Run
    from lego_core.publishing import analysis_file, sources
    from lego_core.storage import workspace
    from lego_core.text.phrases import counted, joined

    _check_target(out, analysis_file.SUFFIX)
    subject = _open(source, reading)
    if isinstance(subject, Run):
        datasets, runs = [subject.dataset(name) for name in subject.datasets], [subject]
    else:
        datasets, runs = [subject], []
        for run in sources.runs_on(subject).values():
            if others := sources.other_own_data(run, subject):
                reason = f"it also holds {joined(others)}. To share that too: lego export {run.folder}"
                typer.echo(f"Note: the run {run.title} is left out, because {reason}", err=True)
            else:
                runs.append(run)
    workspace.write_atomically(out, analysis_file.pack(datasets, runs))
    names = joined(dataset.name for dataset in datasets)
    typer.echo(
        f"Wrote {out}: every row of {names}, the searches and notes, and {counted(len(runs), 'run')}.",
        err=True,
    )


def import_(
    file: Annotated[
        Path, typer.Argument(metavar="FILE.lego", help="An exported analysis.", exists=True, dir_okay=False)
    ],
) -> None:
    """Add an exported analysis to the workspace. Nothing that is there is lost."""
    from lego_core.publishing.importing import import_analysis

    with file.open("rb") as content:
        imported = import_analysis(content, file.name)
    typer.echo(imported.sentence)
    typer.echo(
        f"To open it, start `lego app` and go to http://localhost:8501/{imported.page}?{urlencode(imported.address)}"
    )
