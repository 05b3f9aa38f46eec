"""A function is run in another process here, since parsing holds the interpreter's lock."""

import os
import pickle
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, TypeAlias, TypeVar

from ontorank.adapters.runtime.progress import Clock

Result = TypeVar("Result")
_Outcome: TypeAlias = tuple[Any, Exception | None, list[Any]]
"""A function's result, its error, and its warnings."""

_WORKER = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    f"from {__name__} import outcome_of; "
    "sys.stdout.buffer.write(pickle.dumps(outcome_of(pickle.load(sys.stdin.buffer))))"
)


def can_fork() -> bool:
    """Forking is quick, but not safe on macOS, nor while another thread may hold a lock."""
    threads = sum(not isinstance(thread, Clock) for thread in threading.enumerate())
    return sys.platform == "linux" and threads == 1


def can_spawn() -> bool:
    """Tell whether `sys.executable` is Python, and not a program that embeds it."""
    name = os.path.basename(sys.executable or "")  # noqa: PTH119
    return name.lower().startswith(("python", "pypy")) and not hasattr(sys, "frozen")


@contextmanager
def started(work: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Start the work, and yield a function that waits for its result, warnings and error.

    If the other process cannot start or is killed, that function does the work itself.
    """

    def wait() -> Result:
        try:
            result, error, caught = receive()
        except (EOFError, OSError, pickle.UnpicklingError):
            return work()
        for message in caught:
            warnings.warn(message, stacklevel=2)
        if error:
            raise error
        return result

    with ExitStack() as cleanup:
        receive = (_fork if can_fork() else _spawn)(work, cleanup)
        yield wait


def outcome_of(work: Callable[[], Any]) -> _Outcome:
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            result, error = work(), None
        except Exception as raised:
            result, error = None, raised
    return result, error, [warning.message for warning in caught]


def _fork(work: Callable[[], Any], cleanup: ExitStack) -> Callable[[], _Outcome]:
    from multiprocessing import get_context

    def answer() -> None:
        receiver.close()
        with suppress(BaseException):  # Ctrl-C, or the parent's death, is no cause for a traceback
            sender.send(outcome_of(work))

    context = get_context("fork")
    receiver, sender = context.Pipe()
    cleanup.enter_context(receiver)
    child = context.Process(target=answer)
    # Python warns of a numerical library's idle threads, which hold no lock that the work needs.
    # The AssertionError comes in a worker of the user's own pool, which may have no children.
    with sender, warnings.catch_warnings(action="ignore"), suppress(OSError, AssertionError):
        child.start()
        cleanup.callback(child.join)
        cleanup.callback(child.kill)
    return receiver.recv


def _spawn(work: Callable[[], Any], cleanup: ExitStack) -> Callable[[], _Outcome]:
    """`multiprocessing` would run the user's script again, which few scripts are written for."""
    from subprocess import DEVNULL, PIPE, Popen

    command = [sys.executable, "-P", "-c", _WORKER]
    child: Any = cleanup.enter_context(Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL))
    cleanup.callback(child.kill)
    with suppress(OSError), child.stdin:
        child.stdin.write(pickle.dumps(sys.path) + pickle.dumps(work))
    return partial(pickle.load, child.stdout)
