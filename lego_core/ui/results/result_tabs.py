"""The Results page's tabs on differences, measures, labels and cost."""

from functools import partial

import pandas as pd
import streamlit as st

from lego_core.charts.metrics import difference_chart, label_chart, metric_chart, queries_chart
from lego_core.evaluation.cases import levels_of, narrowed
from lego_core.evaluation.factors import row_titles, title_of
from lego_core.evaluation.measures import LABEL_MEASURES, QUALITY_MEASURES, THESIS_MEASURES
from lego_core.evaluation.tables import differences_table, labels_table, measures_table, pooled_labels
from lego_core.ui.results.result_view import View, number_columns, remembered
from lego_core.ui.shared.display import show_chart, show_table

_COMPARISONS = {"L": "Added to the attributes (L − O)", "S": "In place of them (S − O)"}
_TIMES = ("fit_seconds", "predict_seconds")
_REPEAT = "To get them, repeat it from the past runs on the Experiment page."


def show_numbers(table: pd.DataFrame, name: str, alt: str) -> None:
    show_table(table, name, alt=alt, column_config=number_columns(table), placeholder="–")


def choose_measures() -> tuple[str, ...]:
    """One choice for every tab that shows several measures."""
    chosen = st.multiselect(
        "Measures",
        QUALITY_MEASURES,
        THESIS_MEASURES,
        format_func=partial(title_of, "measure"),
        placeholder="The thesis's five",
        key="results-measures",
        persist_state="page",
    )
    return tuple(chosen) or THESIS_MEASURES


def show_differences(view: View) -> None:
    sets = [name for name in _COMPARISONS if name in levels_of(view.measures, "attributes")]
    attributes = None
    if len(sets) > 1:
        attributes = st.segmented_control(
            "The patterns",
            sets,
            default="L",
            required=True,
            format_func=_COMPARISONS.__getitem__,
            key="comparison",
        )
    verdict = view.verdict(attributes if attributes == "S" else None)
    if attributes == "S":
        st.text(verdict.sentence)
    if (differences := verdict.differences) is None:
        st.info("This takes results on one fold both with the descriptions (L or S) and without (O).")
        return
    st.caption(
        "Each grey dot is one fold: the same classifier and test rows, with the descriptions and without. "
        "A mean counts as helped or hurt only if the corrected t-test says so."
    )
    show_chart(difference_chart(differences), "change-by-dataset", alt="The change on each dataset")
    show_numbers(differences_table(differences.datasets), "changes", "The change on each dataset")
    if len(differences.classifiers) == len(differences.datasets):
        return
    st.subheader("Classifier by classifier", anchor=False)
    dataset = view.choose("dataset", differences.datasets)
    show_chart(difference_chart(differences, dataset), "change-by-classifier", alt="Each classifier's change")
    show_numbers(
        differences_table(differences.classifiers), "changes-by-classifier", "Each classifier's change"
    )


def show_measures(view: View) -> None:
    with st.container(horizontal=True):
        dataset, names = view.choose("dataset"), choose_measures()
    st.caption(
        "O learns from the original attributes, S from the mined descriptions (the descriptions) alone, "
        "and L from both."
    )
    # More panels than this in a row leave no room for their axes.
    for start in range(0, len(names), 6):
        figure = view.computed(metric_chart, dataset, names[start : start + 6])
        show_chart(figure, "more-measures" if start else "measures", alt="Each measure by attribute set")
    st.caption("The mean over the folds, and the standard deviation (SD) between them.")
    show_numbers(view.computed(measures_table, names), "measures-table", "Each configuration's measures")


def show_labels(view: View) -> None:
    if view.run.is_example:
        st.info(f"This example holds no predictions, so it has no figures by label. {_REPEAT}")
        return
    with st.container(horizontal=True):
        chosen = {"dataset": view.choose("dataset")}
        rows = view.measures[view.measures["dataset"] == chosen["dataset"]]
        for factor in ("method", "learner", "selector"):
            chosen[factor] = view.choose(factor, rows)
            rows = narrowed(rows, **{factor: [chosen[factor]]})
        name = st.selectbox(
            "By label",
            list(LABEL_MEASURES),
            format_func=lambda name: LABEL_MEASURES[name].title,
            key="label-measure",
            width=160,
        )

    def pool() -> pd.DataFrame:
        found = view.run.label_measures(
            **{factor: chosen[factor] for factor in ("dataset", "method", "learner")}
        )
        return pooled_labels(narrowed(found, selector=[chosen["selector"]]))

    pooled = remembered((view.key, chosen), pool)
    st.caption(
        f"{LABEL_MEASURES[name].help} The most frequent label comes first; an undefined value has no mark."
    )
    title = f"{chosen['dataset']}, {row_titles(pd.DataFrame([chosen]))[0]}: all folds together"
    show_chart(label_chart(pooled, name, title), "labels", alt="Each label's figure by attribute set")
    show_numbers(labels_table(pooled), "labels-table", "Each label's measures")


def show_cost(view: View) -> None:
    dataset = view.choose("dataset")
    times = tuple(name for name in _TIMES if name in levels_of(view.measures, "measure"))
    if times:
        st.caption("Seconds for one fold, as measured during the run. Mining comes on top of the fit time.")
        show_chart(view.computed(metric_chart, dataset, times), "times", alt="Fit and predict time")
    else:
        st.info(f"This example holds no times. {_REPEAT}")
    st.subheader("Queries against accuracy", anchor=False)
    if figure := view.computed(queries_chart, dataset, view.measure):
        st.caption(
            "A query asks one binary model about one row. The two-stage methods skip pairs to ask fewer."
        )
        show_chart(figure, "queries", alt="The models asked for each row against the chosen measure")
    else:
        st.caption("Run a pairwise method, such as CLR or TSVM, to see what skipping pairs of labels costs.")
    show_numbers(view.computed(measures_table, (*times, "queries")), "costs", "Each configuration's costs")
