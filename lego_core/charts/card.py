"""The small drawing on a finding's card. It is plain HTML, which costs a browser nothing to draw."""

from html import escape
from typing import TYPE_CHECKING

from lego_core.charts.estimates import SIDES, Estimate
from lego_core.charts.style import CHANGE_GLOW, SLATE
from lego_core.mining.links import LinkReading
from lego_core.text.names import shorten, without_stem

if TYPE_CHECKING:
    from lego_core.mining.subgroup import Subgroup

_MOST_LINKS = 3
_GRID = (
    "display:grid;grid-template-columns:minmax(0,1fr) repeat(2,minmax(4.4em,26%));gap:3px 4px;"
    "align-items:center;max-width:32em;font-size:0.95rem;line-height:1.15"
)
_SMALL = "font-size:0.85em;opacity:0.75"


def _span(style: str, content: str = "") -> str:
    return f'<span style="{style}">{content}</span>'


def _link(estimate: Estimate, glowing: bool) -> str:
    """Two dots and the line between them, under its odds ratio."""
    stroke = estimate.stroke
    kind = "solid" if estimate.strength > 0 else "dashed" if estimate.strength else "dotted"
    line = _span(f"flex:1;border-top:{max(stroke.width, 2):.1f}px {kind} {stroke.colour}")
    dot = _span(f"flex:none;width:12px;height:12px;border-radius:50%;background:{SLATE}")
    look = "text-align:center;padding:1px 5px 3px;border-radius:6px" + f";background:{CHANGE_GLOW}" * glowing
    return _span(look, estimate.short + _span("display:flex;align-items:center", dot + line + dot))


def card_html(subgroup: Subgroup) -> str:
    """The changed links elsewhere and here, or else one that differs as chance could. Empty if none does."""
    table, names = subgroup.links, without_stem(subgroup.learner.labels)
    changed, doubtful = table[table["changed"]], table[table["reading"] == LinkReading.CHANCE]
    if changed.empty and doubtful.empty:
        return ""
    cells = [
        _span(_SMALL, "odds ratio"),
        *(_span(f"{_SMALL};text-align:center", word) for word in SIDES.values()),
    ]
    for link in (doubtful.head(1) if changed.empty else changed.head(_MOST_LINKS)).itertuples():
        pair = " – ".join(escape(shorten(names[label], 32)) for label in (link.label_a, link.label_b))
        cells.append(_span("overflow-wrap:anywhere", pair))
        cells += [_link(Estimate.of(link, side), link.changed and side == "inside") for side in SIDES]
    if changed.empty:
        cells.append(_span(f"{_SMALL};grid-column:1/-1", LinkReading.CHANCE))
    elif len(changed) > _MOST_LINKS:
        cells.append(_span(f"{_SMALL};grid-column:1/-1", f"and {len(changed) - _MOST_LINKS} more"))
    return f'<div style="{_GRID}">{"".join(cells)}</div>'
