"""What a report says: its datasets with their searches and notes, and a run's measures."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from lego_core.concurrency.progress import Progress, stretch
from lego_core.data.catalogue import library
from lego_core.data.dataset import Dataset
from lego_core.entries import check_choice
from lego_core.errors import LegoError
from lego_core.evaluation.measures import DEFAULT_MEASURE, QUALITY_MEASURES, THESIS_MEASURES
from lego_core.experiments.store import Run
from lego_core.experiments.tables import KEYS
from lego_core.mining import damage, noise, store
from lego_core.mining.description import Description
from lego_core.mining.notes import Note, load_notes
from lego_core.mining.result import MiningResult
from lego_core.mining.search import mine, noise_test
from lego_core.mining.settings import MiningSettings
from lego_core.mining.subgroup import Subgroup
from lego_core.text.phrases import p_text
from lego_core.validation import validate

MAX_TOP = 50


@dataclass(frozen=True)
class ReportOptions:
    title: str = ""
    author: str = ""
    top: int = 5  # distinct descriptions for each dataset
    measure: str = DEFAULT_MEASURE  # the one that the verdict speaks of
    permutations: int = noise.DRAWS  # for a search that has no noise test yet

    def __post_init__(self) -> None:
        validate(self)
        if not 1 <= self.top <= MAX_TOP:
            raise LegoError(f"A report shows 1 to {MAX_TOP} descriptions of a dataset, not {self.top}.")
        check_choice("measure", self.measure, QUALITY_MEASURES)
        noise.check_draws(self.permutations)

    @property
    def measures(self) -> tuple[str, ...]:
        """Those of the charts and tables."""
        return tuple(dict.fromkeys([self.measure, *THESIS_MEASURES]))


@dataclass(frozen=True, eq=False)
class ReportedFinding:
    """A description in a report."""

    description: Description
    subgroup: Subgroup | None  # None if it covers no row
    rank: int | None  # None if the search did not find it
    note: Note

    @property
    def is_shown_to_differ(self) -> bool:
        return self.subgroup is not None and self.subgroup.verdict.differs

    def figures(self, result: MiningResult) -> dict[str, str]:
        """By their titles."""
        if (subgroup := self.subgroup) is None:
            return {}
        shown = {
            "Rank": f"{self.rank:,}" if self.rank else "–",
            "Rows": f"{subgroup.rows:,} ({subgroup.coverage:.0%})",
            "Quality": f"{subgroup.quality:.3f}".replace("-", "−"),
        }
        if result.settings.measure.edit_based:
            shown["Edits to the network"] = f"{subgroup.edits} of {subgroup.learner.pairs:,} pairs"
        tests = {"Noise test": subgroup.p_value}
        if result.study.covariates:
            tests = {"Adjusted": subgroup.p_value, "Crude": subgroup.p_value_crude}
        if self.rank and result.shuffled_bests is not None:
            tests["Earlier shuffle test"] = noise.p_values(result.quality, result.shuffled_bests)[
                self.rank - 1
            ]
        return shown | {title: p_text(p) for title, p in tests.items() if p is not None}


@dataclass(frozen=True, eq=False)
class Chapter:
    """One dataset, and the search on all of its rows."""

    name: str
    dataset: Dataset | None  # None for an example's benchmark that is not on this computer
    result: MiningResult | None = None
    why_not: str = ""  # why there is no search
    notes: dict[Description, Note] = field(default_factory=dict)
    other_searches: int = 0
    fingerprint: str = ""  # of a dataset that is not on this computer

    def best(self, top: int) -> list[ReportedFinding]:
        if not self.result:
            return []
        quality, verdicts = self.result.quality, self.result.verdicts
        findings = [i for i in self.result.findings[:top] if quality[i] > 0 or verdicts[i].differs]
        return [self._entry(self.result.descriptions[i]) for i in findings]

    @cached_property
    def noted(self) -> list[ReportedFinding]:
        """Stars first, and then by rank."""
        return sorted(map(self._entry, self.notes), key=lambda e: (not e.note.starred, not e.rank, e.rank))

    def _entry(self, description: Description) -> ReportedFinding:
        rank, subgroup = None, None
        if self.result is not None:
            with suppress(LegoError):
                rank, subgroup = self.result.rank_of(description), self.result.subgroup(description)
        notes = (note for noted, note in self.notes.items() if noted.key == description.key)
        return ReportedFinding(
            subgroup.description if subgroup else description, subgroup, rank, next(notes, Note())
        )


@dataclass(frozen=True, eq=False)
class Report:
    options: ReportOptions
    chapters: list[Chapter]
    run: Run | None = None
    measures: pd.DataFrame = field(default_factory=pd.DataFrame)  # read once, since a run may be under way

    @property
    def title(self) -> str:
        return self.options.title.strip() or (self.run.title if self.run else self.chapters[0].name)

    @cached_property
    def skipped(self) -> list[str]:
        """A sentence on each search or note that does not open. They name paths, so are not for the page."""
        return [
            text for chapter in self.chapters if chapter.dataset for text in damage.skipped(chapter.dataset)
        ]

    @cached_property
    def finished(self) -> list[int]:
        """The places in `run.cells` of the fits that the measures come from."""
        if self.run is None or self.measures.empty:
            return []
        keys = set(self.measures[KEYS].drop_duplicates().itertuples(index=False, name=None))
        return [place for place, cell in enumerate(self.run.cells) if cell.key in keys]


def of_dataset(
    dataset: Dataset, options: ReportOptions, search: str | None = None, progress: Progress | None = None
) -> Report:
    """A report without an experiment: on `search`, or the newest one, or one with the default settings."""
    saved = store.saved_searches(dataset)
    settings = saved.get(search or next(iter(saved), ""), MiningSettings())
    return Report(options, [_chapter(dataset.name, dataset, settings, options, stretch(progress))])


def of_run(
    run: Run,
    options: ReportOptions,
    searches: dict[str, MiningSettings] | None = None,
    progress: Progress | None = None,
) -> Report:
    """Each dataset is mined with the run's settings, unless `searches` has others for its fingerprint."""
    chapters: list[Chapter] = []
    for name, info in run.datasets.items():
        dataset = library.open_by_fingerprint(info.fingerprint) if run.is_example else run.dataset(name)
        if dataset is None:
            why_not = "This example holds no data, and the dataset is not on this computer."
            chapters.append(Chapter(name, None, why_not=why_not, fingerprint=info.fingerprint))
            continue
        settings = (searches or {}).get(info.fingerprint, run.spec.mining)
        ends = (place / len(run.datasets) for place in (len(chapters), len(chapters) + 1))
        chapters.append(_chapter(name, dataset, settings, options, stretch(progress, *ends)))
    return Report(options, chapters, run, run.measures())


def _chapter(
    name: str, dataset: Dataset, settings: MiningSettings, options: ReportOptions, progress: Progress
) -> Chapter:
    saved, search, notes = (
        store.saved_searches(dataset),
        store.search_id(dataset, settings),
        load_notes(dataset),
    )
    if search in saved:
        result = store.load(dataset, search)
    else:
        try:
            result = mine(dataset, permutations=0, progress=lambda _: progress(0), **vars(settings))
        except LegoError as error:  # such as a single label: the rest of the report still stands
            return Chapter(name, dataset, why_not=str(error), notes=notes)
    if result.noise is None and options.permutations and len(result):
        result = noise_test(result, options.permutations, progress)
    return Chapter(name, dataset, result, notes=notes, other_searches=len(saved.keys() - {search}))
