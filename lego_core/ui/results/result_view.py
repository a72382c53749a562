"""The top of the Results page: which results are in view, and the verdict on them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from lego_core.classifiers.registry import METHODS
from lego_core.evaluation.cases import levels_of, narrowed
from lego_core.evaluation.factors import FACTORS, readable, title_of
from lego_core.evaluation.measures import MEASURES, QUALITY_MEASURES
from lego_core.evaluation.verdict import Verdict, give_verdict
from lego_core.experiments.store import Run
from lego_core.text.phrases import counted, mid_sentence
from lego_core.ui.publish.links import write_report_on
from lego_core.ui.shared import address
from lego_core.ui.shared.display import show_table
from lego_core.ui.shared.runs import require_run, show_progress
from lego_core.ui.shared.text import empty_state, plain

T = TypeVar("T")
_ICONS = {
    "helped": ":green[:material/trending_up:]",
    "hurt": ":orange[:material/trending_down:]",
    "mixed": ":violet[:material/swap_vert:]",
    "unclear": ":gray[:material/trending_flat:]",
    "ranked": ":gray[:material/leaderboard:]",
    "unknown": ":gray[:material/help:]",
}


@st.cache_resource(max_entries=128, show_spinner=False)
def remembered(key: tuple, _compute: Callable[[], T]) -> T:
    """What `_compute` gave for this key before. Callers share the value, and must not change it."""
    return _compute()


@dataclass(frozen=True, eq=False)
class View:
    run: Run
    measures: pd.DataFrame  # narrowed down as the user asked
    measure: str  # the one that the verdict speaks of
    key: tuple  # changes whenever `measures` does

    def computed(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(measures, *arguments)`, worked out once."""
        return remembered(
            (self.key, function.__name__, arguments), lambda: function(self.measures, *arguments)
        )

    def verdict(self, attributes: str | None = None) -> Verdict:
        return self.computed(give_verdict, self.measure, attributes)

    def choose(self, factor: str, measures: pd.DataFrame | None = None) -> str:
        """A level of the factor, asked for only if there is a choice, and kept from tab to tab."""
        levels = levels_of(self.measures if measures is None else measures, factor)
        if len(levels) < 2:
            return next(iter(levels), "")
        return st.selectbox(
            FACTORS[factor],
            levels,
            format_func=partial(title_of, factor),
            key=f"results-{factor}",
            persist_state="page",
            width=240,
        )


def choose_view() -> View:
    """Draw the controls above the verdict. Ends the page if there is nothing to show yet."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chooser, controls = (
            st.container(),
            st.container(horizontal=True, vertical_alignment="bottom", width="content"),
        )
    with chooser:
        run = require_run()
    show_progress(run)
    status = run.status()
    key = (str(run.folder), run.created.isoformat(), status.done, status.failed)
    with st.spinner("Scoring the predictions"):
        measures = remembered((key, "measures"), run.measures)
    if status.failed:
        with st.expander(
            f"{status.failed:,} of {counted(status.total, 'fit')} failed", icon=":material/warning:"
        ):
            failures = readable(run.failures()).rename(columns=str.capitalize)
            show_table(failures, "failed-fits", alt="Each failed fit and its reason")
    if measures.empty:
        empty_state(
            "No classifier of this run has finished, so there are no results.",
            "experiment",
            "Go to Experiment",
        )

    with controls:
        measure = st.selectbox(
            "Measure",
            QUALITY_MEASURES,
            format_func=partial(title_of, "measure"),
            key="measure",
            bind="query-params",
            width=220,
            help="\n\n".join(
                f"**{MEASURES[name].title}**: {MEASURES[name].help}" for name in QUALITY_MEASURES
            ),
        )
        wanted = _narrow_down(run, measures)
        if st.button("Write a report", icon=":material/arrow_forward:", icon_position="right"):
            write_report_on(str(address.recall("run")), measure)
    if wanted:
        measures = remembered((key, wanted), lambda: narrowed(measures, **wanted))
        titles = (", ".join(title_of(factor, level) for level in levels) for factor, levels in wanted.items())
        st.caption(
            f"Narrowed down to {plain('; '.join(titles))}. "
            "The tests do not allow for a choice made after seeing the results."
        )
        if measures.empty:
            st.info("Nothing has finished for this choice.")
            st.stop()
    return View(run, measures, measure, (key, wanted))


def _narrow_down(run: Run, measures: pd.DataFrame) -> dict[str, Any]:
    options = {factor: levels_of(measures, factor) for factor in ("dataset", "selector", "method", "learner")}
    options = {factor: levels for factor, levels in options.items() if len(levels) > 1}
    if not options:
        return {}
    with st.popover("Narrow down", icon=":material/filter_list:"):
        chosen = {
            factor: st.multiselect(
                f"{FACTORS[factor]}s",
                levels,
                format_func=partial(title_of, factor),
                placeholder="All",
                key=f"only-{factor}-{run.folder.name}",
                width=380,
            )
            for factor, levels in options.items()
        }
    return {factor: levels for factor, levels in chosen.items() if levels}


def show_verdict(view: View) -> None:
    verdict = view.verdict()
    details = list(verdict.details)
    if generated := [
        name for name in levels_of(view.measures, "dataset") if view.run.datasets[name].generated
    ]:
        details.append(f"Generated data, which says nothing about the real world: {', '.join(generated)}.")
    with st.container(border=True, key="verdict"):
        st.markdown(f"##### {_ICONS[verdict.outcome]} {plain(verdict.sentence)}", anchors=False)
        if details:
            st.caption(plain(" ".join(details)))


def show_abbreviations(view: View) -> None:
    meanings = {"O": "original attributes", "S": "descriptions alone", "L": "both"}
    meanings |= {METHODS[name].short: mid_sentence(METHODS[name].title) for name in view.run.spec.methods}
    st.caption(" · ".join(f"**{short}** {meaning}" for short, meaning in meanings.items()))


def number_columns(table: pd.DataFrame, alignment: Any = None) -> dict[str, Any]:
    """Few digits on the page; the CSV keeps them all."""
    column = partial(st.column_config.NumberColumn, alignment=alignment)
    p_value = column(format="%.4f", help="0.0000 stands for less than 0.00005.")
    return {
        name: p_value if name in ("p", "p (Holm)") else column(format="%.3f")
        for name in table.select_dtypes(float)
    }
