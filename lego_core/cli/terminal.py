"""How every command behaves in a terminal and in a pipe: its encoding, Ctrl+C and progress."""

import atexit
import io
import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

_BAR_WIDTH = 24
# Seconds until the first line of progress, and between lines.
_TERMINAL_PACE, _PIPE_PACE = (0.5, 0.2), (2.0, 10.0)


def set_up() -> None:
    """Write UTF-8, and let the system end the process on Ctrl+C.

    Python's own handler waits for compiled code and for threads, which can take minutes. Nothing needs
    cleaning up: files are written atomically, and locks and workers end with the process.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a background job ignores it
        signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def catching_ctrl_c() -> Iterator[None]:
    """Ctrl+C ends only this block, for a command that has more to say. The block must wait, not compute."""
    is_fatal = signal.getsignal(signal.SIGINT) == signal.SIG_DFL
    try:
        if is_fatal:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        yield
    except KeyboardInterrupt:
        if is_fatal:
            atexit.register(_leave_at_once)
    finally:
        if is_fatal:
            signal.signal(signal.SIGINT, signal.SIG_DFL)


def _leave_at_once() -> None:
    """An abandoned thread may still be in compiled code, which crashes if its library is unloaded."""
    sys.stdout.flush()
    os._exit(1)


@contextmanager
def progress(title: str) -> Iterator[Callable[..., None]]:
    """Show on standard error that work goes on, once it has taken a moment. Print nothing else meanwhile.

    Gives `report(share, detail="")`, for the share done from 0 to 1; until it is called, only the time shows.
    A terminal gets one line, which is redrawn and then erased, and a pipe gets a new line now and then.
    """
    stream, started, finished = sys.stderr, time.monotonic(), threading.Event()
    redraws = stream.isatty()
    state: tuple[float | None, str] = (None, "")

    def report(share: float | None, detail: str = "") -> None:
        nonlocal state
        state = (share, detail)

    def show() -> None:  # by hand, because rich's bar is silent in a pipe and Ctrl+C would leave no cursor
        (pause, interval), width = _TERMINAL_PACE if redraws else _PIPE_PACE, 0
        while not finished.wait(pause):
            line, pause = _line(title, *state, time.monotonic() - started, redraws), interval
            stream.write(f"\r{line:{width}}" if redraws else f"{line}\n")
            stream.flush()
            width = len(line)
        if redraws and width:
            stream.write(f"\r{'':{width}}\r")
            stream.flush()

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield report
    finally:
        finished.set()
        thread.join()


def _line(title: str, share: float | None, detail: str, seconds: float, with_bar: bool) -> str:
    done = "" if share is None else f"{int(share * 100)}%"
    if share is not None and with_bar:
        done = f"{'━' * round(share * _BAR_WIDTH):·<{_BAR_WIDTH}} {done}"
    line = "  ".join(filter(None, [f"{title}…", done, str(timedelta(seconds=int(seconds))), detail]))
    return line[: shutil.get_terminal_size().columns - 1] if with_bar else line


def note(*sentences: object, kind: str = "Note") -> None:
    """On standard error, so that a pipe gets only the result."""
    for sentence in sentences:
        print(f"{kind}: {sentence}", file=sys.stderr)
