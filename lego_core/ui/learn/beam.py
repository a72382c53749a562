"""Lesson 3: beam search."""

import pandas as pd
import streamlit as st

from lego_core.charts.lessons import curve_figure, level_figure
from lego_core.lessons import beam
from lego_core.mining.qualities import QUALITIES
from lego_core.mining.settings import MiningSettings
from lego_core.ui.learn.stage import Stage, Step
from lego_core.ui.shared.datasets import cached_dataset

DEPTH, WIDEST, _WIDEST_DRAWN = 3, 12, 8


@st.cache_resource(show_spinner=False)
def _trace(quality: str, width: int) -> list[beam.LevelReport]:
    return beam.trace(cached_dataset("tidepools"), MiningSettings(quality=quality, width=width, depth=DEPTH))


@st.cache_resource(show_spinner=False)
def _by_width(quality: str) -> pd.DataFrame:
    return beam.by_width(cached_dataset("tidepools"), quality, range(1, WIDEST + 1))


def _choose_measure(stage: Stage) -> str:
    """Ask for a quality measure. At first it is the thesis's, which builds on the lesson before."""
    titles = {key: measure.title for key, measure in QUALITIES.items()}
    return stage.pick("Quality measure", titles, "quality", titles["weed"])


def _show_level(stage: Stage) -> str:
    level = stage.choose("Level", range(1, DEPTH + 1), "level", width="stretch")
    width = stage.slide("Width: how many are kept", 1, _WIDEST_DRAWN, 3, "kept")
    reports = _trace(_choose_measure(stage), width)
    top = max(report.candidates["quality"].max() for report in reports)
    figure = level_figure(reports[level - 1].candidates, _WIDEST_DRAWN + 2, top, last=level == DEPTH)
    stage.chart(figure, "beam-level", f"The candidates of level {level}, best first")
    return beam.level_finding(reports, level)


def _show_width(stage: Stage) -> str:
    width = stage.slide("Width", 1, WIDEST, 1, "width")
    table = _by_width(_choose_measure(stage))
    titles = ("Width of the beam", "Best quality found")
    figure = curve_figure(table.index.to_series(), table["quality"], width, titles, rangemode="tozero")
    stage.chart(figure.update_xaxes(dtick=1), "beam-width", "The best quality found at each width")
    return beam.width_finding(table, width)


STEPS = (
    Step(
        "Level by level",
        "Which pools have an unusual network? Score each condition, keep the best, add one more to each.",
        "Can a dropped description be the start of the best one? How would we ever know?",
        _show_level,
    ),
    Step(
        "What width buys",
        "The same search, two levels deep. Width 1 is greedy; a wider beam lets weak starts go on.",
        "Twice the width is about twice the work. When does it stop paying?",
        _show_width,
    ),
)
