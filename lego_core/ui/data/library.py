"""Choosing among the datasets, and looking after the imported ones."""

import streamlit as st

from lego_core.data.catalogue import library
from lego_core.data.catalogue.benchmarks import BENCHMARKS, needs_download
from lego_core.data.catalogue.teaching import TEACHING_SETS
from lego_core.data.dataset import Dataset
from lego_core.text.phrases import counted, joined
from lego_core.ui.shared import address
from lego_core.ui.shared.datasets import cached_dataset, choose_dataset
from lego_core.ui.shared.text import plain, shown_errors

_CARDS_IN_A_ROW = 3


def show_chooser() -> None:
    titles = library.available()
    current = address.recall("data")
    origins = dict.fromkeys(TEACHING_SETS, "generated") | dict.fromkeys(BENCHMARKS, "benchmark")
    origins = dict.fromkeys(library.BUILT_IN, "real data") | origins
    # The key follows the address and the titles, or the box would keep showing an earlier choice.
    key = f"chosen-dataset-{current}-{hash(tuple(titles.items()))}"
    st.selectbox(
        "Dataset",
        list(titles),
        index=list(titles).index(current) if current in titles else None,
        format_func=lambda reference: f"{titles[reference]} ({origins.get(reference, 'imported')})",
        key=key,
        on_change=lambda: choose_dataset(st.session_state[key]),
        placeholder="Choose a dataset",
        label_visibility="collapsed",
        width=340,
    )


def show_upkeep(reference: str) -> None:
    """Rename and remove, for an imported dataset."""
    if (title := library.imported().get(reference)) is None:
        return
    with st.popover("Rename", icon=":material/edit:", key=f"rename-{reference}-{title}"):
        with st.form("rename", border=False):
            new_title = st.text_input("New name", title, key=f"chosen-name-{reference}-{title}", width=300)
            renamed = st.form_submit_button("Save the name")
        with shown_errors():
            if renamed:
                library.rename(reference, new_title)
                st.rerun()
    if st.button("Remove", icon=":material/delete:"):
        _confirm_removal(reference, title)


@st.dialog("Remove the dataset?")
def _confirm_removal(reference: str, title: str) -> None:
    st.markdown(f"**{plain(title)}** leaves the workspace. Your own file stays as it is.")
    with shown_errors():  # a damaged dataset can still be removed
        _offer_to_keep(cached_dataset(reference))
    if st.button("Remove it", type="primary", icon=":material/delete:"):
        library.remove(reference)
        choose_dataset(None)
        st.rerun()


def _offer_to_keep(dataset: Dataset) -> None:
    # Here, so that the Data page does not wait for the miner and the classifiers.
    from lego_core.mining import notes, store
    from lego_core.publishing import sharing
    from lego_core.ui.publish.analysis import offer_analysis

    searches, written = store.saved_searches(dataset), notes.load_notes(dataset)
    runs = list(sharing.runs_on(dataset).values())
    if searches or written:
        lost = [counted(len(searches), "search", "searches")] * bool(searches)
        lost += [counted(len(written), "star or note", "stars or notes")] * bool(written)
        st.markdown(f"With it go **{joined(lost)}**, until you import the very same data again:")
        names = [*map(str, searches.values()), *(f"{rule}: {n.text or '★'}" for rule, n in written.items())]
        with st.container(height=160 if len(names) > 4 else "content"):
            st.caption("\n".join(f"- {plain(name)}" for name in names))
    if runs:
        st.markdown(
            f"You keep {counted(len(runs), 'run')}. A run has its own copy of the rows, and can be exported."
        )
    if st.button("Export it first", icon=":material/archive:"):
        offer_analysis(
            dataset.name, [dataset], [run for run in runs if not sharing.other_own_data(run, dataset)]
        )


def offer_benchmark(reference: str) -> None:
    benchmark = BENCHMARKS[reference]
    with st.container(border=True):
        st.markdown(
            f"**{benchmark.title}** is not on this computer yet. "
            "It is downloaded once from the Mulan repository on GitHub, checked, and kept in your workspace."
        )
        if st.button(f"Download {benchmark.title}", type="primary", icon=":material/download:"):
            cached_dataset(reference)
            st.rerun()


def show_gallery() -> None:
    """What there is to choose from, for someone who has not chosen yet."""
    titles = library.available()
    built_in = {
        name: cached_dataset(name).about.split(". ")[0].rstrip(".") + "." for name in library.BUILT_IN
    }
    teaching = {name: built_in.pop(name) for name in TEACHING_SETS}
    benchmarks = {name: f"{entry.about} {entry.credit}." for name, entry in BENCHMARKS.items()}
    groups = {
        "Your datasets": dict.fromkeys(library.imported(), ""),
        "Real data, built in": built_in,
        "Generated for teaching": teaching,
        "Public benchmarks": benchmarks,
    }
    for heading, stories in groups.items():
        if stories:
            st.subheader(heading, anchor=False)
        for position, (reference, story) in enumerate(stories.items()):
            if position % _CARDS_IN_A_ROW == 0:
                row = st.columns(_CARDS_IN_A_ROW)
            with row[position % _CARDS_IN_A_ROW].container(border=True, height="stretch", gap="xsmall"):
                icon = ":material/download:" if needs_download(reference) else ":material/arrow_forward:"
                label = f"**{plain(titles[reference])}**"
                if st.button(
                    label, key=f"open-{reference}", icon=icon, icon_position="right", type="tertiary"
                ):
                    choose_dataset(reference)
                    st.rerun()
                if story:
                    st.caption(plain(story))
