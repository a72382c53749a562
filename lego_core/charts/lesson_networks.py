"""Network drawings with what a lesson points at."""

from collections.abc import Mapping
from itertools import combinations

import plotly.graph_objects as go

from lego_core.charts.drawing import SIGNS, Drawing, Stroke
from lego_core.charts.layout import Size
from lego_core.charts.networks import draw_links
from lego_core.charts.saving import resizable
from lego_core.charts.style import VIOLET
from lego_core.networks.network import Network

VIEWS = ("Arcs", "Skeleton", "Moral graph")


@resizable
def ringed_figure(network: Network, rings: Mapping[str, str], *, size: Size, type_size: int) -> go.Figure:
    """`rings` gives a colour for each label to circle."""
    drawing = Drawing([network], network.skeleton, size, key=SIGNS, type_size=type_size)
    draw_links(drawing, 0, sorted(network.skeleton), network.arrows)
    for label, colour in rings.items():
        drawing.ring(0, label, colour)
    return drawing.figure()


@resizable
def structure_figure(networks: Mapping[str, Network], view: str, *, size: Size, type_size: int) -> go.Figure:
    """Each network's own arcs, its skeleton, or its moral graph with the added links dotted."""
    shown, titles = list(networks.values()), [f"<b>{title}</b>" for title in networks]
    # Room for every link that there could be, so that a new arc moves nothing.
    drawing = Drawing(shown, combinations(shown[0].labels, 2), size, titles=titles, type_size=type_size)
    for panel, network in enumerate(shown):
        draw_links(drawing, panel, sorted(network.skeleton), network.edges if view == "Arcs" else ())
        for pair in network.v_structures if view != "Skeleton" else ():
            drawing.link(panel, pair, Stroke(VIOLET, 3 if view == "Moral graph" else 1.5, "dot"))
    return drawing.figure()
