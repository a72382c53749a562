"""The parts of the Mine page below its settings."""

from typing import Any

import pandas as pd
import streamlit as st

from lego_core.charts.subgroups import MOST_POINTS, coverage_figure, overlap_figure
from lego_core.data.dataset import Dataset
from lego_core.mining.beam import Progress
from lego_core.mining.confirmation import confirm
from lego_core.mining.noise import ALPHA
from lego_core.mining.notes import load_notes
from lego_core.mining.result import MiningResult
from lego_core.ui.shared import jobs, view
from lego_core.ui.shared.display import show_chart, show_table
from lego_core.ui.shared.searches import inspect

_Number = st.column_config.NumberColumn
COLUMNS = {
    "rank": _Number("Rank", width=60),
    "description": st.column_config.TextColumn("Description", width=620),
    "quality": _Number("Quality", format="%.3f", help="Higher is more exceptional."),
    "p_value": _Number("p-value", format="%.2f", help="How often a search on shuffled labels does as well."),
    "rows": _Number("Rows", format="localized"),
    "coverage": _Number("Coverage", format="percent", step=0.001, help="The share of all rows."),
    "distance": _Number(
        "Distance",
        format="%.3f",
        help="The share of label pairs on which its network differs from the global one.",
    ),
    "similar": _Number("Folded", help="Near-duplicates folded under this description."),
    "finding": _Number(
        "Folds under", help="The rank of the best description that covers nearly the same rows."
    ),
}
_OVERLAPS_SHOWN = 10
_LINE = 100  # characters


def _clicked_row(table: pd.DataFrame, name: str, alt: str, **options: Any) -> int | None:
    """Show a table, and return the place of the row that was clicked."""
    selection = show_table(
        table, name, alt=alt, on_select="rerun", selection_mode="single-cell", **options
    ).selection
    return selection.cells[0][0] if selection.cells else None


def _row_height(descriptions: pd.Series) -> int | None:
    """Taller rows where the top descriptions are too long for a line. Only above 64 does text wrap."""
    return 65 if descriptions.head(_OVERLAPS_SHOWN).str.len().max() > _LINE else None


def _filtered(table: pd.DataFrame) -> pd.DataFrame:
    """Draw the filters, and return the rows that pass them."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        words = view.kept(
            "data.filter",
            st.text_input,
            "Filter",
            placeholder="Filter by attribute or value",
            label_visibility="collapsed",
            icon=":material/filter_list:",
        )
        fold = view.kept(
            "mine.fold",
            st.toggle,
            "Fold near-duplicates",
            True,
            help="Descriptions that share at least half of their rows count as one finding.",
        )
        real = view.kept(
            "data.real",
            st.toggle,
            "Only those that stand out",
            disabled="p_value" not in table,
            help="Those with a p-value of at most 0.05.",
        )
    for word in words.split():
        table = table[table["description"].str.contains(word, case=False, regex=False)]
    if real and "p_value" in table:
        table = table[table["p_value"] <= ALPHA]
    if not fold:
        return table
    # After filtering, so that a match is not hidden under a description that does not match.
    similar = table.groupby("finding")["rank"].transform("size") - 1
    return table.assign(similar=similar).drop_duplicates("finding").drop(columns="finding")


def show_descriptions(search: str, result: MiningResult, table: pd.DataFrame) -> None:
    table = _filtered(table)
    st.caption(
        f"**Click a row to inspect it.** {len(table):,} of {len(result):,} descriptions, from "
        f"{result.evaluated:,} candidates. {result.settings}."
    )
    st.session_state["listed"] = search, table["rank"].to_numpy()
    if table.empty:
        st.info("No description passes these filters.")
        return
    order = [name for name in COLUMNS if name in table]
    row = _clicked_row(
        table[order],
        f"descriptions-{search}",
        "The descriptions, best first",
        column_config=COLUMNS,
        row_height=_row_height(table["description"]),
    )
    if row is not None:
        inspect(int(table["rank"].iloc[row]))

    scatter, overlaps = st.columns([3, 2], gap="large")
    with scatter:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("Coverage against", anchor=False, width="content")
            against = view.kept(
                "mine.axis",
                st.segmented_control,
                "Vertical axis",
                ["distance", "quality"],
                default="distance",
                required=True,
                label_visibility="collapsed",
            )
        crowded = " Where they crowd, only the best is drawn." * (len(table) > MOST_POINTS)
        st.caption(f"Each point is a row of the table. Click one to inspect it.{crowded}")
        figure = coverage_figure(result, table, against)
        points = show_chart(
            figure,
            f"coverage-{search}",
            alt=f"Coverage against {against}",
            on_select="rerun",
            selection_mode="points",
        ).selection.points
        if points and "customdata" in points[0]:
            inspect(points[0]["customdata"])
    with overlaps:
        ranks = table["rank"].head(_OVERLAPS_SHOWN).tolist()
        st.subheader("How the top ones overlap", anchor=False)
        st.caption("The rows in both descriptions, as a share of the rows in either.")
        figure = overlap_figure(result.overlaps([rank - 1 for rank in ranks]), ranks)
        show_chart(figure, "overlaps", alt="Overlap between the top descriptions")


def show_notes(dataset: Dataset, result: MiningResult) -> None:
    notes = load_notes(dataset)
    if not notes:
        st.info("Star a description or write a note on the Inspect page, and it is kept here.")
        return
    st.caption("**Click a row to inspect it.**")
    table = pd.DataFrame(
        [(note.starred, str(description), note.text) for description, note in notes.items()],
        columns=["Starred", "Description", "Note"],
    )
    row = _clicked_row(
        table,
        "notes",
        "Starred descriptions and notes",
        column_config={"Description": COLUMNS["description"]},
        row_height=_row_height(table["Description"]),
    )
    if row is not None:
        description = list(notes)[row]
        if description in result.descriptions:
            inspect(result.descriptions.index(description) + 1)
        inspect(description=description)


def show_confirmation(dataset: Dataset, search: str, result: MiningResult) -> None:
    st.markdown(
        "A search flatters whatever it finds. This repeats it on a random part of the rows, and scores its "
        "ten best findings again on rows that it never saw."
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        percent = view.kept("mine.held-out", st.slider, "Rows held out", 20, 80, 50, 10, "%d%%", width=320)
        pressed = st.button("Confirm")
    key, tables = f"confirm-{dataset.fingerprint}-{search}-{percent}", _confirmations()

    def work(progress: Progress) -> None:
        tables[key] = confirm(
            dataset.X, dataset.Y, held_out=percent / 100, progress=progress, **vars(result.settings)
        )

    if pressed and key not in tables:
        jobs.start(key, work)
    if (
        jobs.exists(key) and not jobs.follow(key, "Mining and rescoring…", patience=0.4)
    ) or key not in tables:
        return
    table = tables[key]
    st.markdown(
        f"**{(table['p_value'] <= ALPHA).sum()} of {len(table)} findings hold up** (p ≤ 0.05 on the "
        "held-out rows)."
    )
    columns = {
        **COLUMNS,
        "held_out_rows": _Number("Held-out rows"),
        "held_out_quality": _Number("Held-out quality", format="%.3f"),
        "p_value": _Number(
            "p-value",
            format="%.2f",
            help="Against random sets of as many held-out rows, corrected for the number of findings.",
        ),
    }
    show_table(
        table,
        "confirmation",
        alt="Findings rescored on held-out rows",
        column_config=columns,
        row_height=_row_height(table["description"]),
    )


@st.cache_resource
def _confirmations() -> dict[str, pd.DataFrame]:
    return {}
