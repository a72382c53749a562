"""Networks on pages."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from lego_core.charts.networks import READING, network_figure
from lego_core.data.dataset import Dataset
from lego_core.networks.learning import learn_network
from lego_core.networks.network import Network
from lego_core.ui.shared.display import show_chart


def show_network(
    figure: go.Figure, name: str, alt: str, on_click: Callable[[int, int], None] | None = None
) -> None:
    """`on_click` is told the places of a link's two labels, or one label's place twice."""

    def clicked() -> None:
        points = [point for point in st.session_state[name].selection.points if "customdata" in point]
        if points and on_click:
            data = points[0]["customdata"]
            on_click(*(data.values() if isinstance(data, dict) else data))

    options = {"on_select": clicked, "selection_mode": "points"} if on_click else {}
    show_chart(figure, name, alt=alt, config={"displayModeBar": False}, **options)


@st.cache_resource(
    max_entries=8, show_spinner="Learning the network…", hash_funcs={Dataset: lambda d: d.fingerprint}
)
def _global_network(dataset: Dataset) -> Network:
    return learn_network(dataset.Y)


def show_global_network(dataset: Dataset) -> None:
    if dataset.Y.shape[1] < 2:
        st.info("A network needs at least two labels.")
        return
    network = _global_network(dataset)
    show_network(network_figure(network), "global-network", "The Bayesian network of the labels on all rows")
    spans = ""
    if len(network.labels) < dataset.Y.shape[1]:
        spans = f" It spans the {len(network.labels)} most frequent of the {dataset.Y.shape[1]} labels."
    st.caption(f"{READING}{spans} Its fit to the data (BDeu score) is {network.score:,.2f}.")
