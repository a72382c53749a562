"""The search that a tab is looking at: starting it, reopening it, and testing it against noise."""

import json
from functools import cached_property, lru_cache
from typing import NoReturn

import numpy as np
import pandas as pd
import streamlit as st

from lego_core.concurrency.progress import Progress
from lego_core.data.dataset import Dataset
from lego_core.mining import store
from lego_core.mining.description import Description
from lego_core.mining.editing import search_words
from lego_core.mining.noise import Verdict
from lego_core.mining.result import MiningResult
from lego_core.mining.search import mine, noise_test
from lego_core.mining.settings import MiningSettings
from lego_core.mining.study import Study
from lego_core.storage import workspace
from lego_core.ui.shared import address, jobs, view
from lego_core.ui.shared.display import as_sorted
from lego_core.ui.shared.text import shown_errors

# The view state of the Mine page's table, which Inspect steps through too.
FILTER, FOLD, ONLY_STANDING, TABLE = "data.filter", "mine.fold", "search.standing", "search.descriptions"
FORM, EDITING = "search.form", "search.editing"
_PENDING, _UNTESTED = "search.pending", "search.untested"


class Search:
    """A result, with what the pages work out from it. Tabs share it. With no `id`, it is empty."""

    def __init__(self, id: str | None, result: MiningResult) -> None:
        self.id, self.result = id, result
        self.subgroup = lru_cache(maxsize=32)(result.subgroup)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The descriptions by rank, strongest verdict first, each with the `finding` that it folds under."""
        table = self.result.to_frame(changes=False).assign(finding=self.result.leaders + 1)
        order = np.argsort([verdict.tier for verdict in self.result.verdicts], kind="stable")
        return table.set_index(table["rank"].to_numpy()).iloc[order]

    @cached_property
    def pair_overview(self) -> pd.DataFrame:
        return self.result.pair_overview()

    def listed(self) -> pd.DataFrame:
        """The rows that pass the Mine page's filters, in its order."""
        table = self.table
        for word in search_words(str(view.get(FILTER, ""))):
            table = table[table["description"].str.contains(word, case=False, regex=False)]
        if view.get(ONLY_STANDING) is True and self.result.noise:
            table = table[table["verdict"] == Verdict.STANDS_OUT]
        if view.get(FOLD) is not False:
            # After filtering, so that a match is not hidden under a description that does not match.
            similar = table.groupby("finding")["rank"].transform("size") - 1
            table = table.assign(similar=similar).drop_duplicates("finding")
        return as_sorted(table, f"{TABLE}-sort")[0]


@st.cache_resource(max_entries=6, show_spinner="Opening the search…")
def _opened(_dataset: Dataset, search: str | None, key: tuple) -> Search:
    if search is None:
        return Search(None, MiningResult.empty(Study.of(_dataset, None, MiningSettings())))
    return Search(search, store.load(_dataset, search))


def open_search(dataset: Dataset, search: str | None) -> Search:
    folder = store.search_folder(dataset, search) if search else workspace.home()
    tested = search and store.has_noise(dataset, search) and workspace.stamp(folder / store.NOISE)
    return _opened(dataset, search, (dataset.fingerprint, str(folder), tested))


def current_search(dataset: Dataset) -> Search | None:
    """The search in the address, or else the newest."""
    saved, search = store.saved_searches(dataset), address.recall("search")
    if search is None and saved and not is_searching():
        search = next(iter(saved))
        address.remember(**address.entries() | {"search": search})
    return open_search(dataset, search) if search in saved else None


def _job(work: str, dataset: Dataset, search: str | None) -> str:
    return f"{work}-{dataset.fingerprint}-{search}"


def start_search(dataset: Dataset, settings: MiningSettings) -> None:
    """The tab stays with its last search until this one ends. One that was done before is only reopened."""
    search = store.search_id(dataset, settings)
    address.remember(**{_PENDING: search})
    if search not in store.saved_searches(dataset):

        def work(progress: Progress) -> None:
            store.save(dataset, mine(dataset, permutations=0, progress=progress, **vars(settings)))

        _stop_noise_test()
        jobs.start(_job("search", dataset, search), work)


def is_searching() -> bool:
    return address.recall(_PENDING) is not None


def follow_search(dataset: Dataset) -> None:
    """Show the progress of a search under way, or why it was refused. Once it has ended, move on to it."""
    search = address.recall(_PENDING)
    if search is None:
        return
    with shown_errors():
        job = _job("search", dataset, search)
        if jobs.exists(job) and not jobs.follow(job, "Searching…", patience=0.4):
            return
    # In a step of its own, so that Back does not lead here again.
    address.remember(**{_PENDING: None})
    if search in store.saved_searches(dataset):
        view.clear(FORM)
        view.put("mine.tab", None)
        address.remember(search=search)


def _stop_noise_test() -> None:
    jobs.release(st.session_state.pop("noise_job", None))


def will_test(dataset: Dataset, search: Search) -> bool:
    """The noise test starts by itself, unless it was cancelled or would replace an older shuffle test."""
    job = _job("noise", dataset, search.id)
    if jobs.was_cancelled(job):
        view.put(_UNTESTED, True)
    return (
        not view.get(_UNTESTED)
        and not is_searching()
        and (search.result.shuffled_bests is None or jobs.exists(job))
    )


def follow_noise_test(dataset: Dataset, search: Search, text: str) -> None:
    """Show the progress of the test, or else a button that starts it."""
    job, result = _job("noise", dataset, search.id), search.result

    def work(progress: Progress) -> None:
        store.save(dataset, noise_test(result, progress=progress))

    def start() -> None:
        # One test at a time for a tab, or trying out settings would pile them up.
        if st.session_state.get("noise_job") != job:
            _stop_noise_test()
        st.session_state["noise_job"] = job
        view.put(_UNTESTED, None)
        jobs.start(job, work)

    if will_test(dataset, search):
        start()
        if jobs.follow(job, text):
            st.rerun()
    elif not is_searching():
        st.button("Test against noise", icon=":material/shuffle:", on_click=start, size="small")


def as_rule(description: Description) -> str:
    """A description as the address holds it."""
    return json.dumps(description.to_record(), ensure_ascii=False, separators=(",", ":"))


def inspect(rank: int) -> NoReturn:
    address.go_to("inspect", rank=rank, rule=None)


def inspect_rule(description: Description, editing: bool = False) -> NoReturn:
    view.put(EDITING, editing, False)
    address.go_to("inspect", rank=None, rule=as_rule(description))
