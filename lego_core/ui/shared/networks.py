"""Networks on pages."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from lego_core.charts.layout import Size
from lego_core.charts.networks import READING, network_figure
from lego_core.data.dataset import Dataset
from lego_core.networks.learning import learn_network
from lego_core.networks.network import Network
from lego_core.ui.shared import view
from lego_core.ui.shared.display import show_chart
from lego_core.ui.shared.window import watch_window, window_size

type OnClick = Callable[[str, str], None]

_PAGE_MARGINS, _BETWEEN_COLUMNS = 160, 40  # pixels
# That leaves zooming in and out, the way back, and Streamlit's own button for full screen.
_UNWANTED = ["toImage", "sendChartToCloud", "zoom2d", "pan2d", "select2d", "lasso2d", "autoScale2d"]
_TOOLBAR = {"modeBarButtonsToRemove": _UNWANTED, "doubleClick": "reset"}


def panel_size(share: float = 1.0, above: int = 340) -> Size:
    """The room for a chart that takes a `share` of the page's width, and the window below `above` pixels."""
    width, height = window_size()
    page = width - (_PAGE_MARGINS if width >= 736 else 32)
    wide = round(page if share == 1 or width < 640 else share * page - _BETWEEN_COLUMNS)
    return wide, max(min(height - above, wide * 3 // 4, 640), 300)


def show_network(figure: go.Figure, name: str, alt: str, on_click: OnClick | None = None) -> None:
    """Show any chart of labels and links. `on_click` is told a link's two labels, or one label twice."""

    def clicked() -> None:
        points = [point for point in st.session_state[name].selection.points if "customdata" in point]
        # A second click on a point arrives as an empty selection.
        if points:
            places = points[0]["customdata"]
            places = places.values() if isinstance(places, dict) else places
            st.session_state[f"{name}-clicked"] = [figure.layout.meta["labels"][place] for place in places]
        if on_click and (labels := st.session_state.get(f"{name}-clicked")):
            on_click(*labels)

    options = {"on_select": clicked, "selection_mode": "points"} if on_click else {}
    with st.container(key=f"drawing-{name}", gap=None):
        show_chart(figure, name, alt=alt, config=_TOOLBAR, **options)
        watch_window(name)


@st.cache_resource(
    max_entries=8, show_spinner="Learning the network…", hash_funcs={Dataset: lambda d: d.fingerprint}
)
def _global_network(dataset: Dataset) -> Network:
    return learn_network(dataset.Y)


def show_global_network(dataset: Dataset, share: float = 0.6) -> None:
    """In a column that has this `share` of the page's width."""
    if dataset.Y.shape[1] < 2:
        st.info("A network needs at least two labels.")
        return
    network = _global_network(dataset)
    focus = None
    if len(network.labels) > 8:
        hint = {"placeholder": "Show one label and its neighbours", "label_visibility": "collapsed"}
        focus = view.kept("data.neighbours", st.selectbox, "Focus", network.labels, None, width=340, **hint)
    figure = network_figure(network, size=panel_size(share, above=300), focus=focus)
    show_network(figure, "global-network", "The Bayesian network of the labels on all rows")
    spans = ""
    if len(network.labels) < dataset.Y.shape[1]:
        spans = f" It spans the {len(network.labels)} most frequent of the {dataset.Y.shape[1]} labels."
    st.caption(f"{READING}{spans} Its fit to the data (BIC) is {network.score:,.2f}.")
