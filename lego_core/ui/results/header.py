"""The top of the Results page: which results are in view, and the verdict on them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from lego_core.classifiers.registry import METHODS
from lego_core.evaluation.cases import levels_of, narrowed, quality_measures, usual_measures
from lego_core.evaluation.factors import FACTORS, title_of
from lego_core.evaluation.measures import measure_named
from lego_core.evaluation.ranks import DEFAULT_POST_HOC, POST_HOC_TESTS
from lego_core.evaluation.scores import Scores
from lego_core.evaluation.tables import P_COLUMNS, sign_columns, to_latex
from lego_core.evaluation.verdict import Conclusion, give_verdict
from lego_core.experiments.store import Run
from lego_core.selection import ATTRIBUTE_SET_MEANINGS
from lego_core.text.phrases import counted, mid_sentence
from lego_core.ui.publish.links import write_report_on
from lego_core.ui.results.source import choose_source, offer_upload, require, show_reading
from lego_core.ui.shared import runs, view
from lego_core.ui.shared.display import show_table
from lego_core.ui.shared.text import empty_state, plain

_ICONS = {
    "helped": ":green[:material/trending_up:]",
    "hurt": ":orange[:material/trending_down:]",
    "mixed": ":violet[:material/swap_vert:]",
    "unclear": ":gray[:material/trending_flat:]",
    "ranked": ":gray[:material/leaderboard:]",
    "unknown": ":gray[:material/help:]",
}
POST_HOC = "results.test"


@st.cache_resource(max_entries=128, show_spinner=False)
def remembered[T](key: tuple, _compute: Callable[[], T]) -> T:
    """What `_compute` gave for this key before. Callers share the value, and must not change it."""
    return _compute()


@dataclass(frozen=True, eq=False)
class Results:
    source: Run | Scores
    measures: pd.DataFrame  # narrowed down as the user asked
    measure: str  # the one that the verdict speaks of
    key: tuple  # changes whenever `measures` does

    @property
    def is_run(self) -> bool:
        return isinstance(self.source, Run)

    @property
    def run(self) -> Run:
        """For the tabs that only a run has."""
        assert isinstance(self.source, Run)
        return self.source

    @property
    def tests_descriptions(self) -> bool:
        sets = self.run.spec.attributes if self.is_run else self.computed(levels_of, "attributes")
        return "O" in sets and len(sets) > 1

    def computed[T](self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(measures, *arguments)`, worked out once."""
        return remembered(
            (self.key, function.__name__, arguments), lambda: function(self.measures, *arguments)
        )

    def verdict(self, attributes: str | None = None) -> Conclusion:
        test = next((name for name in POST_HOC_TESTS if name == view.get(POST_HOC)), DEFAULT_POST_HOC)
        return self.computed(give_verdict, self.measure, attributes, test)

    def choose(self, factor: str, measures: pd.DataFrame | None = None) -> str:
        """A level of the factor, asked for only if there is a choice, and kept from tab to tab."""
        levels = levels_of(self.measures if measures is None else measures, factor)
        if len(levels) < 2:
            return next(iter(levels), "")
        titled = partial(title_of, factor)
        return view.kept(f"run.{factor}", st.selectbox, FACTORS[factor], levels, 0, titled, width=240)

    def choose_measures(self) -> tuple[str, ...]:
        """One choice for every tab that shows several measures."""
        usual = self.computed(usual_measures) if self.is_run else (self.measure,)
        chosen = view.kept(
            "run.measures",
            st.multiselect,
            "Measures",
            self.computed(quality_measures),
            format_func=partial(title_of, "measure"),
            placeholder="The thesis's five" if self.is_run else title_of("measure", self.measure),
        )
        return tuple(chosen) or usual


def choose_view() -> Results:
    """Draw the controls above the verdict. Ends the page if there is nothing to show yet."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        reference, found = choose_source()
        controls = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        offer_upload()
    source = require(found)
    if isinstance(source, Run):
        key, measures = _measures_of(source)
    else:
        lower = show_reading(str(reference), source)
        key = (reference, tuple(lower))
        measures = remembered((key, "measures"), lambda: source.measures(lower))

    names = remembered((key, "names"), lambda: quality_measures(measures))
    with controls:
        # By title, which stays the same when the user turns a measure's direction round.
        by_title = {title_of("measure", name): name for name in names}
        meanings = (f"**{plain(title)}**: {measure_named(name).help}" for title, name in by_title.items())
        options = {"width": 200, "help": "\n\n".join(meanings)}
        measure = by_title[view.kept("results.measure", st.selectbox, "Measure", by_title, **options)]
        wanted = _narrow_down(key, measures)
        if isinstance(source, Run) and st.button("Write a report"):
            write_report_on(str(reference), measure)
    if wanted:
        measures = remembered((key, wanted), lambda: narrowed(measures, **wanted))
        titles = (", ".join(title_of(factor, level) for level in levels) for factor, levels in wanted.items())
        st.caption(
            f"Narrowed down to {plain('; '.join(titles))}. "
            "The tests do not allow for a choice made after seeing the results."
        )
        if measure not in measures["measure"].array:
            st.info("Nothing has finished for this choice.")
            st.stop()
    return Results(source, measures, measure, (key, wanted))


def _measures_of(run: Run) -> tuple[tuple, pd.DataFrame]:
    st.caption(plain(runs.summary(run)))
    runs.show_replaced_data(run)
    runs.show_progress(run)
    status = run.status()
    key = (str(run.folder), run.created.isoformat(), status.done, status.failed)
    with st.spinner("Scoring the predictions"):
        measures = remembered((key, "measures"), run.measures)
    if status.failed:
        label = f"{status.failed:,} of {counted(status.total, 'fit')} failed"
        with view.kept("run.failures", st.expander, label, icon=":material/warning:"):
            runs.show_failures(run)
    if measures.empty:
        message = "No classifier of this run has finished, so there are no results."
        empty_state(message, "experiment", "Go to Experiment")
    return key, measures


def _narrow_down(key: tuple, measures: pd.DataFrame) -> dict[str, Any]:
    factors = ("dataset", "selector", "method", "learner")
    options = remembered((key, factors), lambda: {factor: levels_of(measures, factor) for factor in factors})
    options = {factor: levels for factor, levels in options.items() if len(levels) > 1}
    if not options:
        return {}
    with st.popover("Narrow down", icon=":material/filter_list:"):
        chosen = {
            factor: view.kept(
                f"run.only-{factor}",
                st.multiselect,
                f"{FACTORS[factor]}s",
                levels,
                format_func=partial(title_of, factor),
                placeholder="All",
                width=380,
            )
            for factor, levels in options.items()
        }
    return {factor: levels for factor, levels in chosen.items() if levels}


def show_conclusion(results: Results) -> None:
    verdict = results.verdict()
    first, further = list(verdict.details[:1]), verdict.details[1:]
    infos = results.run.manifest.datasets if results.is_run else []
    shown = results.computed(levels_of, "dataset")
    if generated := [info.name for info in infos if info.generated and info.name in shown]:
        first.append(f"Generated data, which says nothing about the real world: {', '.join(generated)}.")
    with st.container(border=True, key="verdict", gap="xsmall"):
        st.markdown(f"##### {_ICONS[verdict.outcome]} {plain(verdict.sentence)}", anchors=False)
        if first:
            st.caption(plain(" ".join(first)))
        if further:
            with view.kept("results.details", st.expander, "More, and how it was tested", type="compact"):
                st.markdown("\n".join(f"- {plain(detail)}" for detail in further))


def show_abbreviations(results: Results) -> None:
    if not results.is_run:
        return
    spec = results.run.spec
    entries = [METHODS[name] for name in spec.methods if name in METHODS]
    meanings = dict(ATTRIBUTE_SET_MEANINGS)
    meanings |= {entry.short: mid_sentence(entry.title) for entry in entries if entry.short != entry.title}
    meanings |= dict(spec.own)
    st.caption(" · ".join(f"**{plain(short)}** {plain(meaning)}" for short, meaning in meanings.items()))


def show_numbers(table: pd.DataFrame, name: str, alt: str, **options: Any) -> None:
    """Few digits on the page; the CSV keeps them all."""
    signs = sign_columns(table)
    column = partial(st.column_config.NumberColumn, alignment="center" if signs else None)
    columns = {
        title: column(format="%.3g" if title in P_COLUMNS else "%.3f") for title in table.select_dtypes(float)
    } | {title: st.column_config.TextColumn(" ", width=36, help=title, alignment="center") for title in signs}
    show_table(table, name, alt=alt, column_config=columns, latex=to_latex, placeholder="–", **options)
