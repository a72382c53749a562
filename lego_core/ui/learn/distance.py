"""Lesson 2: edit distance."""

from functools import partial

from lego_core.charts.lesson_networks import VIEWS, structure_figure
from lego_core.lessons import distance
from lego_core.lessons.distance import ARCS, BACKWARDS, FORWARDS, NO_ARC, PAIRS
from lego_core.networks.comparison import Comparison
from lego_core.networks.network import Pair
from lego_core.ui.learn.stage import Stage, Step

_SIDES = ("Left", "Right")
_START = {("A", "B"): FORWARDS, ("B", "C"): FORWARDS, ("C", "D"): BACKWARDS}


def _show(stage: Stage, key: str, changed: dict[Pair, str]) -> str:
    arcs: dict[str, dict[Pair, str]] = {side: {} for side in _SIDES}
    table = stage.controls.container(gap="xxsmall")
    for place, side in zip(table.columns([2, 5, 5], gap=None)[1:], _SIDES, strict=True):
        place.markdown(f"**{side}**")
    for pair in PAIRS:
        name, *places = table.columns([2, 5, 5], gap=None, vertical_alignment="center")
        name.markdown(f"**{pair[0]}, {pair[1]}**")
        for place, side, start in zip(places, _SIDES, (_START, _START | changed), strict=True):
            arcs[side][pair] = stage.choose(
                f"{side} network's arc between {pair[0]} and {pair[1]}",
                ARCS,
                f"{key}-{side.lower()}-{''.join(pair)}",
                default=start.get(pair, NO_ARC),
                place=place,
                label_visibility="collapsed",
                size="small",
            )
    view = stage.choose("Show", VIEWS, "drawing", place=stage.screen, label_visibility="collapsed")
    networks = {side: distance.build(arcs[side]) for side in _SIDES}
    stage.drawing(partial(structure_figure, networks, view), "networks", f"Two networks: {view.lower()}", 340)
    return distance.finding(Comparison(*networks.values()))


STEPS = (
    Step(
        "Count the pairs that differ",
        "The skeleton drops the arrowheads. The moral graph also joins the parents of a child (dotted).",
        "Can removing one arc cost two edits?",
        partial(_show, key="count", changed={("A", "B"): NO_ARC}),
    ),
    Step(
        "Some reversals are free",
        "Only links and v-structures count, because only they show in data. An arrow alone does not.",
        "Reversing A → B costs nothing. What does it cost to reverse only B → C?",
        partial(_show, key="reverse", changed={("A", "B"): BACKWARDS}),
    ),
)
