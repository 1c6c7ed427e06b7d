"""Runs a function over items: in threads, in processes or on Dask workers."""

import pickle
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

from textcomp.errors import TextcompError, require
from textcomp.extend.registry import Registry
from textcomp.kernels.threads import in_order, limit_threads, thread_count, thread_pool

Item = TypeVar("Item")
Value = TypeVar("Value")

PROCESSES_AFTER = 0.6  # seconds of work that holds the GIL: about the cost of starting them
CONNECT_TIMEOUT = 10


def map_locally(
    function: Callable[[Item], Value],
    items: Iterable[Item],
    holds_gil: Callable[[Item], bool],
    registry: Registry,
) -> Iterator[Value]:
    """Work that holds the GIL runs in this thread, and moves to processes once it proves long."""
    spent = 0.0

    def submit(item: Item) -> "Future[Value]":
        nonlocal spent
        if thread_count() > 1 and not holds_gil(item):
            return threads.submit(function, item)
        if thread_count() > 1 and spent > PROCESSES_AFTER:
            import loky

            processes = loky.get_reusable_executor(
                thread_count(), timeout=5, initializer=_leave_interrupts
            )
            with _interrupts_blocked():
                return processes.submit(_run, registry, _pack(function), _pack(item))
        done: Future[Value] = Future()
        started = time.perf_counter()
        done.set_result(function(item))
        spent += time.perf_counter() - started
        return done

    with thread_pool() as threads:
        yield from in_order(submit, items, thread_count())


def map_on_cluster(
    function: Callable[[Item], Value], items: Iterable[Item], address: str, registry: Registry
) -> Iterator[Value]:
    """Dask reruns the tasks of a worker that dies, so `function` must be safe to repeat."""
    distributed = require("distributed", extra="dask", purpose="--scheduler")
    try:
        client = distributed.Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
        client.wait_for_workers(1, timeout=CONNECT_TIMEOUT)
    except (OSError, ValueError) as error:
        raise TextcompError(
            f"no Dask scheduler with a worker answers at {address}. Start `dask scheduler` "
            "and `dask worker`, or leave out --scheduler."
        ) from error
    with client:
        # One future holds the function and its data, so each worker fetches them once.
        packed = client.submit(bytes, _pack(function), pure=False)

        def submit(item: Item) -> Any:
            # An item goes through the scheduler, however large, so that it outlives any worker.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                return client.submit(_run, registry, packed, _pack(item), pure=False)

        try:
            yield from in_order(submit, items, 2 * sum(client.nthreads().values()))
        except (distributed.KilledWorker, distributed.client.FutureCancelledError) as error:
            raise TextcompError(f"the cluster lost a task ({error}). Check its logs.") from error


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """A process that starts meanwhile inherits this, which covers it until `_leave_interrupts`."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # or loky would start it, which lifts the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _leave_interrupts() -> None:
    """Ctrl-C reaches every process of the terminal, and only the first should answer it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _pack(value: object) -> bytes:
    import cloudpickle

    return cloudpickle.dumps(value)


def _run(registry: Registry, function: bytes, item: bytes) -> Any:
    """In a worker. Unpickling `registry` has loaded the plugins that the rest may refer to."""
    limit_threads(1)
    return pickle.loads(function)(pickle.loads(item))
