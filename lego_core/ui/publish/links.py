"""The way to the Publish page from other pages."""

from typing import NoReturn

from lego_core.ui.shared import address, view

TAB, RUN, MEASURE = "publish.tab", "data.report-on", "publish.measure"


def write_report_on(run: str, measure: str | None = None) -> NoReturn:
    """Open the report's form with the run of this reference, whichever dataset is current."""
    view.put(RUN, run)
    if measure:
        view.put(MEASURE, measure)
    address.go_to("publish", **{TAB: "Report"})
