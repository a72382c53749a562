"""The widgets for a search's settings, for the Mine and Experiment pages."""

from functools import partial
from itertools import combinations
from typing import Any

import streamlit as st

from lego_core.data.dataset import Dataset
from lego_core.mining.qualities import QUALITIES
from lego_core.mining.settings import LIMITS, MiningSettings
from lego_core.networks import MAX_SPANNED
from lego_core.networks.learning import spanned_labels
from lego_core.text.names import without_stem
from lego_core.ui.shared import view

_ADJUSTMENTS = {
    "all": ("All attributes", "A link must differ even between rows that are otherwise alike."),
    "chosen": ("Chosen ones", "A link must differ even between rows that are alike in these."),
    "none": ("None", "A shared cause of two labels, such as age, can then pass for a changed link."),
}


def settings_form(
    key: str, defaults: MiningSettings | None = None, dataset: Dataset | None = None
) -> MiningSettings:
    """`key` starts the names of its view state. With a `dataset`, its labels and attributes can be picked."""
    defaults = defaults or MiningSettings()

    def number(place: Any, name: str, title: str, line: str) -> int:
        return view.kept(
            f"{key}-{name}", place.number_input, title, *LIMITS[name], getattr(defaults, name), help=line
        )

    measuring, adjusting, pairing = st.columns([4, 5, 4] if dataset else [4, 5, 0.01], gap="medium")
    titles = {name: entry.title for name, entry in QUALITIES.items()}
    quality = view.choice(f"{key}-quality", measuring.selectbox, "Quality measure", titles, defaults.quality)
    measure = QUALITIES[quality]
    measuring.caption(measure.help)
    with adjusting:
        adjust = _adjustment(key, defaults, dataset)
        if measure.details != "evidence":
            st.caption("With this measure it shapes the verdicts and the odds ratios, but not the ranking.")

    with view.kept(f"{key}-more", st.expander, "More settings", type="compact"):
        columns: Any = partial(st.columns, [4, 2.5, 2.5, 4], gap="medium", vertical_alignment="bottom")
        share, wide, deep, varied = columns()
        bounds = (round(100 * defaults.min_coverage), round(100 * defaults.max_coverage))
        meaning = "The share of the rows that a subgroup may hold."
        fewest, most = view.kept(
            f"{key}-coverage", share.slider, "Coverage", 0, 100, bounds, format="%d%%", help=meaning
        )
        width = number(wide, "width", "Beam width", "How many of the best get a further condition.")
        depth = number(deep, "depth", "Depth", "The most conditions in a description.")
        meaning = "Refine descriptions that cover different rows, not only the very best."
        diverse = view.kept(f"{key}-diverse", varied.toggle, "Diverse beam", defaults.diverse, help=meaning)
        spanning, binned, best, exact = columns()
        with spanning:
            labels = _labels(key, defaults, dataset) if dataset else defaults.labels
        bins = number(binned, "bins", "Bins", "A number is cut into this many equally full parts.")
        keep = number(best, "keep", "Descriptions kept", "The best of all levels.")
        meaning = "The best network, not just a good one: always up to 8 labels, and slow from 9 to 14."
        optimal = view.kept(
            f"{key}-optimal", exact.toggle, "Optimal subgroup networks", defaults.optimal, help=meaning
        )

    pairs = defaults.pairs
    if dataset:
        with pairing:
            pairs = _pairs(key, defaults, spanned_labels(dataset.Y, labels), not measure.takes_pairs)
    # Bounds that the slider only rounded stay as they were, so that an untouched form gives its defaults.
    low, high = (
        (defaults.min_coverage, defaults.max_coverage)
        if (fewest, most) == bounds
        else (fewest / 100, most / 100)
    )
    return MiningSettings(
        quality, width, depth, low, high, bins, keep, optimal, diverse, labels, adjust, pairs
    )


def _adjustment(key: str, defaults: MiningSettings, dataset: Dataset | None) -> Any:
    named = () if isinstance(defaults.adjust, str) else defaults.adjust
    titles = {
        name: title for name, (title, _) in _ADJUSTMENTS.items() if name != "chosen" or dataset or named
    }
    first = "chosen" if named else defaults.adjust
    choice = view.choice(f"{key}-adjust", st.segmented_control, "Adjust for", titles, first)
    if choice == "chosen":
        attributes = dataset.X.columns if dataset else named
        named = view.kept(
            f"{key}-attributes",
            st.multiselect,
            "Attributes",
            attributes,
            named,
            label_visibility="collapsed",
            placeholder="Choose attributes",
        )
    st.caption(_ADJUSTMENTS[choice if named or choice != "chosen" else "none"][1])
    return tuple(named) if choice == "chosen" else choice


def _labels(key: str, defaults: MiningSettings, dataset: Dataset) -> tuple[str, ...] | None:
    labels = list(dataset.Y.columns)
    picked = view.kept(
        f"{key}-labels",
        st.multiselect,
        "Labels",
        labels,
        defaults.labels,
        without_stem(labels).get,
        placeholder="All labels" if len(labels) <= MAX_SPANNED else f"The {MAX_SPANNED} most frequent labels",
        help=f"From 2 to {MAX_SPANNED}. Classifiers always use all labels.",
    )
    # One alone is a choice half made.
    return tuple(label for label in labels if label in picked) if len(picked) > 1 else None


def _pairs(key: str, defaults: MiningSettings, labels: Any, whole_networks: bool) -> Any:
    names = without_stem(labels)
    offered = list(combinations(sorted(labels), 2))
    picked = view.kept(
        f"{key}-pairs",
        st.multiselect,
        "Links",
        offered,
        [pair for pair in defaults.pairs or () if pair in offered],
        lambda pair: " – ".join(names[label] for label in pair),
        placeholder="All label pairs",
        disabled=whole_networks,
    )
    st.caption(
        "This measure compares whole networks."
        if whole_networks
        else "Pick some, to ask where just those change."
    )
    return None if whole_networks else tuple(picked)
