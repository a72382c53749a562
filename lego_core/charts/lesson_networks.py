"""Network drawings with what a lesson points at."""

from collections.abc import Mapping

import plotly.graph_objects as go

from lego_core.charts.networks import network_figure
from lego_core.charts.style import VIOLET
from lego_core.networks.network import Network

VIEWS = ("Arcs", "Skeleton", "Moral graph")


def _places(figure: go.Figure, network: Network) -> dict[str, tuple[float, float]]:
    """A drawing anchors each label's name at its node."""
    names = figure.layout.annotations
    return {label: (name.x, name.y) for label, name in zip(network.labels, names, strict=True)}


def ringed_figure(network: Network, rings: Mapping[str, str]) -> go.Figure:
    """`rings` gives a colour for each label to circle."""
    figure = network_figure(network)
    places = _places(figure, network)
    for label, colour in rings.items():
        x, y = places[label]
        ring = {"symbol": "circle-open", "size": 22, "color": colour, "line": {"width": 4}}
        figure.add_scatter(x=[x], y=[y], mode="markers", marker=ring, showlegend=False, hoverinfo="skip")
    return figure


def structure_figure(network: Network, layout: Network, view: str) -> go.Figure:
    """The network's own arcs, its skeleton, or its moral graph with the added links dotted."""
    figure = network_figure(network, layout, arcs=True)
    if view != "Arcs":
        figure.data = [trace for trace in figure.data if trace.marker.symbol != "arrow"]
    if view != "Skeleton":
        places = _places(figure, network)
        for pair in network.v_structures:
            x, y = zip(*(places[label] for label in pair), strict=True)
            line = {"color": VIOLET, "dash": "dot", "width": 3 if view == "Moral graph" else 1.5}
            figure.add_scatter(
                x=x, y=y, mode="lines", line=line, showlegend=False, hoverinfo="skip", zorder=-1
            )
    return figure
