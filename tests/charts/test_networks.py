import numpy as np

import lego_core as lego
from lego_core.charts.networks import network_figure
from lego_core.networks.learning import learn_network


def test_a_click_anywhere_along_a_link_has_one_of_its_points_nearby():
    network = learn_network(lego.load("tidepools").Y)
    figure, points = network_figure(network), {}
    for trace in figure.data:
        for x, y, ends in zip(trace.x, trace.y, trace.customdata or (), strict=False):
            points.setdefault(frozenset(ends), []).append((x, y))
    assert network.skeleton
    for link in network.skeleton:
        one, other = map(network.labels.index, link)
        line = np.linspace(points[frozenset([one])][0], points[frozenset([other])][0], 50)
        line = line[np.linalg.norm(line[:, None] - line[[0, -1]], axis=2).min(axis=1) > 20]
        gaps = np.linalg.norm(line[:, None] - points[frozenset([one, other])], axis=2).min(axis=1)
        assert gaps.max() < figure.layout.hoverdistance
