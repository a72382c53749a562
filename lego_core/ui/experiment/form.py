"""The Experiment page's form: from choices to a spec, an estimate and a new run."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from lego_core.classifiers.registry import CUTOFFS, LEARNERS, METHODS
from lego_core.data.catalogue import library
from lego_core.data.catalogue.benchmarks import needs_download
from lego_core.data.dataset import Dataset
from lego_core.evaluation.folds import SPLITS
from lego_core.experiments import catalogue, estimate
from lego_core.experiments.spec import MAX_FOLDS, MAX_REPEATS, MAX_SEED, PRESETS, ExperimentSpec
from lego_core.mining.settings import MiningSettings
from lego_core.selection import ATTRIBUTE_SETS, SELECTORS, attribute_set_title
from lego_core.text.phrases import joined, mid_sentence
from lego_core.ui.experiment import form_state
from lego_core.ui.shared import address, runs, view
from lego_core.ui.shared.datasets import cached_dataset
from lego_core.ui.shared.mining_settings import settings_form
from lego_core.ui.shared.text import plain, shown_errors

_PRESET_HELP = {
    "quick": "Binary relevance and the blend, with and without descriptions.",
    "thesis": "The thesis's comparison: its search, four methods, five learners and ten random folds. "
    "It used Emotions, Scene and Yeast.",
}


def open_with(mining: MiningSettings) -> None:
    """Go to the form, set to the current dataset and to mine as on the Mine page."""
    view.clear(form_state.MINING)
    form_state.keep_base(replace(form_state.base_spec(), mining=mining))
    address.go_to("experiment", **{form_state.DATASETS: None, form_state.TAB: None})


def _explained(entries: Mapping[str, Any]) -> str:
    return "\n".join(f"- **{entry.title}**: {plain(entry.help)}" for entry in entries.values())


def _choose(
    label: str, name: str, entries: Mapping[str, Any], default: tuple[str, ...], **options: Any
) -> tuple[str, ...]:
    chosen = view.kept(
        f"form.{name}",
        st.pills,
        label,
        list(entries),
        selection_mode="multi",
        default=[key for key in default if key in entries],
        format_func=lambda key: entries[key].title,
        help=_explained(entries),
        wrap=True,
        **options,
    )
    return tuple(chosen)


def _dataset_chooser() -> list[str]:
    titles, current = library.available(), address.recall("data")
    # No other data ever stands in for a dataset that a link names and this computer lacks.
    default = [current] if current in titles else [] if current else [next(iter(titles))]
    return view.kept(
        form_state.DATASETS,
        st.multiselect,
        "Datasets",
        list(titles),
        default,
        titles.__getitem__,
        placeholder="Choose one or more" if default else "The dataset in this link is gone. Choose another",
        help="To add your own, import it on the Data page.",
    )


def _comparison(base: ExperimentSpec) -> dict[str, Any]:
    with st.container(horizontal=True, gap="medium"):
        attributes = view.kept(
            "form.attributes",
            st.pills,
            "Attribute sets",
            list(ATTRIBUTE_SETS),
            selection_mode="multi",
            default=list(base.attributes),
            format_func=attribute_set_title,
            help="What the classifier learns from: the original attributes, a yes/no attribute for each "
            "selected description, or both. L against O shows whether the descriptions help.",
        )
        selectors = _choose("Selectors", "selectors", SELECTORS, base.selectors, disabled=attributes == ["O"])
    from_papers = {key: entry for key, entry in METHODS.items() if entry.reference}
    others = {key: entry for key, entry in METHODS.items() if key not in from_papers}
    methods = _choose("Methods from the two papers", "methods", from_papers, base.methods)
    methods += _choose("The blend, and baselines", "other-methods", others, base.methods)
    needless = bool(methods) and not any(map(base.takes_learner, methods))
    learners = _choose("Base learners", "learners", LEARNERS, base.learners, disabled=needless)
    return {"attributes": attributes, "selectors": selectors, "methods": methods, "learners": learners}


def _testing(base: ExperimentSpec) -> dict[str, Any]:
    columns = st.columns([2, 1, 1, 1])
    meaning = (
        "Stratified folds spread each label evenly. The thesis used random folds. Either kind keeps a "
        "dataset's groups of rows together."
    )
    split = view.choice("form.split", columns[0].selectbox, "Testing", SPLITS, base.split, help=meaning)
    numbers = (
        ("folds", 2, MAX_FOLDS, "Each is tested once, by models that were mined and trained on the others."),
        ("repeats", 1, MAX_REPEATS, "How often to cross-validate, each time on new folds."),
        ("seed", 0, MAX_SEED, "The same seed gives the same results."),
    )
    chosen = {"split": split}
    for column, (name, low, high, meaning) in zip(columns[1:], numbers, strict=True):
        options = {"help": meaning, "disabled": split == "given" and name != "seed"}
        default = getattr(base, name)
        chosen[name] = view.kept(
            f"form.{name}", column.number_input, name.capitalize(), low, high, default, **options
        )
    return chosen | ({"repeats": 1} if split == "given" else {})


def _deciding(base: ExperimentSpec, methods: tuple[str, ...]) -> dict[str, Any]:
    columns = st.columns([2, 1, 1, 1])
    titles = {key: entry.title for key, entry in CUTOFFS.items()}
    label = "Cut-off from scores to labels"
    cutoff = view.choice(
        "form.cutoff", columns[0].selectbox, label, titles, base.cutoff, help=_explained(CUTOFFS)
    )
    size = view.kept(
        "form.size",
        columns[1].number_input,
        "Descriptions to select",
        1,
        value=base.size,
        placeholder="One per attribute",
        help="The thesis's |S|. If the search finds fewer, all of them are used.",
    )
    threshold = view.kept(
        "form.threshold",
        columns[2].number_input,
        "Two-stage threshold",
        0.0,
        1.0,
        base.threshold,
        0.05,
        help="A label goes on to the pairwise vote if its probability is above this.",
        disabled=not any(METHODS[name].two_stage for name in methods),
    )
    columns[3].text_input(
        "Dask scheduler",
        placeholder="None: this computer",
        help="An address such as `tcp://host:8786`. Your data is sent there, on Run and on Resume.",
        key=runs.SCHEDULER_KEY,
        persist_state="session",
    )
    return {"cutoff": cutoff, "size": size, "threshold": threshold}


def _suited(mining: MiningSettings, datasets: list[Dataset]) -> MiningSettings:
    """Labels and attributes that were picked on one dataset do not follow to another."""
    labels = {*(mining.labels or ()), *(label for pair in mining.pairs or () for label in pair)}
    if not all(labels <= set(dataset.Y) for dataset in datasets):
        mining = replace(mining, labels=None, pairs=None)
    if not isinstance(mining.adjust, str) and not all(set(mining.adjust) <= set(each.X) for each in datasets):
        mining = replace(mining, adjust="all")
    return mining


def _offer_download(references: list[str]) -> None:
    absent = [library.available()[name] for name in references if needs_download(name)]
    st.info(f"Not on this computer yet: {', '.join(absent)}.", icon=":material/download:")
    if st.button("Download"):
        for reference in references:
            cached_dataset(reference)
        st.rerun()


def _launcher(spec: ExperimentSpec, datasets: list[Dataset]) -> None:
    spec, reason = spec.suited_to(datasets)
    plan = estimate.plan(spec, datasets)
    if reason:
        st.info(reason, icon=":material/info:")
    if plan.warning:
        warning, offer = st.columns([5, 1], vertical_alignment="center")
        warning.warning(plain(plan.warning), icon=":material/hourglass_top:")
        linear = estimate.with_linear_svms(spec)
        offer.button("Use the linear SVM", on_click=form_state.fill, args=(linear,), width="stretch")
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button("Run", type="primary", icon=":material/play_arrow:", width=120)
        title = view.kept(
            form_state.TITLE,
            st.text_input,
            "Name of the run",
            max_chars=200,
            placeholder="Name it (optional)",
            label_visibility="collapsed",
            width=220,
        )
        same = catalogue.find_same(spec, datasets, title)
        with st.container(gap=None):
            st.markdown("You have this very run already, so **Run** opens it." if same else plan.sentence)
            st.caption(plain(_fine_print(spec, datasets)))
    if pressed:
        reference = same or catalogue.new_run(spec, datasets, title)
        if (run := catalogue.open_run(reference)).status().state == "stopped":
            runs.start(run)
        address.remember(run=reference, **{form_state.TITLE: None, form_state.TAB: form_state.RUN_TAB})
        st.rerun()


def _fine_print(spec: ExperimentSpec, datasets: list[Dataset]) -> str:
    """What the folded part of the form holds."""
    grouped = [dataset.name for dataset in datasets if dataset.groups is not None]
    sentences = [
        f"{spec.folds} {spec.split} folds" * (spec.split != "given")
        + f", {spec.repeats} times" * (spec.repeats > 1),
        f"Groups stay together in {joined(grouped)}" if grouped else "",
        f"Seed {spec.seed}" * bool(spec.seed),
        f"Cut-off: {mid_sentence(CUTOFFS[spec.cutoff].title)}" * (spec.cutoff != PRESETS["quick"].cutoff),
        f"Mining: {mid_sentence(str(spec.mining))}" * spec.mines,
    ]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def show_form() -> None:
    base = form_state.base_spec()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        references = _dataset_chooser()
        for name, explanation in _PRESET_HELP.items():
            label = f"{name.capitalize()} preset"
            st.button(label, help=explanation, on_click=form_state.fill, args=(PRESETS[name],))
    datasets = [cached_dataset(reference) for reference in references if not needs_download(reference)]
    launcher = st.container(border=True)  # above the choices, so that a laptop shows it without scrolling
    choices = _comparison(base)
    with view.kept("experiment.more", st.expander, "Folds, cut-off, mining and more"), shown_errors():
        choices |= _testing(base) | _deciding(base, choices["methods"])
        st.markdown(
            "**Mining** is repeated inside each training fold, so it never sees the rows that are tested."
        )
        only = datasets[0] if len(references) == len(datasets) == 1 else None
        mining = settings_form(form_state.MINING, _suited(base.mining, datasets), only)
        choices["mining"] = _suited(mining, datasets)
    with launcher, shown_errors():
        if len(datasets) < len(references):
            _offer_download(references)
        elif "mining" in choices:
            _launcher(replace(base, **choices), datasets)
        else:
            st.caption("Put the mining settings right first, under **Folds, cut-off, mining and more**.")
