"""`lego run` and `lego results`."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lego_core.classifiers.registry import CUTOFFS, LEARNERS, METHODS
from lego_core.cli.options import DATA_HELP, load_dataset, mines, reads_data
from lego_core.cli.output import Force, OutputFile, write_csv
from lego_core.cli.terminal import catching_ctrl_c, progress
from lego_core.data.options import OPTIONS, ReadOptions
from lego_core.entries import check_choice
from lego_core.errors import LegoError
from lego_core.selection import ATTRIBUTE_SETS, SELECTORS, attribute_set_phrase

if TYPE_CHECKING:
    import pandas as pd

    from lego_core.experiments.store import Run

_HEADLINE_MEASURES = ("micro_f1", "subset_accuracy", "ranking_loss")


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
            typer.echo(f"Note: {reason}", err=True)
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


def _execute(experiment: "Run", jobs: int | None, scheduler: str) -> None:
    from lego_core.experiments.forecast import progress_in_words
    from lego_core.experiments.runner import execute

    if changed := experiment.changed_libraries():
        typer.echo(f"Note: this run began with {changed}, so further fits may differ slightly.", err=True)
    total = len(experiment.cells)
    with catching_ctrl_c(), progress("Fitting") as report:  # Ctrl+C is the terminal's Cancel

        def show(settled: int) -> None:
            report(settled / total, progress_in_words(experiment.folder, settled, total))

        execute(experiment, jobs, scheduler, show)
    status = experiment.status()
    _report(experiment)
    if status.done < status.total:
        raise typer.Exit(1)
    typer.echo(f"Finished. To see the results: lego results {experiment.folder}", err=True)


def _report(experiment: "Run") -> None:
    status = experiment.status()
    for reason, cells in experiment.failures().groupby("reason"):
        first = ", ".join(str(part) for part in cells.iloc[0].drop(["fold", "reason"]) if part)
        typer.echo(f"{len(cells):,} of the fits failed, such as {first}: {reason}", err=True)
    if status.state != "finished":
        advice = f" To resume: lego run --out {experiment.folder}"
        if experiment.spec.own_in({cell.configuration for cell in experiment.missing_cells()}):
            advice = " To resume, run the script with your estimators again."
        advice *= status.state == "stopped"
        typer.echo(
            f"The run is {status.state}, at {status.done:,} of {status.total:,} fits.{advice}", err=True
        )


def _reading(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="A file of scores")


def results(
    source: Annotated[
        Path, typer.Argument(metavar="DIR|FILE", help="A run's folder, or a table of scores from elsewhere.")
    ],
    measure: Annotated[
        str | None, typer.Option(help="The measure to judge by; by default micro_f1, or the file's first.")
    ] = None,
    test: Annotated[str, typer.Option(help="For pairs of ranks: nemenyi or wilcoxon-holm.")] = "nemenyi",
    csv: Annotated[
        bool, typer.Option("--csv", help="Print a row for each dataset, fold, configuration and measure.")
    ] = False,
    by_label: Annotated[
        bool, typer.Option("--by-label", help="Print that CSV for each label, with its confusion counts.")
    ] = False,
    diagram: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the critical-difference diagram: .pdf, .svg or .png."),
    ] = None,
    force: Force = False,
    lower_is_better: Annotated[
        str | None, _reading('These measures, as A,B or "" for none. By default their names decide.')
    ] = None,
    ignore: Annotated[
        list[str] | None, _reading("A column that holds no scores; repeat it for each.")
    ] = None,
    sheet: Annotated[str | None, _reading(OPTIONS["sheet"].metadata["help"])] = None,
    decimal: Annotated[str | None, _reading(OPTIONS["decimal"].metadata["help"])] = None,
    missing: Annotated[
        list[str] | None, _reading("A further spelling of a missing score, such as DNF.")
    ] = None,
) -> None:
    """Show the means over the folds, whether the descriptions helped, and how the methods rank."""
    from lego_core.evaluation.ranks import POST_HOC_TESTS
    from lego_core.experiments.store import Run

    check_choice("test", test, POST_HOC_TESTS)
    out = diagram and OutputFile(diagram, "results", force, [source])
    if source.is_file():
        if by_label:
            raise LegoError("--by-label needs a run's predictions, and a file of scores has none.")
        measures = _read_scores(
            source, lower_is_better, _given(ignore=ignore, sheet=sheet, decimal=decimal, missing=missing)
        )
    else:
        _report(experiment := Run(source))
        if by_label:
            experiment.require_complete_folder()
        measures = experiment.label_measures() if by_label else experiment.measures()
    if csv or by_label:
        write_csv(measures)
    elif not measures.empty:
        _summarise(measures, measure, test, out)


def _read_scores(file: Path, lower_is_better: str | None, options: dict[str, Any]) -> "pd.DataFrame":
    from lego_core.evaluation.scores import read_scores
    from lego_core.text.phrases import listed

    scores, notes = read_scores(file, **options), []
    lower = None if lower_is_better is None else [name for name in lower_is_better.split(",") if name.strip()]
    for side, is_lower in (("Higher", False), ("Lower", True)) if lower is None else ():
        if names := [name for name, found in scores.directions().items() if found == is_lower]:
            notes.append(f"{side} is taken as better for {listed(names)}. If not, give --lower-is-better.")
    for note in [*scores.notices, *notes]:
        typer.echo(f"Note: {note}", err=True)
    return scores.measures(lower)


def _summarise(measures: "pd.DataFrame", wanted: str | None, test: str, out: OutputFile | None) -> None:
    from lego_core.evaluation.cases import choose_measure, quality_measures
    from lego_core.evaluation.tables import means_table
    from lego_core.evaluation.verdict import give_verdict, main_ranking

    measure, present = choose_measure(measures, wanted), quality_measures(measures)
    usual = _HEADLINE_MEASURES if set(_HEADLINE_MEASURES) <= set(present) else present
    means = means_table(measures, list(dict.fromkeys([measure, *usual])))
    typer.echo(means.to_string(index=False, float_format="{:.3f}".format, na_rep="–"))
    verdict = give_verdict(measures, measure, post_hoc=test)
    typer.echo("\n".join(["", verdict.sentence, *verdict.details]))
    ranked = main_ranking(measures, measure, test)
    if ranked and (verdict.outcome == "ranked" or ranked.ranking.cases > 1):
        table = ranked.ranking.table().to_string(index=False, float_format="{:.4g}".format)
        words = [] if verdict.outcome == "ranked" else ranked.sentences
        typer.echo("\n".join(["", table, *words]))
    if out:
        from lego_core.charts.critical_difference import critical_difference_diagram
        from lego_core.charts.saving import save_figure

        if not ranked:
            raise LegoError("There is nothing to rank, so there is no diagram.")
        with TemporaryDirectory() as folder:
            save_figure(critical_difference_diagram(ranked.ranking), drawn := Path(folder) / out.path.name)
            out.write(drawn.read_bytes())
