import streamlit as st

from lego_core.ui.publish import publishing

TABS = {"Report": publishing.show_report, "Export": publishing.show_export, "Import": publishing.show_import}

st.title("Publish", anchor=False)
st.caption("Write a report to hand in, or pass a whole analysis on to a class or a colleague.")

tabs = st.tabs(list(TABS), key="view", on_change="rerun", bind="query-params")
for tab, show in zip(tabs, TABS.values(), strict=True):
    if tab.open:
        with tab:
            show()
