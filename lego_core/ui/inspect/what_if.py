"""What each network expects of the labels once some are fixed, beside what the rows themselves show."""

import pandas as pd
import streamlit as st

from lego_core.charts.subgroups import shares_figure
from lego_core.data.dataset import Dataset
from lego_core.mining.subgroup import Subgroup
from lego_core.networks.probabilities import SAMPLES, what_if
from lego_core.text.names import without_stem
from lego_core.text.phrases import counted
from lego_core.ui.shared import view
from lego_core.ui.shared.display import show_chart
from lego_core.ui.shared.listing import Heading, show_listing

_ASKED_AT_FIRST = 12
_FEW = 10  # rows
_COUNTED = "The share of the matching rows that have the label."
_COLUMNS = {
    "label": Heading("Label", share=28),
    "this subgroup": Heading("Expected here", ".1%", "By the subgroup's network."),
    "counted in this subgroup": Heading("Counted here", ".1%", _COUNTED),
    "all rows": Heading("Expected in all rows", ".1%", "By the global network."),
    "counted in all rows": Heading("Counted in all rows", ".1%", _COUNTED),
}


def _question(Y: pd.DataFrame, subgroup: Subgroup) -> tuple[dict[str, int], list[str]]:
    """The fixed labels, and those asked about. At first the question is about the strongest change."""
    labels, (one, other) = list(Y.columns), subgroup.links.iloc[0][["label_a", "label_b"]]
    named = without_stem(labels).get
    with st.container(horizontal=True):
        present = view.kept("data.present", st.multiselect, "If these are present", labels, one, named)
        rest = [label for label in labels if label not in present]
        absent = view.kept(
            "data.absent", st.multiselect, "and these absent", rest, None, named, placeholder="None"
        )
        asked = labels
        if len(labels) > _ASKED_AT_FIRST:
            usual = list(dict.fromkeys([other, *Y.sum().nlargest(_ASKED_AT_FIRST - 1).index]))
            hint = "The most frequent labels"
            asked = (
                view.kept("data.asked", st.multiselect, "Ask about", labels, None, named, placeholder=hint)
                or usual
            )
    fixed = dict.fromkeys(present, 1) | dict.fromkeys(absent, 0)
    return fixed, [label for label in asked if label not in fixed]


def show_what_if(dataset: Dataset, subgroup: Subgroup) -> None:
    Y = dataset.Y[list(subgroup.learner.labels)]
    fixed, asked = _question(Y, subgroup)
    if not asked:
        st.info("Leave at least one label open.")
        return
    matching = (Y[list(fixed)].to_numpy() == list(fixed.values())).all(axis=1)
    here = matching & subgroup.mask
    backing = f"**{counted(here.sum(), 'row')} here** and {matching.sum():,} in all are like that."
    if here.sum() >= _FEW:
        st.markdown(backing)
    else:
        rests = "rests on very few cases" if here.any() else "is no more than its guess"
        st.warning(f"{backing} What the subgroup's network expects {rests}.", icon=":material/warning:")

    networks = {"this subgroup": subgroup.network, "all rows": subgroup.learner.global_network}
    with st.spinner("Asking the networks…"):
        answers = {name: what_if(network, fixed, asked) for name, network in networks.items()}
    if sampled := [name for name, (_, exact) in answers.items() if not exact]:
        st.caption(
            f"For {' and '.join(sampled)}, the network is too densely linked for an exact answer. It is "
            f"estimated from {SAMPLES:,} samples, and roughly so if you fix several rare labels."
        )
    chances = pd.DataFrame({name: chances for name, (chances, _) in answers.items()})
    counts = {
        f"counted in {name}": Y[rows][asked].mean()
        for name, rows in zip(networks, (here, matching), strict=True)
    }
    left, right = st.columns([6, 5], gap="medium")
    with left:
        table = chances.assign(label=chances.index.map(without_stem(Y.columns)), **counts)
        show_listing(table, "data.chances", _COLUMNS, alt="Each label's probability, expected and counted")
    with right:
        figure = shares_figure(chances, "Probability of the label")
        show_chart(figure, "what-if", alt="Probabilities under both networks")
