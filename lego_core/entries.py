"""Tables of self-describing entries under stable keys."""

from collections.abc import Collection, Iterator, Mapping
from importlib import import_module
from typing import Any

from lego_core.errors import LegoError


def check_choice(what: str, name: object, choices: Collection[str]) -> None:
    if not isinstance(name, str) or name not in choices:
        raise LegoError(f"There is no {what} {name!r}. Choose from {', '.join(choices)}.")


class Entries[Entry](Mapping[str, Entry]):
    """Each key's entry, found at "module.NAME" inside `package`. An unknown key is a `LegoError`.

    A module is imported when its entry is first looked up, so listing the keys costs `lego --help` nothing.
    """

    def __init__(self, what: str, package: str, places: dict[str, str]) -> None:
        self.what = what
        self.package = package
        self.places = places

    def __getitem__(self, key: str) -> Entry:
        check_choice(self.what, key, self.places)
        module, _, name = self.places[key].rpartition(".")
        return getattr(import_module(f"{self.package}.{module}"), name)

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and key in self.places

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self.places else default

    def __iter__(self) -> Iterator[str]:
        return iter(self.places)

    def __len__(self) -> int:
        return len(self.places)
