"""A subgroup's network beside the global one. A link is marked as changed only if it was tested to be."""

from typing import TYPE_CHECKING, Any

import plotly.graph_objects as go

from lego_core.charts.drawing import Drawing, Stroke
from lego_core.charts.estimates import SIDES, Estimate, link_note
from lego_core.charts.layout import Size
from lego_core.charts.networks import (
    SIGNS,
    TWO,
    among,
    around,
    draw_edits,
    draw_links,
    draw_picked,
    edits_key,
    shown_edits,
)
from lego_core.charts.saving import resizable
from lego_core.charts.style import CHANGE, CHANGE_GLOW, GREY
from lego_core.networks.comparison import Comparison
from lego_core.networks.network import Pair
from lego_core.text.phrases import counted

if TYPE_CHECKING:
    from lego_core.mining.result import Subgroup

FEW_LABELS = 14  # up to this many, the whole network is easy to read
_NEAR_LABELS, _MOST_TAGS = 12, 8
_GLOW = Stroke(CHANGE_GLOW, 17)
_ABSENT = Stroke(GREY, 1, "2px,3px")
_DIMMED = 0.5


def _near(seeds: list[Pair], strengths: dict[Pair, float]) -> set[str]:
    """The labels of the first seeds, and as many of their closest neighbours as there is room for."""
    core: set[str] = set()
    for pair in seeds:
        if len(core | set(pair)) <= _NEAR_LABELS:
            core |= set(pair)
    labels = set(core)
    for pair in sorted(strengths, key=lambda pair: (-abs(strengths[pair]), pair)):
        if core & set(pair) and len(labels) < _NEAR_LABELS:
            labels |= set(pair)
    return labels


def _titles(subgroup: "Subgroup", changed: bool, shown: int) -> list[str]:
    rows, labels = len(subgroup.mask), len(subgroup.network.labels)
    part = f"; {shown} of the {labels} labels" if shown < labels else ""
    others = f"  (changed links: the other {rows - subgroup.rows:,})" if changed else ""
    return [
        f"<b>All {rows:,} rows</b>{others}",
        f"<b>This subgroup</b>  ({counted(subgroup.rows, 'row')}{part})",
    ]


@resizable
def change_figure(
    subgroup: "Subgroup",
    *,
    whole: bool = False,
    edits: bool = False,
    focus: str | None = None,
    picked: Pair | None = None,
    size: Size = TWO,
    type_size: int | None = None,
) -> go.Figure:
    """With many labels it shows the changed links and their neighbours, unless `whole` or `focus` is given.

    `edits` adds the arrows, and marks the edits that the thesis's measures count.
    """
    before, after = networks = subgroup.learner.global_network, subgroup.network
    comparison, table = Comparison(before, after), subgroup.links
    pairs = list(zip(table["label_a"].tolist(), table["label_b"].tolist(), strict=True))
    all_changed = [pair for pair, changed in zip(pairs, table["changed"].tolist(), strict=True) if changed]
    linked = before.skeleton | after.skeleton

    labels = around(focus, [*linked, *all_changed])
    if labels is None and not whole and len(before.labels) > FEW_LABELS:
        edited = {pair for some in comparison.changes.values() for pair in some} if edits else set()
        seeds = all_changed + [pair for pair in pairs if pair in edited]
        labels = _near(seeds or pairs[:1], after.strengths | before.strengths)
    changed = [pair for pair in all_changed if among([pair], labels)]
    drawn_edits = shown_edits(comparison, labels) if edits else {}
    marked = {pair for some in drawn_edits.values() for pair in some}
    drawn = {*among(linked, labels), *changed, *marked}
    rows: dict[Pair, Any] = {
        (link.label_a, link.label_b): link for link in table[[pair in drawn for pair in pairs]].itertuples()
    }
    notes = {pair: link_note(link) for pair, link in rows.items()}
    one_sided = [
        pair for pair in among(before.skeleton ^ after.skeleton, labels) if pair not in {*changed, *marked}
    ]

    key = dict(SIGNS)
    if changed:
        count = len(changed) if changed == all_changed else f"{len(changed)} of {len(all_changed)} drawn"
        key[f"changed ({count}), with its odds ratio"] = _GLOW
    if one_sided:
        key["missing, but no evidence of a change or too few cases"] = _ABSENT
    tagged = changed[:_MOST_TAGS]
    drawing = Drawing(
        networks,
        drawn,
        size,
        titles=_titles(subgroup, bool(changed), len(labels or before.labels)),
        key=key | (edits_key(comparison, drawn_edits) if edits else {}),
        labels=labels,
        tagged=tagged,
        like=before.skeleton if labels is None else (),
        type_size=type_size,
    )
    for panel, (network, side) in enumerate(zip(networks, SIDES, strict=True)):
        plain = [pair for pair in among(network.skeleton, labels) if pair not in changed]
        draw_links(drawing, panel, plain, network.arrows if edits else (), _DIMMED if changed else 1, notes)
        for pair in one_sided:
            if pair not in network.skeleton:
                drawing.link(panel, pair, _ABSENT, notes.get(pair, ""))
        for pair in changed:
            drawing.link(panel, pair, _GLOW, layer=-1)
            drawing.link(panel, pair, Estimate.of(rows[pair], side).stroke, notes[pair], layer=1)
    draw_edits(drawing, 1, drawn_edits, notes)
    for pair in tagged:
        drawing.tag(
            pair, {panel: Estimate.of(rows[pair], side).short for panel, side in enumerate(SIDES)}, CHANGE
        )
    draw_picked(drawing, picked)
    return drawing.figure()
