import numpy as np

import lego_core as lego
from lego_core.charts.networks import network_figure
from lego_core.networks.learning import learn_network


def test_a_click_anywhere_along_a_link_has_one_of_its_points_nearby():
    network = learn_network(lego.load("tidepools").Y)
    points = {}
    for trace in network_figure(network).data:
        for x, y, ends in zip(trace.x, trace.y, trace.customdata or (), strict=False):
            points.setdefault(frozenset(ends), []).append((x, y))
    assert network.skeleton
    for link in network.skeleton:
        one, other = map(network.labels.index, link)
        line = np.linspace(points[frozenset([one])][0], points[frozenset([other])][0], 50)[8:-8]
        gaps = np.linalg.norm(line[:, None] - points[frozenset([one, other])], axis=2).min(axis=1)
        assert gaps.max() < 0.15  # of the radius, which is under 200 pixels
