"""`lego app`."""

from pathlib import Path

import typer

_PACKAGE = Path(__file__).resolve().parents[1]


def app(context: typer.Context) -> None:
    """Open the app in the browser. Further options, such as --server.port 8600, go to Streamlit."""
    from lego_core.ui.shared.shell import serve

    # A wheel carries the app inside the package; a checkout has it beside the package.
    installed = _PACKAGE / "_app" / "app.py"
    serve(installed if installed.exists() else _PACKAGE.parent / "app.py", context.args)
