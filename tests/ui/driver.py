"""Runs a page inside the shell, without a browser."""

from pathlib import Path

from streamlit.testing.v1 import AppTest

ROOT = Path(__file__).resolve().parents[2]


def _script(path):
    import streamlit as st
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    from lego_core.ui.shared import shell

    get_script_run_ctx().main_script_path = str(path.parents[1] / "app.py")  # links to pages start from it
    pages = [st.Page(page, default=page == path) for page in path.parent.glob("*.py")]
    shell.run(st.navigation(pages))


def opened(page, url):
    """A new tab on the page, with these parameters in its URL."""
    # Through app.py, AppTest reaches only the first page: a switch to another bypasses the shell.
    if page == "start":
        app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    else:
        app = AppTest.from_function(_script, args=[ROOT / f"pages/{page}.py"], default_timeout=120)
    app.query_params.update(url)
    return ran(app)


def ran(app):
    app.run()
    assert not app.exception, (app.exception[0].message, app.exception[0].stack_trace)
    return app


def press(app, label):
    next(button for button in app.button if button.label == label).click()
    return ran(app)


def text_of(app):
    parts = [*app.header, *app.markdown, *app.caption, *app.info, *app.warning, *app.error]
    return " ".join(part.value for part in parts).replace("\\", "").replace("\u2060", "")
