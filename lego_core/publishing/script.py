"""The Python script that repeats a report. Users' text enters it only as literals, through `repr`."""

import hashlib
from dataclasses import asdict
from itertools import groupby
from typing import Any

from lego_core import __version__
from lego_core.data.catalogue import library
from lego_core.experiments.store import Run
from lego_core.publishing.contents import Chapter, Report
from lego_core.publishing.sources import origin

_LINE = 92  # what a printed page holds


def write_script(report: Report) -> str:
    names = [f"data_{n}" for n in range(1, len(report.chapters) + 1)] if report.chapters[1:] else ["data"]
    blocks = [
        f'"""Repeats the analysis in the report. Written by Multi-label LeGo {__version__}."""',
        "import sys\n\nimport lego_core as lego",
        "if hasattr(sys.stdout, 'reconfigure'):  # on Windows, redirected output cannot hold ≤ otherwise\n"
        "    sys.stdout.reconfigure(encoding='utf-8')",
    ]
    for name, chapter in zip(names, report.chapters, strict=True):
        blocks += [_load(name, chapter), *_search(name, chapter, report.options.top)]
    if report.run:
        blocks += _experiment(report, report.run, names)
    return "\n\n".join(blocks) + "\n"


def _keywords(values: dict[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in values.items()]


def _wrapped(opening: str, items: list[str], closing: str = ")") -> str:
    """A call or a list as code: on one line if it fits, or else with as many items on a line as do."""
    if len(whole := opening + ", ".join(items) + closing) <= _LINE:
        return whole
    lines = ["   "]
    for item in items:
        if lines[-1].strip() and len(lines[-1]) + len(item) + 2 > _LINE:
            lines.append("   ")
        lines[-1] += f" {item},"
    return "\n".join([opening, *lines, closing])


def _load(variable: str, chapter: Chapter) -> str:
    if chapter.dataset is None:
        return f"{variable} = lego.load({library.reference_of(chapter.fingerprint) or chapter.name!r})"
    source, options = origin(chapter.dataset)
    keywords = _keywords({**options, "name": chapter.name, "checksum": chapter.dataset.fingerprint})
    return _wrapped(f"{variable} = lego.load_checked(", [repr(source), *keywords])


def _search(data: str, chapter: Chapter, top: int) -> list[str]:
    if (result := chapter.result) is None:
        return []
    test: dict[str, Any] = {"permutations": 0}
    if result.noise:
        test = {"permutations": result.noise.draws, "random_state": result.noise.seed}
    keywords = _keywords(asdict(result.settings) | test)
    variable = data.replace("data", "result")
    lines = [
        "# The search on all rows, and its noise test.",
        _wrapped(f"{variable} = lego.mine(", [data, *keywords]),
        f"print(lego.noise_sentence({variable}))",
        f"for index in {variable}.findings[:{top}]:",
        f"    if (subgroup := {variable}[index]).quality > 0 or subgroup.verdict.differs:",
        "        print(f'\\nRank {index + 1}, quality {subgroup.quality:.3f}. {subgroup}')",
        "        print(subgroup.links.iloc[:3, :12].to_string(index=False, float_format='%.3g'))",
    ]
    blocks = ["\n".join(lines)]
    if records := [repr(entry.description.to_record()) for entry in chapter.noted if entry.subgroup]:
        lines = [
            "# The descriptions with a star or a note.",
            _wrapped("for record in [", records, "]:"),
            f"    subgroup = {variable}.evaluate(lego.Description.from_record(record))",
            "    print(f'{subgroup.description}: {subgroup.rows} rows, quality {subgroup.quality:.3f}')",
        ]
        blocks.append("\n".join(lines))
    return blocks


def _experiment(report: Report, run: Run, datasets: list[str]) -> list[str]:
    record = run.spec.to_record()
    # Named after the experiment, so that the scripts of different reports can share a working folder.
    digest = hashlib.sha256(repr((record, run.datasets)).encode()).hexdigest()[:8]
    lines = [
        "# The experiment. It mines anew within each fold, and resumes if it was interrupted.",
        _wrapped("mining = lego.MiningSettings(", _keywords(record.pop("mining"))),
        _wrapped("spec = lego.ExperimentSpec(", ["mining", *_keywords(record)]),
        f"run = lego.Run.create('lego-run-{digest}', spec, [{', '.join(datasets)}])",
        *_execution(record["own"]),
        "measures = run.measures()",
    ]
    if 0 < len(report.finished) < len(run.cells):
        lines += [
            "",
            "# The report has only these fits. Without this step, the whole experiment counts.",
            _wrapped("places = [", _ranges(report.finished), "]"),
            "fits = [run.cells[place].key for place in places]",
            "keys = ['dataset', 'fold', 'attributes', 'selector', 'method', 'learner']",
            "measures = measures[measures.set_index(keys).index.isin(fits)]",
        ]
    shown = [
        f"print(lego.give_verdict(measures, {report.options.measure!r}).sentence)",
        _wrapped("names = [", list(map(repr, report.options.measures)), "]"),
        "print(lego.measures_table(measures, names).to_string(index=False, float_format='%.3f'))",
    ]
    return ["\n".join(lines), "\n".join(shown)]


def _execution(own: tuple[tuple[str, str], ...]) -> list[str]:
    if not own:
        return ["lego.execute(run)"]
    return [
        "# A report holds no code of yours. Put each estimator, as described under `own`, in place of None.",
        _wrapped("lego.execute(run, estimators={", [f"{name!r}: None" for name, _ in own], "})"),
    ]


def _ranges(places: list[int]) -> list[str]:
    stretches = [
        [place for _, place in group] for _, group in groupby(enumerate(places), lambda p: p[1] - p[0])
    ]
    return [f"*range({s[0]}, {s[-1] + 1})" if len(s) > 1 else str(s[0]) for s in stretches]
