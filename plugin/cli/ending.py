"""How the process ends when it is told to stop, or cannot print."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ontorank.adapters.runtime.progress import line_cleared

_STOPS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """On a signal, remove unfinished files and child processes, and then die of that signal.

    A shell ends its loop or script only for a command that died of Ctrl-C.
    """
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    heeded = [number for number in _STOPS if signal.getsignal(number) != signal.SIG_IGN]  # nohup
    for number in heeded:
        signal.signal(number, stop)
    try:
        try:
            yield
        finally:
            for number in heeded:
                signal.signal(number, signal.SIG_DFL)
    except BaseException:  # a library may have made another error of the interruption
        if received:
            signal.raise_signal(received[0])
        raise


@contextmanager
def standard_streams() -> Iterator[None]:
    """Provide standard streams even if the caller closed them, and leave nothing to flush.

    What the encoding of a console or pipe lacks is printed as an escape, such as `\\u03b2`.
    """
    if sys.stdout is None:  # results must fail to be written, not vanish
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="replace")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except KeyboardInterrupt:  # flushing could wait for a pager
        with line_cleared():
            raise
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again on exit, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
