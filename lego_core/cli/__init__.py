"""The `lego` command. Commands import the core inside their bodies, so that `--help` is instant."""

import sys

import typer

from lego_core.cli import data, experiments, mining, models, publishing, results, server, terminal
from lego_core.errors import LegoError

app = typer.Typer(
    help="Mine exceptional label networks, and classify with their descriptions.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(server.app)
for command in (
    data.info,
    mining.mine,
    experiments.run,
    results.results,
    models.fit,
    models.predict,
    publishing.report,
    publishing.export,
):
    app.command()(command)
app.command("import")(publishing.import_)


def main() -> None:
    terminal.set_up()
    try:
        app(prog_name="lego")
    except (LegoError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)
