import asyncio
import os
from unittest.mock import Mock

from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from lego_core.ui.shared import shell


def test_a_foreign_origin_is_refused_without_a_look_up_of_the_machines_address(monkeypatch):
    look_up = Mock(return_value=None)
    monkeypatch.setattr(net_util, "get_external_ip", look_up)
    monkeypatch.setattr(net_util, "get_internal_ip", look_up)
    monkeypatch.setattr(shell, "_get_ready", lambda: None)
    assert not is_url_from_allowed_origins("https://elsewhere.example")
    assert look_up.call_count == 2  # or Streamlit has changed, and so must the shell

    async def while_serving():
        async with shell.lifespan(None):
            return [
                is_url_from_allowed_origins(f"http://{host}") for host in ("elsewhere.example", "localhost")
            ]

    assert asyncio.run(while_serving()) == [False, True]
    assert look_up.call_count == 2


def test_the_app_clears_stale_partial_files_as_it_starts(workspace, monkeypatch):
    monkeypatch.setattr(shell, "warm_up", lambda: None)
    (stale := workspace / "mining" / f".{'a' * 32}.partial").parent.mkdir(parents=True)
    stale.touch()
    os.utime(stale, (0, 0))
    shell._get_ready()
    assert not stale.exists()
