"""Drawings of networks: one, two side by side, or how often its links return."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence

import plotly.graph_objects as go

from lego_core.charts.drawing import PICKED, SIGNS, Drawing, Stroke, signed_stroke
from lego_core.charts.layout import Size
from lego_core.charts.saving import resizable
from lego_core.charts.style import BLUE, GREY, ROSE, as_text
from lego_core.errors import LegoError
from lego_core.mining.association import APART, TOGETHER
from lego_core.networks.comparison import Comparison
from lego_core.networks.network import Network, Pair
from lego_core.text.names import shorten
from lego_core.text.phrases import quoted, two_digits

READING = (
    "A line joins two labels that depend on each other directly: solid where they go together, dashed where "
    "they avoid each other, and wider the more they do. It is an arrow only where the data fixes its "
    "direction, and even then it does not show a cause. A larger dot is a commoner label; a hollow one is "
    "constant on these rows."
)
ONE, TWO = (640, 420), (1000, 420)  # the size of a figure of one panel, and of two
EDITS = {
    "lost link": Stroke(ROSE, 1.5, "2px,3px", symbol="x"),
    "gained link": Stroke(BLUE, 0, symbol="cross"),
    "lost v-structure": Stroke(ROSE, 1.5, "2px,3px", symbol="triangle-down"),
    "gained v-structure": Stroke(BLUE, 1.5, "2px,3px", symbol="triangle-up"),
}
_MOST_V_STRUCTURES = 15  # more would bury the links; they show once the drawing is narrowed
_MOST_TAGS = 12


def among(pairs: Iterable[Pair], labels: Collection[str] | None) -> list[Pair]:
    return sorted(pair for pair in pairs if labels is None or (pair[0] in labels and pair[1] in labels))


def around(label: str | None, links: Iterable[Pair]) -> set[str] | None:
    """A label and its neighbours; without a label, no narrowing."""
    return None if label is None else {label, *(end for link in links if label in link for end in link)}


def check_focus(focus: str | None, labels: Collection[str]) -> None:
    if focus is not None and focus not in labels:
        raise LegoError(f"The network has no label {quoted(focus)}.")


def strength_note(log_odds_ratio: float) -> str:
    if not log_odds_ratio:
        return "linked"
    sign = TOGETHER if log_odds_ratio > 0 else APART
    return f"{sign}, odds ×{two_digits(math.exp(log_odds_ratio))}"


def draw_links(
    drawing: Drawing,
    panel: int,
    pairs: Iterable[Pair],
    arrows: Iterable[Pair] = (),
    opacity: float = 1.0,
    notes: Mapping[Pair, str] | None = None,
) -> None:
    """Links of the panel's own network, by sign and strength. `notes` add to the hover text."""
    network, strokes = drawing.networks[panel], {}
    for pair in pairs:
        strokes[pair] = signed_stroke(network.strengths[pair], opacity)
        more = f"<br>{notes[pair]}" if notes and pair in notes else ""
        drawing.link(panel, pair, strokes[pair], strength_note(network.strengths[pair]) + more)
    heads = {
        arrow: strokes[network.pair(*arrow)] for arrow in sorted(arrows) if network.pair(*arrow) in strokes
    }
    drawing.arrowheads(panel, heads)


def draw_picked(drawing: Drawing, picked: Pair | None) -> None:
    """`picked` is a link, or one label twice."""
    if picked is None or not set(picked) <= set(drawing.shown):
        return
    for panel in range(len(drawing.networks)):
        for label in dict.fromkeys(picked):
            drawing.ring(panel, label, BLUE)
        if drawing.networks[0].pair(*picked) in drawing.links:
            drawing.link(panel, picked, PICKED, layer=-2)


def shown_edits(comparison: Comparison, labels: Collection[str] | None) -> dict[str, list[Pair]]:
    """The edits of each kind that are drawn."""
    edits = {kind: among(pairs, labels) for kind, pairs in comparison.changes.items()}
    busy = sum(len(pairs) for kind, pairs in edits.items() if "v-structure" in kind) > _MOST_V_STRUCTURES
    return {kind: pairs for kind, pairs in edits.items() if pairs and not (busy and "v-structure" in kind)}


def edits_key(comparison: Comparison, edits: Mapping[str, Sequence[Pair]]) -> dict[str, Stroke]:
    key = {}
    for kind, pairs in comparison.changes.items():
        if pairs:
            drawn = len(edits.get(kind, ()))
            key[f"{kind} ({len(pairs) if drawn == len(pairs) else f'{drawn} of {len(pairs)} drawn'})"] = (
                EDITS[kind]
            )
    return key


def draw_edits(
    drawing: Drawing, panel: int, edits: Mapping[str, Sequence[Pair]], notes: Mapping[Pair, str] | None = None
) -> None:
    for kind, pairs in edits.items():
        for pair in pairs:
            more = f"<br>{notes[pair]}" if notes and pair in notes else ""
            drawing.link(panel, pair, EDITS[kind], f"edit: {kind}{more}", layer=1)


@resizable
def network_figure(
    network: Network,
    *,
    size: Size = ONE,
    focus: str | None = None,
    picked: Pair | None = None,
    type_size: int | None = None,
) -> go.Figure:
    """With `focus`, only that label and its neighbours are drawn."""
    check_focus(focus, network.labels)
    labels = around(focus, network.skeleton)
    links = among(network.skeleton, labels)
    drawing = Drawing([network], links, size, key=SIGNS, labels=labels, type_size=type_size)
    draw_links(drawing, 0, links, network.arrows)
    draw_picked(drawing, picked)
    return drawing.figure()


@resizable
def pair_figure(
    one: Network, other: Network, titles: Sequence[str], *, size: Size = TWO, type_size: int | None = None
) -> go.Figure:
    """Two networks on one layout. Nothing is marked as changed, because nothing was tested."""
    headings = [f"<b>{as_text(shorten(title, size[0] // 17))}</b>" for title in titles]
    drawing = Drawing(
        [one, other], one.skeleton | other.skeleton, size, titles=headings, key=SIGNS, type_size=type_size
    )
    for panel, network in enumerate(drawing.networks):
        draw_links(drawing, panel, sorted(network.skeleton), network.arrows)
    return drawing.figure()


@resizable
def stability_figure(
    network: Network, shares: Mapping[Pair, float], *, size: Size = ONE, type_size: int | None = None
) -> go.Figure:
    """The more often a link appears, the wider. Links that the network lacks show from one in four."""
    key = {"in its network": Stroke(BLUE, 3), "only in resamples": Stroke(GREY, 3, "2px,3px")}
    own = sorted(network.skeleton)
    others = [pair for pair, share in shares.items() if share >= 0.25 and pair not in network.skeleton]
    tagged = own if len(own) <= _MOST_TAGS else []
    drawing = Drawing([network], own + others, size, key=key, tagged=tagged, type_size=type_size)
    for pairs, stroke in zip((own, others), key.values(), strict=True):
        for pair in pairs:
            share = shares.get(pair, 0.0)
            drawing.link(
                0, pair, stroke._replace(width=1 + round(5 * share)), f"in {share:.0%} of the resamples"
            )
    for pair in tagged:
        drawing.tag(pair, {0: f"{shares.get(pair, 0.0):.0%}"}, BLUE)
    return drawing.figure()
