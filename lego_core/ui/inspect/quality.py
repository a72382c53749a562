"""How a subgroup's quality comes about, and how frequent its labels are."""

import streamlit as st

from lego_core.charts.subgroups import shares_figure
from lego_core.data.dataset import Dataset
from lego_core.mining.association import label_frequencies
from lego_core.mining.subgroup import Subgroup
from lego_core.networks.comparison import Comparison
from lego_core.ui.inspect.structure import show_edits
from lego_core.ui.shared.display import show_chart
from lego_core.ui.shared.searches import Search
from lego_core.ui.shared.text import plain


def show_quality(dataset: Dataset, search: Search, subgroup: Subgroup) -> None:
    result, measure = search.result, search.result.settings.measure
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader(measure.title, anchor=False)
        st.markdown("\n".join(f"1. {step}" for step in measure.explain(subgroup)))
        if measure.edit_based:
            show_edits(Comparison(result.global_network, subgroup.network), "edits")
    with right:
        st.subheader("Label frequencies", anchor=False)
        st.caption("A label that is only rarer or commoner here is no change in a link.")
        constant = subgroup.network.constant_labels
        for value, word in ((0, "Never"), (1, "Always")):
            if names := [label for label in constant if constant[label] == value]:
                st.markdown(f"**{word} present here**, and so without links: {plain(', '.join(names))}.")
        shares = label_frequencies(dataset.Y[list(result.learner.labels)], subgroup.mask)
        show_chart(
            shares_figure(shares.set_axis(["here", "elsewhere"], axis=1), "Rows with the label"),
            "label-frequencies",
            alt="Label frequencies inside and outside",
        )
