"""Confirmation: the search again on a part of the rows, and its findings tested on the others."""

import pandas as pd
import streamlit as st

from lego_core.concurrency.progress import Progress
from lego_core.data.dataset import Dataset
from lego_core.mining.confirmation import confirm
from lego_core.mining.noise import Verdict
from lego_core.ui.mine.findings import COLUMNS
from lego_core.ui.shared import jobs, view
from lego_core.ui.shared.listing import Heading, show_listing
from lego_core.ui.shared.searches import Search

_CORRECTED = "On the held-out rows, corrected for the number of findings."
_COLUMNS = {
    **{name: COLUMNS[name] for name in ("description", "what_changed", "verdict")},
    "p_value": Heading("p", ".2f", _CORRECTED),
    "p_value_crude": Heading("Crude p", ".2f", f"{_CORRECTED} Without adjusting for the attributes."),
    "rows": Heading("Mined rows", ",d"),
    "held_out_rows": Heading("Held-out rows", ",d"),
    "quality": COLUMNS["quality"],
    "held_out_quality": Heading("Held-out quality", COLUMNS["quality"].number),
}


@st.cache_resource
def _confirmations() -> dict[str, pd.DataFrame]:
    return {}


def show_confirmation(dataset: Dataset, search: Search) -> None:
    st.markdown(
        "A search flatters whatever it finds. This repeats it on a random part of the rows, and tests its "
        "ten best findings on rows that it never saw."
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        percent = view.kept("mine.held-out", st.slider, "Rows held out", 20, 80, 50, 10, "%d%%", width=320)
        pressed = st.button("Confirm")
    job, tables = f"confirm-{dataset.fingerprint}-{search.id}-{percent}", _confirmations()

    def work(progress: Progress) -> None:
        settings = vars(search.result.settings)
        tables[job] = confirm(dataset, held_out=percent / 100, progress=progress, **settings)

    if pressed and job not in tables:
        jobs.start(job, work)
    if jobs.exists(job) and not jobs.follow(job, "Mining and testing…", patience=0.4):
        return
    if (table := tables.get(job)) is None:
        return
    standing, crude = ((table["verdict"] == verdict).sum() for verdict in (Verdict.STANDS_OUT, Verdict.CRUDE))
    more = f" In {crude} a link differs, but other attributes may explain it." * bool(crude)
    verb = "stands" if standing == 1 else "stand"
    st.markdown(f"**{standing} of {len(table)} findings {verb} out on the held-out rows.**{more}")
    show_listing(table, "search.confirmation", _COLUMNS, alt="Findings tested on held-out rows")
