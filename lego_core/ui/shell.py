"""What happens around every page."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st

from lego_core.ui import address
from lego_core.ui.text import shown_errors


@asynccontextmanager
async def lifespan(_app: Any) -> AsyncIterator[None]:
    yield


def run(page: Any) -> None:
    st.set_page_config(page_title=f"{page.title} · Multi-label LeGo")
    address.restore()
    with shown_errors():
        page.run()
