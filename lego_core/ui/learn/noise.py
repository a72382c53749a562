"""Lesson 4: noise."""

import numpy as np
import pandas as pd
import streamlit as st

from lego_core.charts.lessons import found_figure, noise_figure
from lego_core.charts.networks import overlay_figure
from lego_core.lessons import noise
from lego_core.mining.result import MiningResult
from lego_core.mining.search import mine
from lego_core.mining.settings import QUALITIES
from lego_core.networks.comparison import Comparison
from lego_core.ui.learn.stage import Stage, Step
from lego_core.ui.shared.datasets import cached_dataset
from lego_core.ui.shared.text import plain

SHUFFLES = (19, 49, 99)


@st.cache_resource(show_spinner="Searching shuffled labels…")
def _tested(quality: str, shuffles: int) -> MiningResult:
    pools = cached_dataset("tidepools")
    return mine(pools.X, pools.Y, quality=quality, permutations=shuffles)


@st.cache_resource(max_entries=64, show_spinner=False)
def _planted(
    size: float, strength: float, change: str, draw: int
) -> tuple[pd.DataFrame, np.ndarray, dict[str, noise.Attempt]]:
    dataset, corner = noise.plant(size, strength, change, draw)
    return dataset.X, corner, noise.attempts(dataset, corner)


def _show_shuffle(stage: Stage) -> str:
    shuffle = stage.count("Shuffle (0 is the real labels)", 0, 999, 0, "shuffle")
    result = noise.mine_shuffled(cached_dataset("tidepools"), shuffle)
    figure = overlay_figure(Comparison(result.global_network, result[0].network))
    stage.chart(figure, "best-subgroup", "How the best subgroup's network differs from the global one")
    return noise.shuffle_finding(result, shuffle)


def _show_test(stage: Stage) -> str:
    shuffles = stage.choose("Shuffles", SHUFFLES, "shuffles", default="99", width="stretch")
    quality = stage.pick("Quality measure", QUALITIES, "tested")
    result = _tested(quality, shuffles)
    figure = noise_figure(np.asarray(result.shuffled_bests), result[0].quality)
    stage.chart(figure, "noise-test", "The best qualities on shuffled labels, and on the real ones")
    return noise.noise_finding(result)


def _show_planted(stage: Stage) -> str:
    size = stage.slide("Size: share of the rows", 5, 50, 25, "size", step=5, format="%d%%") / 100
    strength = (
        stage.slide("Strength: share of those changed", 0, 100, 100, "strength", step=10, format="%d%%") / 100
    )
    change = stage.choose("The links there", noise.CHANGES, "change")
    X, corner, found = _planted(size, strength, change, stage.count("Another draw", 1, 999, 1, "draw"))
    for place, (title, attempt) in zip(st.columns(len(found)), found.items(), strict=True):
        with place.container(gap=None):
            st.markdown(f"**{title}**")
            alt = f"The rows that {title.lower()} finds, and the planted ones"
            stage.chart(found_figure(X, attempt.best.mask, corner), f"found-{title}", alt, height=270)
            verdict = "stands out" if attempt.stands_out else "could be noise"
            st.markdown(
                f"{plain(attempt.best.description)}  \n**Overlap {attempt.overlap:.0%}**  \n"
                f"p = {attempt.best.p_value:.2f}: {verdict}"
            )
    return noise.planted_finding(found, size, strength)


STEPS = (
    Step(
        "A search always finds something",
        "Deal the species lists out to the pools at random, and search for the most unusual network again.",
        "After a shuffle there is nothing to find. What will the search report?",
        _show_shuffle,
    ),
    Step(
        "The noise test",
        "Repeat the whole search on many shuffles. A finding has to beat the best that they come up with.",
        "Why compare with each shuffle's best, and not with the same description in each shuffle?",
        _show_test,
    ),
    Step(
        "Plant one",
        "Six labels form a chain, except in the dashed box. In colour: each measure's best description.",
        "If the links flip from copying to opposing, which measure can notice?",
        _show_planted,
    ),
)
