import numpy as np
import pandas as pd
import pytest

import lego_core as lego
from lego_core.charts.subgroups import MOST_POINTS, condition_figure, coverage_figure
from tests.planted import planted_table


def test_a_crowded_scatter_keeps_the_best_and_a_point_near_every_row():
    X, Y, _ = planted_table(0)
    result = lego.mine(X, Y, quality="shift")
    table = result.to_frame()
    (points,) = coverage_figure(result, table, "quality").data
    assert len(points.x) <= MOST_POINTS < len(table)
    assert points.customdata[0] == 1
    rows = table[["coverage", "quality"]].to_numpy()
    gaps = abs(rows[:, None] - np.column_stack([points.x, points.y])) / np.ptp(rows, axis=0)
    assert gaps.max(axis=2).min(axis=1).max() < 0.05


def test_each_point_is_drawn_as_its_own_verdict():
    result = lego.mine(lego.load("tidepools"), permutations=19)
    traces = coverage_figure(result, result.to_frame()).data
    assert len(traces) > 1
    for trace in traces:
        assert {result.verdicts[rank - 1].lower() for rank in trace.customdata} == {trace.name}


@pytest.mark.parametrize(("steps", "step"), [(41, 0.1), (61, 0.5), (146, 1), (1000, 0.01)])
def test_evenly_spread_rounded_values_give_even_bars(steps, step):
    column = pd.Series((2 + step * np.arange(steps)).round(2).repeat(3), name="pressure")
    heights = np.array(condition_figure(column, [], np.ones(len(column), bool)).data[0].y)
    assert heights.sum() == len(column)
    assert len(set(heights[:-1])) == 1 and heights[-1] > 0
    assert 20 <= len(heights) <= 40
