"""The Experiment page's form: from choices to a spec, an estimate and a new run."""

from dataclasses import replace
from typing import Any

import streamlit as st

from lego_core.classifiers.registry import LEARNERS, METHODS
from lego_core.data.catalogue import library
from lego_core.data.catalogue.benchmarks import needs_download
from lego_core.data.dataset import Dataset
from lego_core.evaluation.folds import SPLITS
from lego_core.experiments import catalogue, estimate
from lego_core.experiments.spec import MAX_FOLDS, MAX_SEED, PRESETS, ExperimentSpec
from lego_core.experiments.store import Run
from lego_core.mining.settings import MiningSettings
from lego_core.selection import ATTRIBUTE_SETS, SELECTORS
from lego_core.text.phrases import mid_sentence
from lego_core.ui.shared import address, runs
from lego_core.ui.shared.datasets import cached_dataset, current_dataset
from lego_core.ui.shared.mining_settings import settings_form
from lego_core.ui.shared.text import plain, shown_errors

_PRESET_HELP = {
    "quick": "One classifier, with and without descriptions, in seconds.",
    "thesis": "The thesis's comparison: four methods, five learners and ten random folds. "
    "It used Emotions, Scene and Yeast.",
}


def fill(spec: ExperimentSpec, references: list[str] | None = None) -> None:
    """Start the form afresh from `spec`. New widget keys are what drops the old choices."""
    state = st.session_state
    state["form_spec"], state["form_number"] = spec, state.get("form_number", 0) + 1
    if references is not None:
        state["form_datasets"], state["form_follows"] = references, address.recall("data")


def fill_from(run: Run) -> None:
    """A dataset that the library lacks, or holds in another state, is imported from the run's own copy."""
    references = []
    for name, info in run.datasets.items():
        reference = library.find(name)
        if not run.is_example and (
            not reference
            or needs_download(reference)
            or cached_dataset(reference).fingerprint != info.fingerprint
        ):
            reference = library.store(run.dataset(name))
        if reference:
            references.append(reference)
    fill(run.spec, references)


def open_with(mining: MiningSettings) -> None:
    """Go to the form, set to the current dataset and to mine as on the Mine page."""
    address.remember(run=None)
    st.session_state.pop("form_datasets", None)
    _follow_address()
    # The form offers no choice of labels, since it may hold several datasets.
    fill(replace(st.session_state["form_spec"], mining=replace(mining, labels=None)))
    address.go_to("experiment")


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"form_{st.session_state['form_number']}_{name}", "persist_state": "session"}


def _choose(label: str, name: str, choices: dict[str, Any], default: Any, **options: Any) -> tuple[str, ...]:
    explained = "\n".join(f"- **{choice.title}**: {plain(choice.help)}" for choice in choices.values())
    chosen = st.pills(
        label,
        list(choices),
        selection_mode="multi",
        default=list(default),
        format_func=lambda key: choices[key].title,
        help=explained,
        wrap=True,
        **_kept(name),
        **options,
    )
    return tuple(chosen)


def _follow_address() -> None:
    """A new tab starts from the run in its address. After that, the form follows the current dataset."""
    state, reference = st.session_state, address.recall("data")
    if "form_spec" not in state:
        run = runs.current_run() if address.recall("run") else None
        fill(run.spec if run and not run.is_example else PRESETS["quick"])
        found = [name for name in map(library.find, run.datasets if run else ()) if name]
        if run and not run.is_example and found and reference in (None, *found):
            fill(run.spec, found)
    if "form_datasets" in state and state.get("form_follows") == reference:
        return
    dataset, titles = current_dataset(), library.available()
    state["form_datasets"] = [reference if reference in titles else next(iter(titles))]
    state["form_follows"] = reference
    kernel, linear = PRESETS["quick"], estimate.with_linear_svms(PRESETS["quick"])
    suited = linear if dataset and estimate.is_too_large_for_kernels(kernel, dataset) else kernel
    if state["form_spec"] in (kernel, linear) and state["form_spec"] != suited:
        fill(suited)


def _dataset_chooser() -> list[str]:
    titles, state = library.available(), st.session_state
    if any(reference not in titles for reference in state["form_datasets"]):
        state["form_datasets"] = [reference for reference in state["form_datasets"] if reference in titles]
    return st.multiselect(
        "Datasets",
        list(titles),
        format_func=titles.__getitem__,
        key="form_datasets",
        persist_state="session",
        help="To add your own, import it on the Data page.",
    )


def _comparison(base: ExperimentSpec) -> dict[str, Any]:
    with st.container(horizontal=True, gap="large"):
        attributes = st.pills(
            "Attribute sets",
            list(ATTRIBUTE_SETS),
            selection_mode="multi",
            default=list(base.attributes),
            format_func=lambda name: f"{ATTRIBUTE_SETS[name]} ({name})",
            help="What the classifier learns from: the original attributes, a yes/no attribute for each "
            "selected description, or both. L against O shows whether the descriptions help.",
            **_kept("attributes"),
        )
        selectors = _choose("Selectors", "selectors", SELECTORS, base.selectors, disabled=attributes == ["O"])
    methods = _choose("Multi-label methods", "methods", METHODS, base.methods)
    needless = bool(methods) and not any(METHODS[name].takes_learner for name in methods)
    learners = _choose("Base learners", "learners", LEARNERS, base.learners, disabled=needless)
    return {"attributes": attributes, "selectors": selectors, "methods": methods, "learners": learners}


def _details(base: ExperimentSpec, methods: tuple[str, ...]) -> dict[str, Any]:
    columns = st.columns([2.2, 1, 1, 1.4, 1.4])
    split = columns[0].selectbox(
        "Testing",
        list(SPLITS),
        list(SPLITS).index(base.split),
        SPLITS.__getitem__,
        help="Stratified folds spread each label evenly. The thesis used random folds.",
        **_kept("split"),
    )
    folds = columns[1].number_input(
        "Folds",
        2,
        MAX_FOLDS,
        base.folds,
        help="Each fold is tested once, by models that were mined and trained on the other folds.",
        disabled=split == "given",
        **_kept("folds"),
    )
    seed = columns[2].number_input(
        "Seed", 0, MAX_SEED, base.seed, help="The same seed gives the same results.", **_kept("seed")
    )
    size = columns[3].number_input(
        "Descriptions to select",
        1,
        value=base.size,
        placeholder="One per attribute",
        help="The thesis's |S|. If the search finds fewer, all of them are used.",
        **_kept("size"),
    )
    threshold = columns[4].number_input(
        "Two-stage threshold",
        0.0,
        1.0,
        float(base.threshold),
        0.05,
        help="A label goes on to the pairwise vote if its probability is above this.",
        disabled=not any(METHODS[name].two_stage for name in methods),
        **_kept("threshold"),
    )
    return {"split": split, "folds": folds, "seed": seed, "size": size, "threshold": threshold}


def _loaded(references: list[str]) -> list[Dataset] | None:
    """None until the user has asked for the downloads that the choice needs."""
    if absent := [library.available()[name] for name in references if needs_download(name)]:
        st.info(f"Not on this computer yet: {', '.join(absent)}.", icon=":material/download:")
        if not st.button("Download"):
            return None
        for reference in references:
            cached_dataset(reference)
        st.rerun()
    return [cached_dataset(reference) for reference in references]


def _launcher(spec: ExperimentSpec, datasets: list[Dataset], title: str) -> None:
    plan = estimate.plan(spec, datasets)
    if plan.warning:
        warning, offer = st.columns([5, 1], vertical_alignment="center")
        warning.warning(plain(plan.warning), icon=":material/hourglass_top:")
        offer.button(
            "Use the linear SVM", on_click=fill, args=(estimate.with_linear_svms(spec),), width="stretch"
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button("Run", type="primary", icon=":material/play_arrow:", width=140)
        st.markdown(plan.sentence, width="content")
        if spec.attributes != ("O",):
            st.caption(f"Mining: {mid_sentence(str(spec.mining))}.")
    if pressed:
        fingerprints = {dataset.fingerprint for dataset in datasets}
        # A double click must not start the same work twice.
        for reference, run in catalogue.list_runs().items():
            same = run.spec == spec and {info.fingerprint for info in run.datasets.values()} == fingerprints
            if same and run.status().state == "running":
                runs.choose_run(reference)
                return
        reference = catalogue.new_run(spec, datasets, title)
        runs.choose_run(reference)
        runs.start(catalogue.open_run(reference))


def show_form() -> None:
    _follow_address()
    base = st.session_state["form_spec"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        references = _dataset_chooser()
        for name, explanation in _PRESET_HELP.items():
            st.button(f"{name.capitalize()} preset", help=explanation, on_click=fill, args=(PRESETS[name],))
    choices = _comparison(base)
    with st.expander("Folds, mining and more"), shown_errors():
        choices |= _details(base, choices["methods"])
        left, right = st.columns(2)
        title = left.text_input("Name of the run", placeholder="The datasets' names", **_kept("title"))
        right.text_input(
            "Dask scheduler",
            placeholder="None: run on this computer",
            help="An address such as `tcp://host:8786`. Your data is sent there, on Run and on Resume.",
            key=runs.SCHEDULER_KEY,
            persist_state="session",
        )
        st.markdown(
            "**Mining** is repeated inside each training fold, so it never sees the rows that are tested."
        )
        choices["mining"] = settings_form(_kept("mining")["key"], base.mining)
    if "mining" in choices:
        with shown_errors():
            if (datasets := _loaded(references)) is not None:
                _launcher(replace(base, **choices), datasets, title)
