"""A subgroup's network beside the global one. A link is marked as changed only if it was tested to be."""

from typing import TYPE_CHECKING, Any, Literal

import plotly.graph_objects as go

from lego_core.charts.drawing import SIGNS, Drawing, Stroke
from lego_core.charts.estimates import NO_LINK, SIDES, Estimate, brief, link_note
from lego_core.charts.layout import Size
from lego_core.charts.links import forest_figure
from lego_core.charts.matrices import matrix_figure
from lego_core.charts.networks import (
    TWO,
    among,
    around,
    check_focus,
    draw_edits,
    draw_links,
    draw_picked,
    edits_key,
    shown_edits,
)
from lego_core.charts.saving import resizable
from lego_core.charts.style import CHANGE, CHANGE_GLOW
from lego_core.networks.comparison import Comparison
from lego_core.networks.network import Pair
from lego_core.text.phrases import counted
from lego_core.validation import parsed

if TYPE_CHECKING:
    from lego_core.mining.subgroup import Subgroup

FEW_LABELS = 14  # up to this many, the whole network is easy to read
_NEAR_LABELS, _MOST_TAGS = 12, 8
_GLOW = Stroke(CHANGE_GLOW, 17)
_VANISHED = Stroke(CHANGE, 2, "2px,4px")  # `NO_LINK` would not show on the glow
_DIMMED = 0.62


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


def _titles(subgroup: Subgroup, changed: bool, shown: int) -> list[str]:
    rows, labels = len(subgroup.mask), len(subgroup.network.labels)
    part = f", {shown} of {labels} labels" if shown < labels else ""
    left, right = (
        ("; marked links: outside the subgroup", "") if changed else ("", "; no link is shown to change")
    )
    return [
        f"<b>All {rows:,} rows</b>{part}{left}",
        f"<b>This subgroup</b>, {counted(subgroup.rows, 'row')}{right}",
    ]


@resizable
def change_figure(
    subgroup: Subgroup,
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
        key[f"{brief(rows[changed[0]].reading)} ({count}), × odds ratio"] = _GLOW
    if one_sided:
        readings = sorted({brief(rows[pair].reading) for pair in one_sided})
        key[" / ".join(readings)] = NO_LINK
    tagged = changed[:_MOST_TAGS]
    drawing = Drawing(
        networks,
        drawn,
        size,
        titles=_titles(subgroup, bool(all_changed), len(labels or before.labels)),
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
                drawing.link(panel, pair, NO_LINK, notes[pair])
        for pair in changed:
            drawing.link(panel, pair, _GLOW, layer=-1)
            stroke = Estimate.of(rows[pair], side).stroke
            drawing.link(panel, pair, _VANISHED if stroke == NO_LINK else stroke, notes[pair], layer=1)
    draw_edits(drawing, 1, drawn_edits, notes)
    for pair in tagged:
        drawing.tag(
            pair, {panel: Estimate.of(rows[pair], side).short for panel, side in enumerate(SIDES)}, CHANGE
        )
    draw_picked(drawing, picked)
    return drawing.figure()


def subgroup_figure(
    subgroup: Subgroup,
    kind: str = "networks",
    *,
    focus: str | None = None,
    size: Size = TWO,
) -> go.Figure:
    """What `Subgroup.plot` draws. The edits are marked if the search's measure is made of them."""
    kind = parsed(Literal["networks", "whole", "matrix", "forest"], kind, "kind")
    check_focus(focus, subgroup.learner.labels)
    if kind == "matrix":
        return matrix_figure(subgroup, size=size)
    if kind == "forest":
        links = subgroup.links
        links = links if focus is None else links[(links["label_a"] == focus) | (links["label_b"] == focus)]
        return forest_figure(subgroup, links).update_layout(width=size[0])
    edits = subgroup.study.settings.measure.edit_based
    return change_figure(subgroup, whole=kind == "whole", edits=edits, focus=focus, size=size)
