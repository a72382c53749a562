"""How much is read at most. Each limit is checked before the memory is taken."""

from lego_core.errors import LegoError
from lego_core.storage.archives import check_limit

MAX_FILE_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 200_000_000
MAX_STORED_BYTES = 9 * MAX_CELLS  # floats take eight bytes each
MAX_SHEET_CELLS = 20_000_000
MAX_COLUMNS = 100_000
MAX_LABELS = 2_000
ADVICE = "Load a sample of its rows, or fewer columns."


def check_bytes(name: str, size: int, unpacked_limit: int | None = None) -> None:
    what = f"{name} {'unpacks to' if unpacked_limit else 'is'}"
    check_limit(what, size, unpacked_limit or MAX_FILE_BYTES, ADVICE)


def check_shape(name: str, rows: int, columns: int, *, sheet: bool = False) -> None:
    if columns > MAX_COLUMNS:
        raise LegoError(
            f"{name} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Keep fewer columns."
        )
    limit = MAX_SHEET_CELLS if sheet else MAX_CELLS
    if rows * columns > limit:
        raise LegoError(
            f"{name} has {rows:,} rows of {columns:,} columns, and the limit is {limit:,} cells. {ADVICE}"
        )


def check_labels(name: str, count: int) -> None:
    if count > MAX_LABELS:
        raise LegoError(
            f"{name} has {count:,} labels, and the limit is {MAX_LABELS:,}. Keep the commonest ones."
        )
