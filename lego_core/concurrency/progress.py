"""How long work tells the share that is done."""

from collections.abc import Callable

type Progress = Callable[[float], None]  # it may raise to stop the work


def stretch(progress: Progress | None, start: float = 0, end: float = 1) -> Progress:
    """For a stage whose own 0 to 1 is from `start` to `end` of the whole. With None, nobody is told."""
    return lambda share: progress(start + share * (end - start)) if progress else None
