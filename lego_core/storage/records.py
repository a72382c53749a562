"""Stored JSON that names its format and version, and is migrated and validated as it is read."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import to_jsonable_python

from lego_core.errors import DamagedError, NewerFormatError
from lego_core.storage import workspace

type Fields = dict[str, Any]


class Record(BaseModel):
    """A subclass names its `FORMAT` and declares the fields of the current version.

    To change the fields, append a function to `MIGRATIONS`. The first turns the fields of version 1 into
    those of version 2, and so on; their number sets the version. Keep a sample of the old one in the tests.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    FORMAT: ClassVar[str]
    MIGRATIONS: ClassVar[tuple[Callable[[Fields], Fields], ...]] = ()
    INDENT: ClassVar[int | None] = 1

    @classmethod
    def current_version(cls) -> int:
        return len(cls.MIGRATIONS) + 1

    def to_bytes(self) -> bytes:
        fields = {"format": self.FORMAT, "version": self.current_version(), **self.model_dump()}
        # Not pydantic's JSON, which refuses half of a surrogate pair and writes infinity as null.
        return json.dumps(fields, indent=self.INDENT, default=to_jsonable_python).encode()

    @classmethod
    def from_bytes(cls, content: bytes, source: object) -> Self:
        """The record, or a `DamagedError` or `NewerFormatError` that calls the file `source`."""
        damaged = f"{source} is damaged, or is not a Multi-label LeGo {cls.FORMAT} file"
        try:
            fields = json.loads(content)
            found, version = fields.pop("format"), fields.pop("version")
            if found != cls.FORMAT or not isinstance(version, int) or version < 1:
                raise ValueError(found)
            if version <= cls.current_version():
                for migrate in cls.MIGRATIONS[version - 1 :]:
                    fields = migrate(fields)
                return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            reason = (
                first.get("ctx", {}).get("error") or f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
            )
            raise DamagedError(f"{damaged} ({str(reason).rstrip('.'):.200}).") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise DamagedError(f"{damaged}.") from error
        raise NewerFormatError(f"{source} was saved by a newer Multi-label LeGo. Upgrade to open it.")

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.from_bytes(path.read_bytes(), path)

    def write(self, path: Path) -> None:
        workspace.write_atomically(path, self.to_bytes())
