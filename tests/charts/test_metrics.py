import numpy as np
import pandas as pd
import pytest

from lego_core.charts.metrics import difference_chart, label_chart, metric_chart, queries_chart
from lego_core.evaluation.verdict import give_verdict
from tests.evaluation.made_up import measures_of


def test_the_metric_chart_draws_the_mean_and_the_range_of_the_folds():
    measures = measures_of(
        lambda cell: cell.fold**2 / 100,
        ["<i>"],
        3,
        "OL",
        ("random", "diverse"),
        names=["micro_f1", "coverage"],
        noise=0,
    )
    figure = metric_chart(measures, "<i>", ["micro_f1", "coverage"])
    assert [trace.name for trace in figure.data] == ["Original (O)", "Both (L)"] * 2
    assert len(figure.layout.yaxis.ticktext) == 2 and figure.layout.title.text.startswith("&lt;i&gt;")
    assert "lower is better" in figure.layout.xaxis2.title.text
    for trace in figure.data:
        assert trace.x == pytest.approx([0.5 + 0.14 / 3] * 2)
        assert trace.x - trace.error_x.arrayminus == pytest.approx([0.51] * 2)
        assert trace.x + trace.error_x.array == pytest.approx([0.59] * 2)


def test_the_difference_chart_marks_what_the_verdict_says():
    sizes = {"Reef": 0.1, "Shore": -0.1, "Deep": 0}
    verdict = give_verdict(measures_of(lambda cell: sizes[cell.dataset] * (cell.attributes == "L"), sizes))
    figure = difference_chart(verdict.differences)
    folds, *means = figure.data
    marked = {figure.layout.yaxis.ticktext[trace.y[0]]: trace.meta for trace in means}
    assert marked == {"Reef": "helped", "Shore": "hurt", "Deep": "same"} and len(folds.x) == 15
    assert "helped by more than noise on Reef" in verdict.sentence and "no change on Deep" in verdict.sentence


def test_the_label_chart_says_when_it_shows_only_the_most_frequent():
    pooled = pd.DataFrame(
        {"label": [f"l{n}" for n in range(50)], "attributes": "O", "support": 1, "f1": np.nan}
    )
    figure = label_chart(pooled, "f1", "Reef")
    assert len(figure.data[0].x) == 40 and "40 most frequent of 50" in figure.layout.title.text


def test_queries_are_drawn_for_pairwise_methods_only():
    classifiers = [(method, "tree") for method in ("br", "lp", "clr", "tsvm")]
    measures = measures_of(
        lambda cell: len(cell.method) * (cell.measure == "queries"),
        sets="O",
        classifiers=classifiers,
        names=["queries", "micro_f1"],
        noise=0,
    )
    drawn = {
        trace.name: trace.x[0] for trace in queries_chart(measures, "Reef", "micro_f1").data if trace.x[0]
    }
    assert drawn == {"BR": 2.5, "CLR": 3.5, "TSVM": 4.5}
    assert queries_chart(measures.query("method == 'br'"), "Reef", "micro_f1") is None
