"""Blocks of work are sent here to a dask.distributed cluster.

All that travels is pickled here and opened only on a worker, so the scheduler needs no ontorank.
"""

from __future__ import annotations

import pickle
import pkgutil
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import partial
from io import BytesIO
from types import NoneType
from typing import TYPE_CHECKING, Any, TypeAlias
from uuid import uuid4
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.errors import OntorankError, ServiceError
from ontorank.adapters.runtime.blas import blas_threads_for
from ontorank.adapters.runtime.blocks import Kept, blocks_run_by, in_turn
from ontorank.adapters.runtime.progress import working
from ontorank.adapters.version import VERSION

if TYPE_CHECKING:
    from distributed import Client, Future

Pickled: TypeAlias = NDArray[np.uint8]
"""Dask passes an array on as it is. It would copy bytes several times, at five times the cost."""

Step: TypeAlias = Callable[[], Any]
"""Calling a step unpickles the arguments that its blocks share."""

CONNECTING_SECONDS = 10
SECONDS_WITHOUT_WORKERS = 60
"""This is long enough to restart a dead worker, or for a cluster to grow from nothing."""

# The queue is long, since Dask drops a worker's copy of the shared arguments when it runs empty.
_AHEAD, _BYTES_AHEAD = 2000, 128 << 20
_BLOCKS_PER_THREAD = 2  # the least that is queued, however large the blocks are
_NEEDED = f"each worker needs ontorank {VERSION}"

_opened: WeakKeyDictionary[Step, Any] = WeakKeyDictionary()
_opening = threading.Lock()


@contextmanager
def cluster(scheduler: Client | str) -> Iterator[None]:
    """Run the heavy steps of every job in a `with` block on the workers of a Dask cluster.

    Parameters
    ----------
    scheduler : distributed.Client or str
        A client, which is left open, or a scheduler's address such as "tcp://HOST:8786". Each
        worker needs the same version of ontorank.

    Returns
    -------
    context manager
        Jobs inside it give the same results as they do on one machine.

    Examples
    --------
    >>> import ontorank
    >>> def align_on(address):
    ...     with ontorank.cluster(address):
    ...         return ontorank.align("humanoid-a", "humanoid-b")
    """
    try:
        import dask
        from distributed import Client
    except ImportError:
        advice = "install ontorank with its extra [cluster]"
        raise OntorankError(f"a cluster needs Dask: {advice}") from None
    # Dask advises scattering large data, but what is scattered dies with its worker.
    without_advice = {"distributed.admin.large-graph-warning-threshold": "1 PB"}
    with dask.config.set(without_advice), ExitStack() as stack:
        with working("connecting to the cluster"):
            if not isinstance(scheduler, Client):
                scheduler = _connect(scheduler)
                stack.callback(scheduler.close)
            workers = _Workers(scheduler)
            workers.check()
        stack.enter_context(blocks_run_by(workers.run))
        yield


def _connect(address: str) -> Client:
    from distributed import Client

    if not address:  # Dask would start a cluster of its own
        raise ServiceError("the cluster's address is empty")
    try:
        return Client(address, timeout=CONNECTING_SECONDS, set_as_default=False, name="ontorank")
    except OSError:
        raise ServiceError(f"{address}: no Dask scheduler answers there") from None
    except (ValueError, TypeError, RuntimeError, ImportError) as error:
        hint = "expected a Dask scheduler's address, such as tcp://HOST:8786"
        raise ServiceError(f"{address}: {hint} ({error})") from None


class _Workers:
    def __init__(self, client: Client) -> None:
        if client.status != "running":
            raise ServiceError(f"the Dask client is {client.status}")
        self._client, self._address = client, client.scheduler.address
        self._kept: WeakKeyDictionary[Kept[Any], Future] = WeakKeyDictionary()

    def check(self) -> None:
        """Refuse workers without this version. Those that join later are checked by each block."""
        name = "ontorank.adapters.version:VERSION"
        with self._failures_in_words():
            versions = self._client.run(pkgutil.resolve_name, name, on_error="return")
        for worker, version in sorted(versions.items()):
            if isinstance(version, ImportError):
                raise ServiceError(f"the worker {worker} has no ontorank; {_NEEDED}")
            if isinstance(version, str) and version != VERSION:
                raise ServiceError(f"the worker {worker} has ontorank {version}; {_NEEDED}")

    def run(
        self, function: Callable[..., Any], blocks: Iterable[Any], shared: tuple[Any, ...]
    ) -> Iterator[Any]:
        step = self._step(shared)
        task = _block_task(VERSION)
        name = f"ontorank-{function.__name__.strip('_').replace('_', '-')}"
        least = _BLOCKS_PER_THREAD * self._threads()
        running: deque[tuple[Future, int]] = deque()
        weight = 0
        try:
            for block in (_pickled((function, block)) for block in blocks):
                running.append((self._submit(name, task, step, block), len(block)))
                weight += len(block)
                while len(running) > least and (weight > _BYTES_AHEAD or len(running) > _AHEAD):
                    future, size = running.popleft()
                    weight -= size
                    yield self._result(future)
            while running:
                yield self._result(running.popleft()[0])
        finally:  # a traceback may hold them for long, and the workers would go on
            for future, _ in running:
                future.release()
            if step not in self._kept.values():
                step.release()

    def _step(self, shared: tuple[Any, ...]) -> Future:
        kept = shared[0] if len(shared) == 1 and isinstance(shared[0], Kept) else None
        if kept and kept in self._kept:
            return self._kept[kept]
        # As a task's result, the step reaches each worker once, and is made again if it is lost.
        # The wrapping hides its size, for which Dask would keep every block on its first holder.
        pickled = _pickled(shared, kept and kept.unused)
        step = self._submit("ontorank-shared", partial, pickle.loads, pickled)
        if kept:
            self._kept[kept] = step
        return step

    def _submit(self, name: str, function: Callable[..., Any], *arguments: Any) -> Future:
        with self._failures_in_words():
            return self._client.submit(function, *arguments, key=f"{name}-{uuid4().hex}")

    def _result(self, future: Future) -> Any:
        with self._failures_in_words(), ExitStack() as stack:
            stack.callback(future.release)
            while not future.done():
                try:
                    future.exception(timeout=1)
                except TimeoutError:
                    self._threads()
            return pickle.loads(future.result())

    def _threads(self) -> int:
        """Return how many blocks the workers can run at once, waiting if there is no worker."""
        with self._failures_in_words(), working("waiting for a worker"):
            deadline = time.monotonic() + SECONDS_WITHOUT_WORKERS
            while not (threads := sum(self._client.nthreads().values())):
                if time.monotonic() > deadline:
                    cause = f"has had no workers for {SECONDS_WITHOUT_WORKERS} s"
                    raise ServiceError(f"the cluster at {self._address} {cause}")
                time.sleep(0.2)
            return threads

    @contextmanager
    def _failures_in_words(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            cause = "several workers died on the same block; they may need more memory"
            raise ServiceError(f"the cluster at {self._address}: {cause}") from None
        except ImportError as error:
            raise ServiceError(f"on a worker: {error}; {_NEEDED}") from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise ServiceError(f"lost the cluster at {self._address}") from None


def _pickled(value: object, left_out: object = None) -> Pickled:
    class Pickler(pickle.Pickler):
        def reducer_override(self, part: object) -> Any:
            return (NoneType, ()) if part is left_out else NotImplemented

    Pickler(stream := BytesIO(), protocol=5).dump(value)
    return np.frombuffer(stream.getvalue(), np.uint8)


def _block_task(version: str) -> Callable[[Step, Pickled], Pickled]:
    """Return a closure, which travels as code, so that a worker without ontorank can say so."""

    def task(step: Step, block: Pickled) -> Pickled:
        from ontorank.adapters.version import VERSION as installed

        if installed != version:
            raise ImportError(f"found ontorank {installed}")
        from ontorank.adapters.runtime.cluster import run_block

        return run_block(step, block)

    return task


def run_block(step: Step, block: Pickled) -> Pickled:
    """Run one block on a worker. Each step is unpickled once, and forgotten when Dask drops it."""
    with _opening:
        if step not in _opened:
            _opened[step] = step()
        shared = _opened[step]
    function, work = pickle.loads(block.data)
    with blocks_run_by(in_turn), blas_threads_for(0):  # as on one machine: a block has one core
        return _pickled(function(work, *shared))
