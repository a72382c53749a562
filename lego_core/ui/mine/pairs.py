"""The label pairs: which links change anywhere, and the search for where one of them does."""

from dataclasses import replace

import streamlit as st

from lego_core.charts.changes import FEW_LABELS
from lego_core.charts.matrices import pairs_figure
from lego_core.charts.networks import network_figure
from lego_core.data.dataset import Dataset
from lego_core.mining.settings import MiningSettings
from lego_core.ui.shared import searches
from lego_core.ui.shared.networks import OnClick, panel_size, show_network
from lego_core.ui.shared.searches import Search


def _searching(dataset: Dataset, search: Search) -> OnClick:
    """A click on a link searches for that pair, and one on a label for all of its pairs."""
    result = search.result

    def start(one: str, other: str) -> None:
        others = (
            [other] if other != one else [label for label in result.global_network.labels if label != one]
        )
        pairs = tuple((one, label) for label in others)
        searches.start_search(
            dataset, replace(result.settings, quality=MiningSettings().quality, pairs=pairs)
        )

    return start


def show_first_choice(dataset: Dataset) -> None:
    """Before any search, the global network is the other way to start one."""
    if dataset.Y.shape[1] < 2:
        return
    search = searches.open_search(dataset, None)
    st.markdown("Or ask about one link: **click it to search for where it changes.**")
    figure = network_figure(search.result.global_network, size=panel_size(above=420))
    show_network(figure, "global-network", "The network on all rows", _searching(dataset, search))


def show_pairs(dataset: Dataset, search: Search) -> None:
    result, start = search.result, _searching(dataset, search)
    side_by_side = len(result.global_network.labels) <= FEW_LABELS
    size = panel_size(0.5 if side_by_side else 1, above=420)
    left, right = st.columns(2, gap="medium") if side_by_side else (st.container(), st.container())
    with left:
        st.markdown("**Which links change anywhere?**  \n:gray[Click a pair to search for where it changes.]")
        figure = pairs_figure(result, search.pair_overview, size=size)
        show_network(figure, "label-pairs", "The label pairs that change", start)
    with right:
        st.markdown("**The network on all rows**  \n:gray[Click a link, or a label for all of its pairs.]")
        figure = network_figure(result.global_network, size=size)
        show_network(figure, "global-network", "The network on all rows", start)
