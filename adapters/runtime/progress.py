"""Long work shows its progress on a terminal, with tqdm. A pipe gets nothing."""

import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any, TypeVar

Item = TypeVar("Item")

# tqdm's own `delay` would do, but then every quick command would spend 30 ms on importing it.
_QUIET_SECONDS = 1.0
_SECONDS_PER_DRAWING = 0.2

_drawing = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_drawing.acquire, after_in_parent=_drawing.release, after_in_child=_drawing.release
    )


class Clock(threading.Thread):
    """The thread of `working`. A fork waits until it is between two drawings, and holds no lock."""


def progress(items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    """Return the items, with a bar that counts them if using them takes long."""
    if total is None and isinstance(items, Sized):
        total = len(items)
    return _counted(iter(items), what, total) if _is_watched() else items


@contextmanager
def working(what: str) -> Iterator[None]:
    """Show the name and the elapsed time of a long step that has nothing to count.

    It also works as a decorator. A thread runs the clock, so print no results inside it.
    """
    if not _is_watched():
        yield
        return
    ended, start = threading.Event(), time.time()

    def run_clock() -> None:
        if ended.wait(_QUIET_SECONDS):
            return
        with _drawing:
            bar = _bar(what, "{desc} [{elapsed}]")
            bar.start_t = start
        while not ended.wait(_SECONDS_PER_DRAWING):
            with _drawing:
                bar.refresh()
        with _drawing:
            bar.close()

    clock = Clock(target=run_clock, daemon=True)
    clock.start()
    try:
        yield
    finally:
        ended.set()
        clock.join()


def line_cleared() -> AbstractContextManager[Any]:
    """Take any bars off the terminal while a message is printed."""
    return _bar_class().external_write_mode(sys.stderr) if "tqdm" in sys.modules else nullcontext()


def _is_watched() -> bool:
    """Only the main thread draws, since the others run blocks or serve requests side by side."""
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and sys.stderr is not None and sys.stderr.isatty()


def _counted(items: Iterator[Item], what: str, total: int | None) -> Iterator[Item]:
    deadline = time.monotonic() + _QUIET_SECONDS
    layout = "|{bar:20}| {n:,}/{total:,} [{elapsed}<{remaining}]" if total else "{n:,} [{elapsed}]"
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() > deadline:
            yield from _bar(what, "{desc} " + layout, items, total, done)
            return


def _bar(what: str, layout: str, items: Any = None, total: int | None = None, done: int = 0) -> Any:
    pace = {"mininterval": _SECONDS_PER_DRAWING, "miniters": 1}
    look = {"bar_format": layout, "ascii": True, "dynamic_ncols": True}
    return _bar_class()(items, what, total, initial=done, leave=False, **pace, **look)


@cache
def _bar_class() -> Any:
    from tqdm import tqdm

    # tqdm's monitor thread would outlive the bars, and a process with threads cannot fork.
    unmonitored: Any = type("Bar", (tqdm,), {"monitor_interval": 0})
    unmonitored.set_lock(threading.RLock())  # its default lock is a system-wide semaphore
    return unmonitored
