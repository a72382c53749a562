"""What happens around every page."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit import net_util

from lego_core.storage import workspace
from lego_core.ui.shared import address, jobs
from lego_core.ui.shared.text import shown_errors
from lego_core.ui.shared.warm_up import warm_up


def keep_to_this_machine() -> None:
    """Streamlit asks a web service for the machine's address when a page of another origin connects.

    It has no option against that. The answers would only let in further origins.
    """
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def serve(script: Path, options: list[str]) -> None:
    from streamlit.web.cli import main

    main(["run", str(script), *options], prog_name="lego app")


def _get_ready() -> None:
    warm_up()
    workspace.clear_partial_files(workspace.home(), recursive=True)


@asynccontextmanager
async def lifespan(_app: Any) -> AsyncIterator[None]:
    keep_to_this_machine()
    threading.Thread(target=_get_ready, daemon=True).start()
    yield
    jobs.stop_all()


def run(page: Any) -> None:
    st.set_page_config(page_title=f"{page.title} · Multi-label LeGo")
    address.restore(page.title)
    with shown_errors():
        page.run()
