"""What commands share: the DATA argument, and the reading and mining options."""

import csv
import functools
import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lego_core.cli.terminal import note, progress
from lego_core.data.options import ReadOptions, flag
from lego_core.mining.settings import QUALITIES, MiningSettings

if TYPE_CHECKING:
    from lego_core.data.dataset import Dataset

DATA_HELP = "A file, a built-in name such as tidepools or emotions, or the name of an imported dataset."
Data = Annotated[str, typer.Argument(metavar="DATA", help=DATA_HELP, show_default=False)]
type Command = Callable[..., None]
_MINING = (
    ("quality", str, f"The measure: {', '.join(QUALITIES)}."),
    ("width", int, "Descriptions refined at each level."),
    ("depth", int, "The most conditions in a description."),
    ("min_coverage", float, "The smallest share of the rows."),
    ("max_coverage", float, "The largest share of the rows."),
    ("bins", int, "Equally full parts to cut a number into."),
    ("keep", int, "The best descriptions that are kept."),
    ("optimal", bool, "Optimal subgroup networks, up to 14 labels."),
    ("diverse", bool, "A beam without near-duplicates."),
    ("span", list[str], "A label for the networks to span; repeat it for each."),
    ("adjust", list[str], "all, none, or an attribute to adjust for; repeat it for each."),
    ("pair", list[str], "Two labels, as A,B: search only where their link changes. Repeat it for each."),
)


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


def _with_flags(
    command: Command, name: str, flags: list[inspect.Parameter], combine: Callable[[dict[str, Any]], Any]
) -> Command:
    """Replace the command's parameter `name` by flags, whose values `combine` turns into its argument."""

    @functools.wraps(command)
    def with_flags(**arguments: Any) -> None:
        combined = combine({parameter.name: arguments.pop(parameter.name) for parameter in flags})
        command(**arguments, **{name: combined})

    own = inspect.signature(command, eval_str=True).parameters.values()
    parameters = [*(parameter for parameter in own if parameter.name != name), *flags]
    with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_flags


def _names(text: str) -> list[str]:
    """Read as a CSV row, so that a name with a comma can be given in double quotes."""
    row = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    return [name.strip() for name in row if name.strip()]


def _read_options(given: dict[str, Any]) -> ReadOptions:
    for option in fields(ReadOptions):
        if option.default == () and given[option.name] is not None:
            given[option.name] = _names(given[option.name])
    return ReadOptions(**given)


def reads_data(command: Command) -> Command:
    """Turn a command's parameter `reading: ReadOptions` into one flag for each reading option."""
    return _with_flags(command, "reading", list(map(_parameter, fields(ReadOptions))), _read_options)


def mines(command: Command) -> Command:
    """Turn a command's parameter `mining` into flags. It gets those given, as fields of `MiningSettings`."""

    def parameter(name: str, kind: Any, text: str) -> inspect.Parameter:
        default = getattr(MiningSettings, name, None)
        text += f" By default {default}." if default else ""
        info = typer.Option(flag(name), help=text, rich_help_panel="Mining")
        return inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, info]
        )

    def given(values: dict[str, Any]) -> dict[str, Any]:
        values["labels"] = values.pop("span") or None  # --labels names the file's label columns
        adjust = values["adjust"] or None
        values["adjust"] = adjust[0] if adjust and len(adjust) == 1 else adjust
        values["pairs"] = list(map(_names, values.pop("pair") or ())) or None
        return {name: value for name, value in values.items() if value is not None}

    return _with_flags(command, "mining", [parameter(*option) for option in _MINING], given)


def load_dataset(data: str, reading: ReadOptions) -> Dataset:
    """Load, and tell the user on standard error what the reader decided."""
    from lego_core.data.load import load

    with progress("Reading"):
        dataset = load(data, **reading.given())
    note(*dataset.notices)
    return dataset
