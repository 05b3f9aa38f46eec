"""Running a function in another process, since parsing holds Python's lock throughout.

`multiprocessing` would import the user's script again, which few scripts are written to bear.
"""

import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TypeVar

Result = TypeVar("Result")

_WORKER = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    f"from {__name__} import answer; answer(pickle.load(sys.stdin.buffer), sys.stdout.buffer)"
)


def can_fork() -> bool:
    """A fork is quick, but not safe on macOS, nor where another thread may hold a lock."""
    return sys.platform == "linux" and threading.active_count() == 1


def can_spawn() -> bool:
    """In a program that embeds Python, `sys.executable` is that program."""
    name = os.path.basename(sys.executable or "")  # noqa: PTH119
    return name.lower().startswith(("python", "pypy")) and not hasattr(sys, "frozen")


@contextmanager
def started(work: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Start the work, and give a call that waits for its result, with its warnings and error."""

    def wait() -> Result:
        try:
            result, error, caught = pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):  # the process could not start, or was killed
            return work()
        for message in caught:
            warnings.warn(message, stacklevel=2)
        if error:
            raise error
        return result

    with (_forked if can_fork() else _spawned)(work) as pipe:
        yield wait


def answer(work: Callable[[], Any], pipe: IO[bytes]) -> None:
    result = error = None
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = work()
        except Exception as raised:
            error = raised
    # Whole, so that it is made while the other process is still busy and not reading.
    pipe.write(pickle.dumps((result, error, [w.message for w in caught]), protocol=5))
    pipe.flush()


@contextmanager
def _forked(work: Callable[[], Any]) -> Iterator[IO[bytes]]:
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb") as pipe:
        with os.fdopen(writer, "wb") as other_end, warnings.catch_warnings():
            # Python counts a numerical library's idle threads, which take no lock that we need.
            warnings.simplefilter("ignore", DeprecationWarning)
            try:
                child = os.fork()
            except OSError:
                child = -1
            if child == 0:
                try:
                    pipe.close()
                    answer(work, other_end)
                finally:
                    os._exit(0)
        try:
            yield pipe
        finally:
            if child > 0:
                with suppress(ProcessLookupError, ChildProcessError):
                    os.kill(child, signal.SIGKILL)
                    os.waitpid(child, 0)


@contextmanager
def _spawned(work: Callable[[], Any]) -> Iterator[IO[bytes]]:
    from subprocess import DEVNULL, PIPE, Popen

    command = [sys.executable, "-P", "-c", _WORKER]
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as child:
        assert child.stdin
        assert child.stdout
        try:
            with suppress(OSError), child.stdin:
                child.stdin.write(pickle.dumps(sys.path) + pickle.dumps(work))
            yield child.stdout
        finally:
            child.kill()
