"""The search that a tab is looking at: starting it, reopening it, and testing it against noise."""

import json

import pandas as pd
import streamlit as st

from lego_core.data.dataset import Dataset
from lego_core.mining import noise, store
from lego_core.mining.beam import Progress
from lego_core.mining.description import Description
from lego_core.mining.result import MiningResult
from lego_core.mining.search import mine, noise_test
from lego_core.mining.settings import MiningSettings
from lego_core.mining.verdict import noise_sentence, standing
from lego_core.storage import workspace
from lego_core.ui.shared import address, jobs


def _key(work: str, dataset: Dataset, search: str | None) -> str:
    return f"{work}-{dataset.fingerprint}-{search}"


def start_search(dataset: Dataset, settings: MiningSettings) -> None:
    """Make it this tab's search. One that was done before is only reopened, since it would give the same."""
    search = store.search_id(dataset, settings)
    address.remember(search=search)
    if search not in store.saved_searches(dataset):

        def work(progress: Progress) -> None:
            store.save(dataset, mine(dataset.X, dataset.Y, progress=progress, **vars(settings)))

        jobs.start(_key("search", dataset, search), work)


@st.cache_resource(max_entries=6, show_spinner="Opening the search…")
def _opened(_dataset: Dataset, search: str, key: tuple) -> tuple[MiningResult, pd.DataFrame]:
    result = store.load(_dataset, search)
    return result, result.to_frame().assign(finding=result.leaders + 1)


def open_search(dataset: Dataset, search: str) -> tuple[MiningResult, pd.DataFrame]:
    """The result, and its table with the rank of the `finding` that each row folds under."""
    return _opened(
        dataset, search, (dataset.fingerprint, str(workspace.home()), store.has_noise(dataset, search))
    )


def current_search(dataset: Dataset) -> str | None:
    """The search in the address, or else the newest. While it runs, the page ends with its progress."""
    key = _key("search", dataset, address.recall("search"))
    if jobs.exists(key) and not jobs.follow(key, "Searching…", patience=0.4):
        st.stop()
    saved, search = store.saved_searches(dataset), address.recall("search")
    if search is None and saved:
        search = next(iter(saved))
        address.remember(search=search, rank=address.recall("rank"), rule=address.recall("rule"))
    return search if search in saved else None


def show_noise_test(dataset: Dataset, search: str, result: MiningResult) -> None:
    """The verdict, or the progress of the test, which starts by itself unless this tab cancelled it."""
    if result.shuffled_bests is not None:
        show = st.success if standing(result) else st.warning
        show(noise_sentence(result), icon=":material/shuffle:")
        return
    key = _key("noise", dataset, search)
    if jobs.was_cancelled(key):
        notice = st.empty()
        with notice.container(horizontal=True, vertical_alignment="center"):
            st.info(noise_sentence(result), icon=":material/shuffle:")
            if not st.button("Test against noise"):
                return
        notice.empty()

    def work(progress: Progress) -> None:
        store.save(dataset, noise_test(result, progress=progress))

    # One test at a time for a tab, or trying out settings would pile them up.
    if st.session_state.get("noise_job", key) != key:
        jobs.release(st.session_state["noise_job"])
    st.session_state["noise_job"] = key
    jobs.start(key, work)
    if jobs.follow(key, f"Is it real? Repeating the search on {noise.SHUFFLES} shuffles of the labels…"):
        st.rerun()


def as_rule(description: Description) -> str:
    """A description as the address holds it."""
    return json.dumps(description.to_record(), ensure_ascii=False, separators=(",", ":"))


def inspect(rank: int | None = None, description: Description | None = None) -> None:
    address.go_to("inspect", rank=rank, rule=None if description is None else as_rule(description))
