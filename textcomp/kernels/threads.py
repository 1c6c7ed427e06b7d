"""The process's thread budget, and a parallel map that keeps to it."""

import os
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")

_limit: int | None = None
_pools: dict[tuple[int, int], ThreadPoolExecutor] = {}
_users = Counter[tuple[int, int]]()  # of each pool


def thread_count() -> int:
    """How many threads may work at once."""
    if _limit:
        return _limit
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def limit_threads(threads: int | None) -> None:
    """Set how many threads may work at once; None for one on each processor."""
    global _limit
    _limit = threads


def blas_threads(most: int | None) -> AbstractContextManager[Any]:
    """Limit the BLAS libraries that are loaded, for a while."""
    if most is None:
        return nullcontext()
    from threadpoolctl import threadpool_limits

    return threadpool_limits(most, "blas")


@contextmanager
def thread_pool() -> Iterator[ThreadPoolExecutor]:
    """The calling thread's pool. Maps that feed each other share it: each thread holds memory."""
    key = threading.get_ident(), thread_count()
    _users[key] += 1
    try:
        yield _pools.setdefault(key, ThreadPoolExecutor(thread_count()))
    finally:
        _users[key] -= 1
        if not _users[key]:
            del _users[key]
            _pools.pop(key).shutdown()


def in_threads(function: Callable[[Item], Value], items: Iterable[Item]) -> Iterator[Value]:
    """`map` in parallel, for work that releases the GIL. Results keep their order."""
    if thread_count() == 1 or (isinstance(items, Sized) and len(items) == 1):
        yield from map(function, items)
        return
    with thread_pool() as pool:
        yield from in_order(lambda item: pool.submit(function, item), items, thread_count())


def in_order(
    submit: Callable[[Item], "Future[Value] | Any"], items: Iterable[Item], ahead: int
) -> Iterator[Value]:
    """Submit items, only `ahead` of the consumer so that memory stays flat, and yield results."""
    running: deque[Future[Value]] = deque()
    try:
        for item in items:
            running.append(submit(item))
            if len(running) > ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()
