"""The Results page's tabs on differences, measures, labels and cost."""

import pandas as pd
import streamlit as st

from lego_core.charts.metrics import difference_chart, label_chart, metric_chart, queries_chart
from lego_core.evaluation.cases import levels_of, narrowed
from lego_core.evaluation.factors import row_titles
from lego_core.evaluation.measures import LABEL_MEASURES
from lego_core.evaluation.tables import (
    differences_table,
    labels_table,
    measures_table,
    pooled_labels,
    shared_folds,
)
from lego_core.ui.results.header import Results, remembered, show_numbers
from lego_core.ui.shared import view
from lego_core.ui.shared.display import show_chart

_COMPARISONS = {"L": "Added to the attributes (L − O)", "S": "In place of them (S − O)"}
_TIMES = ("fit_seconds", "predict_seconds")
_REPEAT = "To get them, repeat it from the past runs on the Experiment page."


def show_differences(results: Results) -> None:
    sets = [name for name in _COMPARISONS if name in levels_of(results.measures, "attributes")]
    attributes = None
    if len(sets) > 1:
        attributes = view.choice("results.comparison", st.segmented_control, "The descriptions", _COMPARISONS)
    verdict = results.verdict(attributes if attributes == "S" else None)
    if attributes == "S":
        st.text(verdict.sentence)
    if (differences := verdict.differences) is None:
        st.info("This takes results on one fold both with the descriptions (L or S) and without (O).")
        return
    st.caption(
        "Each grey dot is one fold: the same test rows, with the descriptions and without. "
        "A mean counts as helped or hurt only if the corrected t-test says so."
    )
    show_chart(difference_chart(differences), "change-by-dataset", alt="The change on each dataset")
    if len(differences.classifiers) == len(differences.datasets):
        show_numbers(differences_table(differences.datasets), "changes", "The change on each dataset")
        return
    show_numbers(differences_table(differences.best), "changes", "The best classifiers on each dataset")
    st.subheader("Averaged over the classifiers", anchor=False)
    show_chart(
        difference_chart(differences, averaged=True), "mean-change", alt="The mean change on each dataset"
    )
    show_numbers(differences_table(differences.datasets), "mean-changes", "The mean change on each dataset")
    st.subheader("Classifier by classifier", anchor=False)
    dataset = results.choose("dataset", differences.datasets)
    show_chart(difference_chart(differences, dataset), "change-by-classifier", alt="Each classifier's change")
    show_numbers(
        differences_table(differences.classifiers), "changes-by-classifier", "Each classifier's change"
    )


def show_measures(results: Results) -> None:
    with st.container(horizontal=True):
        dataset, names = results.choose("dataset"), results.choose_measures()
    # More panels than this in a row leave no room for their axes.
    for start in range(0, len(names), 6):
        figure = results.computed(metric_chart, dataset, names[start : start + 6])
        show_chart(figure, "more-measures" if start else "measures", alt="Each measure by attribute set")
    if results.measures["fold"].max() > 1:
        st.caption("The mean over the folds, and the standard deviation (SD) between them.")
    show_numbers(results.computed(measures_table, names), "measures-table", "Each configuration's measures")


def show_labels(results: Results) -> None:
    if results.run.is_example:
        st.info(f"This example holds no predictions, so it has no figures by label. {_REPEAT}")
        return
    with st.container(horizontal=True):
        chosen = {"dataset": results.choose("dataset")}
        rows = results.measures[results.measures["dataset"] == chosen["dataset"]]
        for factor in ("method", "learner", "selector"):
            chosen[factor] = results.choose(factor, rows)
            rows = narrowed(rows, **{factor: [chosen[factor]]})
        titles = {name: measure.title for name, measure in LABEL_MEASURES.items()}
        name = view.choice("results.label-measure", st.selectbox, "By label", titles, width=160)

    def pool() -> tuple[pd.DataFrame | None, int]:
        found = results.run.label_measures(
            **{factor: chosen[factor] for factor in ("dataset", "method", "learner")}
        )
        found = shared_folds(narrowed(found, selector=[chosen["selector"]]))
        return None if found.empty else pooled_labels(found), found["fold"].nunique()

    pooled, folds = remembered((results.key, chosen), pool)
    if pooled is None:
        st.info("No fold of this classifier has finished with every attribute set yet.")
        return
    spec = results.run.spec
    which = "all folds together"
    if folds < spec.fold_count:
        which = f"the {folds} of {spec.fold_count} folds that every attribute set has finished"
    st.caption(
        f"{LABEL_MEASURES[name].help} The most frequent label comes first; an undefined value has no mark."
    )
    title = f"{chosen['dataset']}, {row_titles(pd.DataFrame([chosen]))[0]}: {which}"
    show_chart(label_chart(pooled, name, title), "labels", alt="Each label's figure by attribute set")
    st.caption(
        "TP, FP, FN and TN are the true and false positives and negatives."
        + " A row counts once in each repeat." * (spec.repeats > 1)
    )
    show_numbers(labels_table(pooled), "labels-table", "Each label's measures")


def show_cost(results: Results) -> None:
    dataset = results.choose("dataset")
    times = tuple(name for name in _TIMES if name in levels_of(results.measures, "measure"))
    if times:
        st.caption("Seconds for one fold, as measured during the run. Mining comes on top of the fit time.")
        show_chart(results.computed(metric_chart, dataset, times), "times", alt="Fit and predict time")
    else:
        st.info(f"This example holds no times. {_REPEAT}")
    st.subheader("Queries against accuracy", anchor=False)
    if figure := results.computed(queries_chart, dataset, results.measure):
        st.caption(
            "A query asks one binary model about one row. The two-stage methods skip pairs to ask fewer."
        )
        show_chart(figure, "queries", alt="The models asked for each row against the chosen measure")
    else:
        st.caption("Run a pairwise method, such as CLR or TSVM, to see what skipping pairs of labels costs.")
    show_numbers(results.computed(measures_table, (*times, "queries")), "costs", "Each configuration's costs")
