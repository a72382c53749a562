"""How much is read at most. Each limit is checked before the memory is taken."""

from lego_core.errors import LegoError

MAX_FILE_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 200_000_000
MAX_STORED_BYTES = 9 * MAX_CELLS  # floats take eight bytes each
MAX_SHEET_CELLS = 20_000_000
MAX_COLUMNS = 100_000
MAX_LABELS = 2_000


def check_bytes(name: str, size: int, unpacked_limit: int | None = None) -> None:
    limit = unpacked_limit or MAX_FILE_BYTES
    if size > limit:
        raise LegoError(
            f"{name} {'unpacks to' if unpacked_limit else 'is'} more than the limit of {limit / 1e6:,.0f} "
            "MB. Load a sample of its rows, or fewer columns."
        )


def check_shape(name: str, rows: int, columns: int, *, sheet: bool = False) -> None:
    if columns > MAX_COLUMNS:
        raise LegoError(
            f"{name} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Keep fewer columns."
        )
    limit = MAX_SHEET_CELLS if sheet else MAX_CELLS
    if rows * columns > limit:
        raise LegoError(
            f"{name} has {rows:,} rows of {columns:,} columns, and the limit is {limit:,} cells. "
            "Load a sample of its rows, or fewer columns."
        )


def check_labels(name: str, count: int) -> None:
    if count > MAX_LABELS:
        raise LegoError(
            f"{name} has {count:,} labels, and the limit is {MAX_LABELS:,}. Keep the commonest ones."
        )
