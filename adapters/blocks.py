"""Heavy steps as blocks of work, so that one code path serves one core or many."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from ontorank.adapters.progress import progress

Result = TypeVar("Result")


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def row_blocks(row_count: int, rows_per_block: int) -> list[slice]:
    """Blocks that depend on the data alone, so that results do not depend on the machine."""
    starts = range(0, row_count, rows_per_block)
    return [slice(start, min(start + rows_per_block, row_count)) for start in starts]


def map_blocks(
    function: Callable[..., Result], blocks: Iterable[Any], *shared: Any, what: str
) -> Iterator[Result]:
    """`function(block, *shared)` for each block, in order, with few blocks in memory at once.

    The function is defined at the top of a module and changes none of its arguments.
    """
    total = len(blocks) if isinstance(blocks, Sized) else None
    if total == 1:
        return (function(block, *shared) for block in blocks)
    return iter(progress(_on_threads(function, blocks, shared), what, total))


def _on_threads(
    function: Callable[..., Result], blocks: Iterable[Any], shared: tuple[Any, ...]
) -> Iterator[Result]:
    workers = core_count()
    pool = ThreadPoolExecutor(workers)
    running: deque[Future[Result]] = deque()
    try:
        for block in blocks:
            running.append(pool.submit(function, block, *shared))
            if len(running) > workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
