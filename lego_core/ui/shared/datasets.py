"""The dataset that a tab is working on."""

import streamlit as st

from lego_core.data.catalogue import library
from lego_core.data.catalogue.benchmarks import needs_download
from lego_core.data.dataset import Dataset
from lego_core.storage import workspace
from lego_core.ui.shared import address
from lego_core.ui.shared.text import empty_state, plain


@st.cache_resource(max_entries=8, show_spinner="Loading the dataset…")
def _opened(reference: str, title: str | None, home: str) -> Dataset:
    """`title` and `home` only key the cache, so that a renamed or removed dataset is not served from it."""
    return library.open_dataset(reference)


def cached_dataset(reference: str) -> Dataset:
    """Shared between tabs: do not change it."""
    return _opened(reference, library.available().get(reference), str(workspace.home()))


def choose_dataset(reference: str | None) -> None:
    if reference != address.recall("data"):
        address.remember(data=reference, search=None, rank=None)


def current_dataset() -> Dataset | None:
    """None if there is no choice yet, the dataset was removed, or it awaits its download."""
    reference = address.recall("data")
    if reference is None or reference not in library.available() or needs_download(reference):
        return None
    return cached_dataset(reference)


def require_dataset(caption: str = "") -> Dataset:
    """Without a dataset, the page ends. A `caption` is shown either way, with the name at its `{}`."""
    dataset = current_dataset()
    if caption:
        name = f"**{plain(dataset.name)}**" + " (generated data)" * dataset.generated if dataset else None
        st.caption(caption.format(name or "a dataset"))
    if dataset is None:
        message = "Choose a dataset first: a built-in one takes one click, or bring your own file."
        if address.recall("data"):
            message = "The dataset in this link is not on this computer. Download it, or choose another."
        empty_state(message, "data", "Choose a dataset")
    _warn_of_damage(dataset)
    return dataset


def _warn_of_damage(dataset: Dataset) -> None:
    from lego_core.mining import damage  # which the Data page need not wait for

    if not (sentences := damage.skipped(dataset)):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        advice = " Importing an earlier export, on the Publish page, repairs damage."
        st.warning(plain(" ".join(sentences[:3]) + advice), icon=":material/broken_image:")
        if damage.damaged_paths(dataset):
            st.button(
                "Set aside",
                help="Rename the damaged files, so that this warning ends. Nothing is deleted.",
                on_click=damage.set_aside,
                args=[dataset],
            )
