"""Heavy steps run as blocks of work, so that one code path serves one core, many, or a cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

from ontorank.adapters.runtime.blas import blas_threads_for
from ontorank.adapters.runtime.progress import progress

Result = TypeVar("Result")
Other = TypeVar("Other")
Runner: TypeAlias = Callable[[Callable[..., Any], Iterable[Any], tuple[Any, ...]], Iterator[Any]]
"""A runner yields `function(block, *shared)` for each block, in order."""


class cached_unshared(cached_property[Result]):
    """A `cached_property` for objects that belong to one block.

    Python 3.11's own holds one lock for all instances, so blocks on threads would take turns.
    """

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None:
            return self
        value = instance.__dict__[self.attrname] = self.func(instance)
        return value


@dataclass(frozen=True, eq=False)
class Kept(Generic[Result]):
    """A large value that travels to a cluster once, for all steps that share nothing else."""

    value: Result
    unused: object = None
    """An object that the value refers to and no block needs. Workers find None in its place."""


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def row_blocks(row_count: int, rows_per_block: int) -> list[slice]:
    """Split the rows into slices. The split ignores the machine, so that results do too."""
    starts = range(0, row_count, rows_per_block)
    return [slice(start, min(start + rows_per_block, row_count)) for start in starts]


def even_blocks(row_count: int, most: int) -> list[slice]:
    """Split the rows into an even number of equal slices, unless they fill under a tenth of one."""
    count = 2 * -(-row_count // (2 * most)) if 10 * row_count > most else 1
    return row_blocks(row_count, max(-(-row_count // count), 1))


def together(first: Callable[[], Result], second: Callable[[], Other]) -> tuple[Result, Other]:
    """Call two independent functions, with the second on another thread if a core may be free."""
    if core_count() == 1 or _runner.get() is in_turn:
        return first(), second()
    with _threads(1) as pool:
        other = pool.submit(copy_context().run, second)
        return first(), other.result()


def map_blocks(
    function: Callable[..., Result],
    blocks: Iterable[Any],
    *shared: Any,
    what: str,
    local: bool = False,
    threads: bool = True,
) -> Iterator[Result]:
    """Yield `function(block, *shared)` for each block, in order, with few in memory at once.

    The function may run on another machine. It must therefore be defined at the top of a module,
    change none of its arguments, open none of the user's files, and return its warnings. Pass
    `local` for one that cannot, or whose arguments cost more to send than to use. One that holds
    the interpreter's lock gains only from a cluster, and so does without `threads`. `what` names
    the step on the progress bar.
    """
    run = _runner.get()
    if local and run is not in_turn:
        run = _on_threads
    if run is _on_threads and not threads:
        run = in_turn
    total = len(blocks) if isinstance(blocks, Sized) else None
    return iter(progress(run(function, blocks, shared), what, total))


@contextmanager
def blocks_run_by(runner: Runner) -> Iterator[None]:
    token = _runner.set(runner)
    try:
        yield
    finally:
        _runner.reset(token)


def in_turn(
    function: Callable[..., Result], blocks: Iterable[Any], shared: tuple[Any, ...]
) -> Iterator[Result]:
    """Run blocks one after another. This suits blocks within a block, as all cores are busy."""
    return (function(block, *shared) for block in blocks)


def _on_threads(
    function: Callable[..., Result], blocks: Iterable[Any], shared: tuple[Any, ...]
) -> Iterator[Result]:
    if isinstance(blocks, Sized) and len(blocks) == 1:
        # BLAS rounds differently on several threads, and a cluster's worker gives it one.
        with blas_threads_for(0):
            results = list(in_turn(function, blocks, shared))
        yield from results
        return
    workers = core_count()
    running: deque[Future[Result]] = deque()
    with _threads(workers, initializer=_runner.set, initargs=(in_turn,)) as pool:
        for block in blocks:
            running.append(pool.submit(function, block, *shared))
            if len(running) > workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@contextmanager
def _threads(count: int, **options: Any) -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(count, **options)
    with blas_threads_for(0):  # The cores are taken, and BLAS's own threads would spin for them.
        try:
            yield pool
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C waits for no block
            raise
        pool.shutdown()


_runner: ContextVar[Runner] = ContextVar("runner", default=_on_threads)
