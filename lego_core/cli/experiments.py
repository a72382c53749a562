"""`lego run`."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lego_core.classifiers.registry import CUTOFFS, LEARNERS, METHODS
from lego_core.cli.options import DATA_HELP, load_dataset, mines, reads_data
from lego_core.cli.terminal import catching_ctrl_c, note, progress
from lego_core.data.options import ReadOptions
from lego_core.entries import check_choice
from lego_core.errors import LegoError
from lego_core.selection import ATTRIBUTE_SETS, SELECTORS, attribute_set_phrase

if TYPE_CHECKING:
    from lego_core.experiments.store import Run


def _compare(choices: Iterable[str]) -> Any:
    return typer.Option(
        help=f"Any of {', '.join(choices)}.", metavar="A,B,…", rich_help_panel="What to compare"
    )


def _setting(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="What to compare")


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _names(values: list[str] | None, case: Any = str.lower) -> list[str] | None:
    return None if values is None else case(",".join(values)).replace(",", " ").split()


@reads_data
@mines
def run(
    reading: ReadOptions,
    mining: dict[str, Any],
    out: Annotated[Path, typer.Option(help="The run's folder.", metavar="DIR")],
    data: Annotated[list[str] | None, typer.Argument(metavar="DATA...", help=DATA_HELP)] = None,
    preset: Annotated[str | None, _setting("quick (the default) or thesis. Options below change it.")] = None,
    methods: Annotated[list[str] | None, _compare(METHODS)] = None,
    learners: Annotated[list[str] | None, _compare(LEARNERS)] = None,
    attributes: Annotated[list[str] | None, _compare(map(attribute_set_phrase, ATTRIBUTE_SETS))] = None,
    selectors: Annotated[list[str] | None, _compare(SELECTORS)] = None,
    size: Annotated[int | None, _setting("Descriptions to select; by default one per attribute.")] = None,
    threshold: Annotated[float | None, _setting("The two-stage methods' threshold.")] = None,
    cutoff: Annotated[str | None, _setting(f"How scores become label sets: {', '.join(CUTOFFS)}.")] = None,
    split: Annotated[str | None, _setting("stratified, random, or given: the dataset's own.")] = None,
    folds: Annotated[int | None, _setting("The number of folds.")] = None,
    repeats: Annotated[int | None, _setting("How often to cross-validate, each time on new folds.")] = None,
    seed: Annotated[int | None, _setting("For the folds, the random selector and the learners.")] = None,
    title: Annotated[str, typer.Option(help="The run's name in the app.", show_default=False)] = "",
    jobs: Annotated[int | None, typer.Option(min=1, help="The cores to use; by default all.")] = None,
    scheduler: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.", show_default=False)
    ] = "",
    estimate: Annotated[bool, typer.Option("--estimate", help="Only say how long it would take.")] = False,
) -> None:
    """Cross-validate classifiers with and without descriptions.

    The same command again resumes the run, and so does --out alone.
    """
    from lego_core.experiments.estimate import plan
    from lego_core.experiments.manifest import MANIFEST, check_vacant
    from lego_core.experiments.spec import FORMER_PRESETS, PRESETS
    from lego_core.experiments.store import Run

    existing = Run(out) if (out / MANIFEST).exists() else None
    if not existing and not estimate:
        check_vacant(out)
    if not data and not existing:
        raise LegoError(f"Name at least one dataset: there is no run to resume in {out}.")
    check_choice("preset", preset or "quick", PRESETS)
    base = (FORMER_PRESETS if existing and existing.is_from_version_1 else PRESETS)[preset or "quick"]
    if existing and not data and not preset:
        base = existing.spec
    elif learners and not methods:  # to name learners is to ask about the methods that take one
        base = replace(base, methods=tuple(filter(base.takes_learner, base.methods)))
    spec = replace(
        base,
        mining=replace(base.mining, **mining),
        **_given(methods=_names(methods), learners=_names(learners), selectors=_names(selectors)),
        **_given(attributes=_names(attributes, str.upper), size=size, threshold=threshold, cutoff=cutoff),
        **_given(split=split, folds=folds, repeats=repeats, seed=seed),
    )
    datasets = [load_dataset(source, reading) for source in data or ()]
    if not existing or existing.spec != spec:
        spec, reason = spec.suited_to(datasets)
        if reason:
            note(reason)
    if estimate or not existing:
        planned = plan(spec, datasets or [Run(out).dataset(name) for name in Run(out).datasets], jobs)
        typer.echo(" ".join(filter(None, [planned.sentence, planned.warning])), err=True)
    if estimate:
        return
    experiment = Run.create(out, spec, datasets) if datasets else Run(out)
    experiment.check_same(spec)
    if title:
        experiment.rename(title)
    _execute(experiment, jobs, scheduler.strip())


def _execute(experiment: Run, jobs: int | None, scheduler: str) -> None:
    from lego_core.experiments.forecast import progress_in_words
    from lego_core.experiments.runner import execute

    if changed := experiment.changed_libraries():
        note(f"this run began with {changed}, so further fits may differ slightly.")
    total = len(experiment.cells)
    with catching_ctrl_c(), progress("Fitting") as report:  # Ctrl+C is the terminal's Cancel

        def show(settled: int) -> None:
            report(settled / total, progress_in_words(experiment.folder, settled, total))

        execute(experiment, jobs, scheduler, show)
    status = experiment.status()
    report_state(experiment)
    if status.done < status.total:
        raise typer.Exit(1)
    typer.echo(f"Finished. To see the results: lego results {experiment.folder}", err=True)


def report_state(experiment: Run) -> None:
    """Say on standard error what has failed, and what is still missing."""
    status = experiment.status()
    for reason, cells in experiment.failures().groupby("reason"):
        first = ", ".join(str(part) for part in cells.iloc[0].drop(["fold", "reason"]) if part)
        typer.echo(f"{len(cells):,} of the fits failed, such as {first}: {reason}", err=True)
    if status.state != "finished":
        advice = f" To resume: lego run --out {experiment.folder}"
        if experiment.missing_estimators():
            advice = " To resume, run the script with your estimators again."
        advice *= status.state == "stopped"
        typer.echo(
            f"The run is {status.state}, at {status.done:,} of {status.total:,} fits.{advice}", err=True
        )
