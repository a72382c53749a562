"""A report as one HTML file, which loads nothing. The templates escape every value."""

import base64
import hashlib
from datetime import date
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from plotly.offline import get_plotlyjs

from lego_core.charts import metrics, saving
from lego_core.charts.changes import FEW_LABELS
from lego_core.charts.critical_difference import critical_difference_diagram
from lego_core.charts.matrices import pairs_figure
from lego_core.charts.networks import READING
from lego_core.data.dataset import Dataset
from lego_core.data.notices import Notice, Severity
from lego_core.evaluation import tables
from lego_core.evaluation.cases import levels_of, make_cases, varied_settings
from lego_core.evaluation.factors import FACTORS
from lego_core.evaluation.measures import THESIS_MEASURES
from lego_core.evaluation.ranks import Ranking, rank_cases
from lego_core.evaluation.verdict import give_verdict
from lego_core.experiments.store import Run
from lego_core.mining.noise import Verdict
from lego_core.mining.result import MiningResult
from lego_core.mining.verdict import noise_sentence
from lego_core.publishing import findings, methods
from lego_core.publishing.contents import Report, ReportOptions, of_dataset, of_run
from lego_core.publishing.script import write_script
from lego_core.storage import workspace
from lego_core.text.phrases import counted

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_LABELS = 20


def to_html(report: Report) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": _number, "counted": counted}
    environment.globals |= {
        "FEW_LABELS": FEW_LABELS,
        "READING": READING,
        "commonest_labels": _commonest_labels,
        "critical_difference_diagram": critical_difference_diagram,
        "findings": findings,
        "for_the_page": _for_the_page,
        "levels_of": levels_of,
        "metrics": metrics,
        "noise_sentence": noise_sentence,
        "notices": _notices,
        "overall": _overall,
        "pairs_figure": pairs_figure,
        "tables": tables,
    }
    code = get_plotlyjs() + "\n" + (_TEMPLATES / "charts.js").read_text("utf-8")
    return environment.get_template("report.html").render(
        report=report,
        written=f"{date.today().day} {date.today():%B %Y}",
        verdict=give_verdict(report.measures, report.options.measure) if report.finished else None,
        rankings=_rankings(report.measures) if report.finished else {},
        failures=_failures(report),
        paragraphs=methods.paragraphs(report),
        references=methods.references(report),
        script=write_script(report),
        code=code,
        code_hash=base64.b64encode(hashlib.sha256(code.encode()).digest()).decode(),
    )


def to_bytes(report: Report) -> bytes:
    # A name can hold half of a surrogate pair, which UTF-8 cannot.
    return to_html(report).encode("utf-8", "replace")


def write_report(subject: Dataset | Run, path: str | Path, **options: Any) -> None:
    """Write a report on a dataset or a run, as one HTML file.

    Parameters
    ----------
    subject : Dataset or Run
        A dataset is reported by its newest saved search, or else by one with the default settings.
    path : str or path
        A file that is there is replaced.
    **options
        `title`, `author`, `top` (the distinct findings shown), `measure` (of the verdict) and
        `permutations` (for a search that has no noise test yet).

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import lego_core as lego
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "report.html")
    ...     lego.write_report(lego.load("cafe"), path, title="Lunch", top=1, permutations=0)
    ...     "<h1>Lunch</h1>" in path.read_text("utf-8")
    True
    """
    chosen = ReportOptions(**options)
    report = of_run(subject, chosen) if isinstance(subject, Run) else of_dataset(subject, chosen)
    workspace.write_atomically(Path(path), to_bytes(report))


def _number(value: Any) -> str:
    if pd.isna(value):
        return "–"
    return (f"{value:.3f}" if isinstance(value, float) else f"{value:,}").replace("-", "−")


def _commonest_labels(dataset: Dataset) -> pd.Series:
    return dataset.Y.mean().sort_values(ascending=False, kind="stable").head(_MOST_LABELS)


def _notices(dataset: Dataset) -> list[Notice]:
    return sorted(dataset.notices, key=lambda n: n.severity != Severity.WARNING)


def _overall(result: MiningResult) -> Verdict:
    """The strongest verdict of any description."""
    return min(set(result.verdicts), key=lambda verdict: verdict.tier, default=Verdict.UNTESTED)


def _for_the_page(figure: Any, pixels: int) -> Any:
    """The figure as `save_figure` draws it, at this width."""
    return saving.on_paper(
        figure, pixels / saving.pixels_per_centimetre(saving.TYPE_SIZE), None, saving.TYPE_SIZE
    )


def _rankings(measures: pd.DataFrame) -> dict[str, Ranking]:
    """A ranking for each factor that the run varies, by the factor's title."""
    cases = {
        FACTORS[factor]: make_cases(measures, factor, THESIS_MEASURES) for factor in varied_settings(measures)
    }
    return {title: rank_cases(found) for title, found in cases.items() if not found.complete().empty}


def _failures(report: Report) -> dict[str, int]:
    """How many fits failed for each reason."""
    return report.run.failures()["reason"].value_counts().to_dict() if report.run else {}
