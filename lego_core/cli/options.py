"""The DATA argument and the reading options, which every command that reads data shares."""

import csv
import functools
import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lego_core.data.options import ReadOptions, flag

if TYPE_CHECKING:
    from lego_core.data.dataset import Dataset

DATA_HELP = "A file, a built-in name such as tidepools or emotions, or the name of an imported dataset."
Data = Annotated[str, typer.Argument(metavar="DATA", help=DATA_HELP, show_default=False)]


def _parameter(option: Field) -> inspect.Parameter:
    is_list = option.default == ()
    info = typer.Option(
        flag(option.name),
        help=option.metadata["help"],
        metavar="A,B,…" if is_list else None,
        rich_help_panel="Reading a file",
    )
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None if is_list else option.default,
        annotation=Annotated[str | None if is_list else option.type, info],
    )


def reads_data(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's parameter `reading: ReadOptions` into one flag for each reading option."""

    @functools.wraps(command)
    def with_options(**arguments: Any) -> None:
        given = {option.name: arguments.pop(option.name) for option in fields(ReadOptions)}
        for option in fields(ReadOptions):
            if option.default == () and given[option.name] is not None:
                # As a CSV row, so that a name with a comma can be given in double quotes.
                row = next(csv.reader([" ".join(given[option.name].splitlines())], skipinitialspace=True))
                given[option.name] = [name.strip() for name in row if name.strip()]
        command(**arguments, reading=ReadOptions(**given))

    own = inspect.signature(command, eval_str=True).parameters.values()
    parameters = [*(p for p in own if p.name != "reading"), *map(_parameter, fields(ReadOptions))]
    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_options


def load_dataset(data: str, reading: ReadOptions) -> "Dataset":
    """Load, and tell the user on standard error what the reader decided."""
    from lego_core.data.loading import load

    dataset = load(data, **reading.given())
    for notice in dataset.notices:
        typer.echo(f"Note: {notice}", err=True)
    return dataset
