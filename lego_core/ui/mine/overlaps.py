"""The descriptions as a whole: their size against their quality, and how the best ones overlap."""

import streamlit as st

from lego_core.charts.subgroups import MOST_POINTS, coverage_figure, overlap_figure
from lego_core.ui.shared import searches, view
from lego_core.ui.shared.display import COMPACT, show_chart
from lego_core.ui.shared.searches import Search

_OVERLAPS_SHOWN = 10


def show_charts(search: Search) -> None:
    result, table = search.result, search.listed().sort_index()
    if table.empty:
        st.info("No description passes the filters of the Findings tab.")
        return
    scatter, overlaps = st.columns([3, 2], gap="large")
    with scatter:
        against = "quality"
        with st.container(horizontal=True, vertical_alignment="center"):
            crowded = " Where they crowd, only the best is drawn." * (len(table) > MOST_POINTS)
            st.caption(f"Each point is a row of the Findings table. **Click one to inspect it.**{crowded}")
            if "distance" in table:
                axes = {"quality": "Quality", "distance": "Distance"}
                against = view.choice("mine.axis", st.segmented_control, "Vertical axis", axes, **COMPACT)
        points = show_chart(
            coverage_figure(result, table, against),
            f"coverage-{search.id}",
            alt=f"Coverage against {against}",
            on_select="rerun",
            selection_mode="points",
        ).selection.points
        if points and "customdata" in points[0]:
            searches.inspect(points[0]["customdata"])
    with overlaps:
        ranks = table["rank"].head(_OVERLAPS_SHOWN).tolist()
        st.caption("The rows in both of two descriptions, as a share of the rows in either.")
        figure = overlap_figure(result.overlaps([rank - 1 for rank in ranks]), ranks)
        show_chart(figure, "overlaps", alt="Overlap between the top descriptions")
