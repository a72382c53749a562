import numpy as np

import lego_core as lego
from lego_core.charts.subgroups import MOST_POINTS, coverage_figure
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


def test_the_noise_line_parts_the_descriptions_that_stand_out_from_the_rest():
    data = lego.load("tidepools")
    result = lego.mine(data.X, data.Y, permutations=99)
    within, standing, line = coverage_figure(result, result.to_frame()).data
    assert (standing.y > np.interp(standing.x, line.x, line.y)).all()
    assert (within.y < np.interp(within.x, line.x, line.y) + 1e-3).all()
