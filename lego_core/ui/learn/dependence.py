"""Lesson 1: labels depend on each other."""

from functools import partial

import pandas as pd
import streamlit as st

from lego_core.charts.lesson_networks import ringed_figure
from lego_core.charts.lessons import grouped_bars
from lego_core.charts.style import BLUE, ROSE
from lego_core.data.catalogue.teaching.tidepools import planted
from lego_core.lessons import dependence
from lego_core.networks.learning import learn_network
from lego_core.ui.learn.stage import Stage, Step
from lego_core.ui.shared.datasets import cached_dataset


def _show(
    stage: Stage, key: str, pair: tuple[str, str], third: str | None = None, sifted: bool = False
) -> str:
    pools = cached_dataset("tidepools")
    Y, species = pools.Y, list(pools.Y.columns)
    one = stage.pick("If we see", species, f"{key}-seen", pair[0])
    other = stage.pick("what do we expect of", species, f"{key}-expected", pair[1])
    given = None
    if third and stage.switch("Split by a third species", f"{key}-split"):
        given = stage.pick("Third species", species, f"{key}-third", third, label_visibility="collapsed")
    if sifted and stage.switch("Only intact webs", f"{key}-intact"):
        Y = Y[~planted(pools.X)]
    network = learn_network(Y)
    found = dependence.contrasts(Y, one, other, given)

    web, counts = st.columns([6, 5], gap=None)
    with web:
        rings = {one: BLUE, other: BLUE} | ({given: ROSE} if given else {})
        alt = "The species' network, the chosen ones ringed"
        stage.drawing(partial(ringed_figure, network, rings), "food-web", alt, share=6 / 11)
    with counts:
        shares = pd.DataFrame(
            [contrast.shares for contrast in found],
            [contrast.group.removeprefix("pools ").replace(" ", "\n", 1) for contrast in found],
            [f"with {one}", "without"],
        )
        alt = f"How often {other} occurs with and without {one}"
        stage.chart(grouped_bars(shares, f"Pools with {other}"), "dependence", alt)
    return dependence.finding(found, one, other, given, network.pair(one, other) in network.skeleton)


STEPS = (
    Step(
        "A food web",
        "Each row is a tide pool, labelled with its species. The network was learned from those labels.",
        "Sea stars do not eat kelp. Does a sea star still tell you anything about kelp?",
        partial(_show, key="web", pair=("sea star", "urchin")),
    ),
    Step(
        "A dependence that fades",
        "Urchins graze kelp, and kelp shelters sculpins, except in some pools where the web breaks down.",
        "Once you know whether there is kelp, what do urchins tell you about sculpins?",
        partial(_show, key="chain", pair=("urchin", "sculpin"), third="kelp", sifted=True),
    ),
    Step(
        "A dependence that appears",
        "Whelks eat mussels or barnacles. Two unlinked parents of one child form a v-structure.",
        "A pool has whelks but no mussels. Are barnacles more likely there, or less?",
        partial(_show, key="prey", pair=("mussel", "barnacle"), third="whelk"),
    ),
)
