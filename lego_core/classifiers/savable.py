"""How a fitted method, and each of its parts, declares what a model file holds of it."""

from typing import Any, ClassVar, Self

KINDS: dict[str, type[Savable]] = {}


class Savable:
    """A model file holds the attributes in `saved_state`, without a final underscore, under `saved_as`.

    Both are part of the file format, and the class's own name and place are not. The values may be arrays of
    numbers, plain JSON values, other savable parts, and lists of those.
    """

    saved_as: ClassVar[str]
    saved_state: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "saved_as" in vars(cls):
            KINDS[cls.saved_as] = cls

    @classmethod
    def blank(cls) -> Self:
        """An instance for the saved state to be put into."""
        return cls.__new__(cls)

    def to_save(self) -> Any:
        """What stands in the file for this part."""
        return self

    def after_loading(self) -> None:
        """Work out what is not saved, and raise a `ValueError` if an index points where it must not."""
