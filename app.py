"""The shell: logo and navigation. Start it with `streamlit run app.py`."""

import sys
from pathlib import Path

import streamlit as st

HERE = Path(__file__).resolve().parent
# In a checkout, the core is the folder beside this file, whatever the working folder.
if (HERE / "lego_core").is_dir() and str(HERE) not in sys.path:
    sys.path.insert(0, str(HERE))

from lego_core.ui.shared import shell  # noqa: E402

PAGES = {
    "data": "table_chart",
    "mine": "search",
    "inspect": "hub",
    "experiment": "science",
    "results": "bar_chart",
    "predict": "online_prediction",
    "publish": "ios_share",
    "learn": "school",
}


def main() -> None:
    st.set_page_config(page_icon=HERE / "assets/icon.svg", layout="wide")
    st.logo(HERE / "assets/logo.svg", size="large")
    pages = [
        st.Page(f"pages/{name}.py", title=name.capitalize(), icon=f":material/{icon}:")
        for name, icon in PAGES.items()
    ]
    home = st.Page("pages/start.py", title="Start", icon=":material/home:", default=True)
    shell.run(st.navigation([home, *pages], position="top"))


# Through st.App, because with a pages/ folder a first deep link would bypass this file.
app = st.App(main, lifespan=shell.lifespan)

if __name__ == "__main__":
    main()
