"""Lesson 4: is the finding real?"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from lego_core.charts.changes import change_figure
from lego_core.charts.lessons import found_figure, noise_figure
from lego_core.charts.links import forest_figure
from lego_core.data.catalogue.teaching.cafe import cafe
from lego_core.data.catalogue.teaching.tidepools import tidepools
from lego_core.data.dataset import Dataset
from lego_core.lessons import illusions, noise
from lego_core.mining.result import MiningResult
from lego_core.mining.search import mine
from lego_core.ui.learn.stage import Stage, Step
from lego_core.ui.shared.datasets import cached_dataset
from lego_core.ui.shared.text import plain

RARER, _RARER_IN_THE_SEARCH = (1, 2, 5, 10, 20), 10
_SHUFFLED, _REAL = "Shuffled tide pools", "NHANES (real people)"
# Each from the number of a draw.
TABLES: dict[str, Callable[[int], Dataset]] = {
    _SHUFFLED: lambda draw: illusions.shuffled(tidepools(), draw),
    "The clinic's rare labels": partial(illusions.clinic, _RARER_IN_THE_SEARCH),
    "The kiosks' shared cause": illusions.kiosks,
    "A café's meal deal": cafe,
    _REAL: lambda _: cached_dataset("nhanes"),
}


@st.cache_resource(max_entries=64, show_spinner="Searching…")
def _searched(table: str, draw: int) -> MiningResult:
    return mine(TABLES[table](draw))


@st.cache_resource(max_entries=64, show_spinner=False)
def _planted(
    size: float, strength: float, change: str, draw: int
) -> tuple[pd.DataFrame, np.ndarray, dict[str, noise.Attempt]]:
    dataset, corner = noise.plant(size, strength, change, draw)
    return dataset.X, corner, noise.attempts(dataset, corner)


def _draw(stage: Stage) -> int:
    return stage.count("Another draw", 1, 999, 1, "draw")


def _show_shuffle(stage: Stage) -> str:
    shuffle = stage.count("Shuffle (0 is the real labels)", 0, 999, 0, "shuffle")
    result = _searched(_SHUFFLED, shuffle)
    figure = forest_figure(result[0], result[0].links.dropna(subset="ratio"), most=4)
    stage.chart(figure, "best-subgroup", "The links that differ most in the best subgroup", height=380)
    return illusions.shuffle_finding(result, shuffle)


def _show_rare(stage: Stage) -> str:
    times = {factor: f"{factor}×" for factor in RARER}
    rarer = stage.choose("Rarer among the young", times, "rarer", width="stretch")
    young = illusions.examine(illusions.clinic(rarer, _draw(stage)), illusions.YOUNG)
    stage.drawing(
        partial(change_figure, young), "young", "The networks of all patients and of the young", 380
    )
    return illusions.rare_finding(young)


def _show_cause(stage: Stage) -> str:
    adjust = "all" if stage.switch("Compare days that are equally hot", "adjusted") else "none"
    inland = illusions.examine(illusions.kiosks(_draw(stage)), illusions.INLAND, adjust)
    pairs = inland.links.set_index(["label_a", "label_b"]).loc[
        [illusions.SUNNY_PAIR, ("coffee", "newspaper")]
    ]
    figure = forest_figure(inland, pairs.reset_index(), sides=("coast", "inland"))
    stage.chart(figure, "kiosks", "Two pairs' odds ratios inland and on the coast", height=360)
    return illusions.cause_finding(inland)


def _show_survivors(stage: Stage) -> str:
    table = stage.pick("Search", list(TABLES), "table")
    result = _searched(table, 1 if table == _REAL else _draw(stage))
    stage.controls.caption("Adjusted compares rows that are otherwise alike. Crude compares all rows.")
    alt = "The real search's best description, against the best of each search on noise"
    stage.chart(noise_figure(noise.models_of(result)), "noise-test", alt, height=370)
    return noise.survival_finding(result)


def _show_planted(stage: Stage) -> str:
    size = stage.slide("Size: share of the rows", 5, 50, 25, "size", step=5, format="%d%%") / 100
    strength = (
        stage.slide("Strength: share of those changed", 0, 100, 100, "strength", step=10, format="%d%%") / 100
    )
    change = stage.choose("The links there", noise.CHANGES, "change")
    X, corner, found = _planted(size, strength, change, _draw(stage))
    for place, (title, attempt) in zip(st.columns(len(found)), found.items(), strict=True):
        with place.container(gap=None):
            st.markdown(f"**{title}**")
            alt = f"The rows that {title.lower()} finds, and the planted ones"
            stage.chart(found_figure(X, attempt.best.mask, corner), f"found-{title}", alt, height=270)
            verdict = "stands out" if attempt.stands_out else "does not stand out"
            st.markdown(
                f"{plain(attempt.best.description)}  \n**Overlap {attempt.overlap:.0%}**  \n"
                f"p = {attempt.best.p_value:.2f}: {verdict}"
            )
    return noise.planted_finding(found, size, strength)


STEPS = (
    Step(
        "A search always finds something",
        "Deal the species lists out to the pools at random, and search for the most unusual links again.",
        "After a shuffle there is nothing to find. What will the search report?",
        _show_shuffle,
    ),
    Step(
        "A rare label fakes a lost link",
        "At a clinic, diabetes and heart attacks go together. The subgroup is the patients up to 40.",
        "Make both illnesses rare among the young, and change nothing else. What happens to their link?",
        _show_rare,
    ),
    Step(
        "A shared cause fakes a changed link",
        "Two kiosks' sales. The coast is always mild; inland it is anything from 0 to 36 °C.",
        "Why would ice cream and sunscreen go together inland, but not on the coast?",
        _show_cause,
    ),
    Step(
        "What survives",
        "Give each row's evidence a random sign and search again. A finding must beat 95% of such searches.",
        "Why compare with the best of each search on noise, and not with the same description in it?",
        _show_survivors,
    ),
    Step(
        "Plant one",
        "Six labels form a chain, except in a box of the attributes x and y. Two more, u and v, are noise.",
        "Colour shows the rows found. If the links flip, which measure notices?",
        _show_planted,
    ),
)
