import streamlit as st

from lego_core.ui.publish import links
from lego_core.ui.publish.analysis import show_analysis_import, show_export
from lego_core.ui.publish.report import show_report
from lego_core.ui.shared import view

st.title("Publish", anchor=False)
st.caption("Write a report to hand in, or pass a whole analysis on to a class or a colleague.")

view.tabs(links.TAB, {"Report": show_report, "Export": show_export, "Import": show_analysis_import})
