"""The Data page's description of a dataset."""

from functools import partial

import pandas as pd
import streamlit as st

from lego_core.charts import overview
from lego_core.data import statistics
from lego_core.data.catalogue.benchmarks import BENCHMARKS
from lego_core.data.dataset import Dataset
from lego_core.data.frames import kind_of
from lego_core.text.names import without_stem
from lego_core.text.phrases import counted
from lego_core.ui.shared import view
from lego_core.ui.shared.display import show_chart, show_table
from lego_core.ui.shared.networks import show_global_network
from lego_core.ui.shared.reading import describe_settings, show_notices
from lego_core.ui.shared.text import plain

_PAGE = 20
_SHOWN_ROWS, _SHOWN_ATTRIBUTES = 200, 100


def show_overview(dataset: Dataset) -> None:
    _show_story(dataset)
    _show_size(dataset)
    show_notices(dataset.notices, unfolded=False)
    views = {
        "Labels": _show_labels,
        "Co-occurrence": _show_pairs,
        "Label sets": _show_sets,
        "Imbalance": _show_imbalance,
        "Attributes": _show_attribute,
        "Rows": _show_rows,
    }
    view.tabs("data.overview", {title: partial(show, dataset) for title, show in views.items()})


def _show_story(dataset: Dataset) -> None:
    if dataset.generated:
        st.markdown(
            f":violet-badge[:material/school: Generated for teaching, not real data] {plain(dataset.about)}"
        )
    elif dataset.credit:
        origin = ", from the Mulan repository" * any(
            each.credit == dataset.credit for each in BENCHMARKS.values()
        )
        st.markdown(f"{plain(dataset.about)} :gray[{plain(dataset.credit.rstrip('.'))}{origin}.]")
    elif dataset.settings:
        st.caption(plain(describe_settings(dataset.settings)))


def _show_size(dataset: Dataset) -> None:
    size = dataset.summary
    own_split = (
        "" if dataset.test_rows is None else f"{dataset.test_rows.sum():,} of them are its own test part."
    )
    figures = (
        ("Rows", f"{size['rows']:,}", own_split),
        (
            "Attributes",
            f"{size['attributes']:,}",
            "The columns that describe a row, and that subgroups are made of.",
        ),
        ("Labels", f"{size['labels']:,}", "The yes/no columns to explain or predict."),
        ("Cardinality", f"{size['cardinality']:.3f}", "The mean number of labels in a row."),
        ("Label sets", f"{size['label_sets']:,}", "How many different combinations of labels occur."),
    )
    for column, (title, value, meaning) in zip(st.columns(len(figures)), figures, strict=True):
        column.metric(title, value, help=meaning or None, border=True)


def _some_labels(dataset: Dataset) -> list[str]:
    """The labels by frequency, a page at a time where there are many."""
    labels = list(statistics.frequencies(dataset.Y).index)
    if len(labels) <= _PAGE + 5:
        return labels
    start = view.kept(
        "data.labels-from",
        st.selectbox,
        "Labels shown, commonest first",
        range(0, len(labels), _PAGE),
        format_func=lambda start: f"{start + 1} to {min(start + _PAGE, len(labels))} of {len(labels)}",
        width=260,
    )
    return labels[start : start + _PAGE]


def _show_labels(dataset: Dataset) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.subheader("Label frequencies", anchor=False)
        figure = overview.frequency_figure(dataset.Y, _some_labels(dataset))
        show_chart(figure, "label-frequencies", alt="Bar chart of the number of rows with each label")
    with right:
        st.subheader("Global network", anchor=False)
        show_global_network(dataset)


def _show_pairs(dataset: Dataset) -> None:
    labels = list(statistics.frequencies(dataset.Y).index)
    with st.container(horizontal=True, gap="large"):
        measures = ("Rows together", "Correlation")
        measure = view.kept(
            "data.pair-measure", st.segmented_control, "Show", measures, default=measures[0], required=True
        )
        if len(labels) > _PAGE:
            most = min(len(labels), 60)
            labels = labels[
                : view.kept("data.pair-labels", st.slider, "Commonest labels", 5, most, _PAGE, width=320)
            ]
    figure = overview.co_occurrence_figure(dataset.Y[labels], correlation=measure == "Correlation")
    show_chart(figure, "co-occurrence", alt="Heat map of how often each pair of labels occurs together")
    st.caption(
        "Common labels meet often by chance alone. Correlation allows for that: above 0, "
        "two labels meet more often than chance would have it, and below 0 less often."
    )


def _show_sets(dataset: Dataset) -> None:
    left, right = st.columns([1, 2], gap="large")
    with left:
        st.subheader("Label-set sizes", anchor=False)
        show_chart(
            overview.set_size_figure(dataset.Y), "label-set-sizes", alt="Rows by their number of labels"
        )
    with right:
        st.subheader("Commonest label sets", anchor=False)
        if dataset.summary["label_sets"] == len(dataset.Y):
            st.caption("Every row has a label set of its own, so none is commoner. These are the smallest.")
        show_chart(
            overview.upset_figure(dataset.Y), "label-sets", alt="UpSet plot of the commonest label sets"
        )
        st.caption("Each bar counts the rows that have exactly the labels dotted below it, and no others.")


def _show_imbalance(dataset: Dataset) -> None:
    figure = overview.imbalance_figure(dataset.Y, _some_labels(dataset))
    show_chart(figure, "label-imbalance", alt="Two imbalance ratios for each label, on a logarithmic scale")
    mean = statistics.imbalance(dataset.Y)["between"].mean()
    st.caption(
        "The further right, the fewer examples a classifier has to learn the label from. A ratio that would "
        "divide by zero is not drawn."
        + (
            f" On average the commonest label is {mean:.2f} times as frequent (MeanIR)."
            if mean == mean
            else ""
        )
    )


def _show_attribute(dataset: Dataset) -> None:
    with st.container(horizontal=True):
        name = view.kept("data.attribute", st.selectbox, "Attribute", dataset.X.columns, width=620)
        labels = _some_labels(dataset)
    column = dataset.X[name]
    figure = overview.attribute_figure(column, dataset.Y[labels])
    show_chart(figure, "attribute-by-label", alt="The attribute's distribution on the rows of each label")
    facts = f"{counted(column.nunique(), 'distinct value')}, {column.isna().sum():,} missing"
    boxes = any(trace.type == "box" for trace in figure.data)
    st.caption(
        f"{kind_of(column).capitalize()}: {facts}. Each line shows the rows that have that label."
        + (" A box holds their middle half, and its whiskers reach from 5% to 95%." if boxes else "")
    )


def _show_rows(dataset: Dataset) -> None:
    X, Y = dataset.X.iloc[:_SHOWN_ROWS, :_SHOWN_ATTRIBUTES], dataset.Y.head(_SHOWN_ROWS)
    title = "Labels"
    while title in X.columns:
        title += " "
    Y = Y.rename(columns=without_stem(Y.columns))
    names = pd.Series([", ".join(Y.columns[row == 1]) for row in Y.to_numpy()], X.index, name=title)
    show_table(
        pd.concat([names, X], axis=1), "first-rows", alt="The first rows of the dataset", placeholder=""
    )
    st.caption(
        f"{len(X):,} of {len(dataset.X):,} rows, and {X.shape[1]:,} of {dataset.X.shape[1]:,} attributes."
    )
