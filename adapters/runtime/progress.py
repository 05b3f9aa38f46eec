"""Progress of long work: one line on a terminal, gone afterwards, and nothing in a pipe."""

import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager, suppress
from typing import TypeVar

Item = TypeVar("Item")

_QUIET_SECONDS = 1.0
_SECONDS_PER_DRAWING = 0.2


def progress(items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    """The items, counted as they are used."""
    if total is None and isinstance(items, Sized):
        total = len(items)
    return _counted(items, what, total) if _is_watched() else items


@contextmanager
def working(what: str) -> Iterator[None]:
    """Name a long step that has nothing to count, and keep its clock running. Also a decorator.

    It runs a thread, so fork before it; and print no results inside it.
    """
    if not _is_watched():
        yield
        return
    ended = threading.Event()

    def tick() -> None:
        while not ended.wait(_SECONDS_PER_DRAWING):
            _line.draw()

    with _line.showing(_Step(what)):
        clock = threading.Thread(target=tick, daemon=True)
        clock.start()
        try:
            yield
        finally:
            ended.set()
            clock.join()


@contextmanager
def line_cleared() -> Iterator[None]:
    """Make room for a message."""
    with _line.lock:
        _line.write("")
        yield


def _is_watched() -> bool:
    """Other threads run blocks or a server's requests, and would draw over each other."""
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and sys.stderr is not None and sys.stderr.isatty()


def _counted(items: Iterable[Item], what: str, total: int | None) -> Iterator[Item]:
    step = _Step(what, total)
    with _line.showing(step):
        for item in items:
            yield item
            step.done += 1
            _line.draw()


class _Step:
    def __init__(self, what: str, total: int | None = None) -> None:
        self.what, self.total, self.done = what, total, 0
        self.start = time.monotonic()

    def text(self, width: int) -> str:
        from tqdm import tqdm

        if self.total:
            layout = "{desc} |{bar:20}| {n:,}/{total:,} [{elapsed}<{remaining}]"
        else:
            layout = "{desc} {n:,} [{elapsed}]" if self.done else "{desc} [{elapsed}]"
        seconds = time.monotonic() - self.start
        return tqdm.format_meter(
            self.done, self.total or 0, seconds, width, self.what, ascii=True, bar_format=layout
        )


class _Line:
    """The innermost step under way, once the outermost has lasted long enough to be noticed."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._steps: list[_Step] = []
        self._length, self._drawn_at = 0, 0.0

    @contextmanager
    def showing(self, step: _Step) -> Iterator[None]:
        with self.lock:
            self._steps.append(step)
        try:
            yield
        finally:
            with self.lock:
                if step in self._steps:  # with any inside it that an error left unfinished
                    del self._steps[self._steps.index(step) :]
                if not self._steps:
                    self.write("")

    def draw(self) -> None:
        now = time.monotonic()
        if now < self._drawn_at + _SECONDS_PER_DRAWING:
            return
        with self.lock, suppress(OSError):
            if self._steps and now > self._steps[0].start + _QUIET_SECONDS:
                self._drawn_at = now
                columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
                self.write(self._steps[-1].text(columns - 1))

    def write(self, text: str) -> None:
        if text or self._length:
            with suppress(OSError):  # the terminal may be gone
                sys.stderr.write(f"\r{text:{self._length}}\r")
                sys.stderr.flush()
            self._length = len(text)


_line = _Line()
