from collections import Counter

import numpy as np
import pandas as pd

from lego_core.charts import overview
from lego_core.data import statistics
from tests.data.survey import AGES, LABELS

Y = pd.DataFrame(
    np.random.default_rng(0).random((200, 11)) < np.linspace(0, 0.5, 11), dtype=np.int8
).add_prefix("y")


def test_pairs_agree_with_pandas():
    assert statistics.co_occurrence(Y).loc["y3", "y9"] == len(Y.query("y3 == 1 and y9 == 1"))
    pd.testing.assert_frame_equal(statistics.correlation(Y), Y.corr())


def test_commonest_sets_agree_with_counting():
    counted = Counter(map(tuple, Y.to_numpy()))
    sets, counts = statistics.commonest_sets(Y, 10)
    assert [counted[tuple(row)] for row in sets] == counts.tolist() == [n for _, n in counted.most_common(10)]


def test_imbalance():
    ratios = statistics.imbalance(pd.DataFrame({"a": [1, 1, 1, 0], "b": [1, 0, 0, 0], "c": [0] * 4}))
    np.testing.assert_array_equal(ratios, [[1, 3], [3, 3], [np.nan, np.nan]])


def test_the_upset_plot_dots_the_labels_of_each_bar():
    figure = overview.upset_figure(pd.DataFrame(LABELS, dtype=np.int8))
    bars, _, dots = figure.data
    first = {figure.layout.yaxis.ticktext[y] for x, y in zip(dots.x, dots.y, strict=True) if x == 0}
    assert (bars.y[0], first, sum(bars.y)) == (2, {"bus", "train"}, 8)


def test_boxes_describe_the_rows_with_each_label():
    figure = overview.attribute_figure(pd.Series(AGES, name="age"), pd.DataFrame(LABELS))
    assert [box.median[0] for box in figure.data] == [39, 34, 39.5, 39.5]
