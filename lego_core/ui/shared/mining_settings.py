"""The widgets for a search's settings, for the Mine and Experiment pages."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from lego_core.mining.settings import LIMITS, QUALITIES, MiningSettings
from lego_core.ui.shared import view

_MEASURE_HELP = {
    "weed": "Edit distance, favouring large subgroups (the thesis's measure).",
    "edit": "The share of label pairs on which the networks differ.",
    "shift": "How much better two networks fit than one. The least noisy.",
}


def settings_form(
    key: str, defaults: MiningSettings | None = None, labels: Sequence[str] | None = None
) -> MiningSettings:
    """`key` starts the names of its view state. With `labels`, the user can pick among those too."""
    defaults = defaults or MiningSettings()

    def kept(name: str, *arguments: Any, **keywords: Any) -> Any:
        return view.kept(f"{key}-{name}", *arguments, **keywords)

    def number(place: Any, name: str, title: str, line: str) -> int:
        value = kept(name, place.number_input, title, *LIMITS[name], getattr(defaults, name))
        place.caption(line)
        return value

    measure, share, wide, deep = st.columns([3, 3, 2, 2], gap="medium")
    quality = kept(
        "quality",
        measure.selectbox,
        "Quality measure",
        list(QUALITIES),
        list(QUALITIES).index(defaults.quality),
        QUALITIES.__getitem__,
    )
    measure.caption(_MEASURE_HELP[quality])
    bounds = (round(100 * defaults.min_coverage), round(100 * defaults.max_coverage))
    fewest, most = kept("coverage", share.slider, "Coverage", 0, 100, bounds, format="%d%%")
    share.caption("The share of the rows that a subgroup may hold.")
    width = number(wide, "width", "Beam width", "How many of the best get a further condition.")
    depth = number(deep, "depth", "Depth", "The most conditions in a description.")

    with kept("more", st.expander, "More settings", type="compact"):
        exact, varied, binned, best = st.columns([3, 3, 2, 2], gap="medium")
        optimal = kept("optimal", exact.toggle, "Optimal subgroup networks", defaults.optimal)
        exact.caption("The best network, not just a good one: always up to 8 labels, and slow from 9 to 14.")
        diverse = kept("diverse", varied.toggle, "Diverse beam", defaults.diverse)
        varied.caption("Refine descriptions that cover different rows, not only the very best.")
        bins = number(binned, "bins", "Bins", "A number is cut into this many equally full parts.")
        keep = number(best, "keep", "Descriptions kept", "The best of all levels.")
        spanned = defaults.labels
        if labels is not None:
            everything = "All labels" if len(labels) <= 64 else "The 64 most frequent labels"
            picked = kept(
                "labels", st.multiselect, "Labels in the networks", labels, spanned, placeholder=everything
            )
            st.caption("From 2 to 64. Classifiers always use all labels.")
            spanned = tuple(label for label in labels if label in picked) or None
    return MiningSettings(
        quality, width, depth, fewest / 100, most / 100, bins, keep, optimal, diverse, spanned
    )
