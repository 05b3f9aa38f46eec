"""Keeps small linear algebra on one thread.

The threads of a BLAS library wait for each other by spinning. Many small products gain nothing
from them, and on a busy machine take many times as long.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

_FEWEST_THREADED_CELLS = 1 << 23  # a product with this matrix takes several milliseconds

# The limit holds for the whole process, so the first user sets it and the last one lifts it.
_lock, _limit, _users = Lock(), ExitStack(), 0


@contextmanager
def blas_threads_for(cells: int) -> Iterator[None]:
    """Limit BLAS to one thread within the block, unless its largest matrix has many `cells`."""
    global _users
    if cells >= _FEWEST_THREADED_CELLS:
        yield
        return
    with _lock:
        if not _users:
            _limit.enter_context(_libraries().limit(limits=1))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


@cache
def _libraries() -> Any:
    """Find the loaded BLAS libraries, of which NumPy's is the one that matters."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
