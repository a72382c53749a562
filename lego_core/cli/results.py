"""`lego results`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lego_core.cli.experiments import report_state
from lego_core.cli.output import Force, OutputFile, write_csv
from lego_core.cli.terminal import note
from lego_core.data.options import OPTIONS
from lego_core.entries import check_choice
from lego_core.errors import LegoError

if TYPE_CHECKING:
    import pandas as pd


_HEADLINE_MEASURES = ("micro_f1", "subset_accuracy", "ranking_loss")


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
    out = OutputFile(diagram, "results", force, [source]) if diagram else None
    if source.is_file():
        if by_label:
            raise LegoError("--by-label needs a run's predictions, and a file of scores has none.")
        options = {"ignore": ignore, "sheet": sheet, "decimal": decimal, "missing": missing}
        measures = _read_scores(source, lower_is_better, options)
    else:
        report_state(experiment := Run(source))
        if by_label:
            experiment.require_complete_folder()
        measures = experiment.label_measures() if by_label else experiment.measures()
    if csv or by_label:
        write_csv(measures)
    elif not measures.empty:
        _summarise(measures, measure, test, out)


def _read_scores(file: Path, lower_is_better: str | None, options: dict[str, Any]) -> pd.DataFrame:
    from lego_core.evaluation.scores import read_scores
    from lego_core.text.phrases import listed

    scores, notes = read_scores(file, **options), []
    lower = None if lower_is_better is None else [name for name in lower_is_better.split(",") if name.strip()]
    for side, is_lower in (("Higher", False), ("Lower", True)) if lower is None else ():
        if names := [name for name, found in scores.directions().items() if found == is_lower]:
            notes.append(f"{side} is taken as better for {listed(names)}. If not, give --lower-is-better.")
    note(*scores.notices, *notes)
    return scores.measures(lower)


def _summarise(measures: pd.DataFrame, wanted: str | None, test: str, out: OutputFile | None) -> None:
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
