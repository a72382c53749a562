"""What happens around every page."""

import threading
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import streamlit as st

from lego_core.ui.shared import address, jobs
from lego_core.ui.shared.text import shown_errors


def serve(script: Path, options: list[str]) -> None:
    from streamlit.web.cli import main

    main(["run", str(script), *options], prog_name="lego app")


def _warm_up() -> None:
    """Have the slow imports and the kernels ready by the time that someone clicks."""
    import_module("lego_core.mining.search").compile_kernels()
    warnings.filterwarnings("ignore", category=FutureWarning, module="pgmpy")  # about its own imports
    for module in ("lego_core.ui.mine.findings", "scipy.optimize", "lego_core.model", "pgmpy.inference"):
        import_module(module)


@asynccontextmanager
async def lifespan(_app: Any) -> AsyncIterator[None]:
    threading.Thread(target=_warm_up, daemon=True).start()
    yield
    jobs.stop_all()


def run(page: Any) -> None:
    st.set_page_config(page_title=f"{page.title} · Multi-label LeGo")
    address.restore(page.title)
    with shown_errors():
        page.run()
