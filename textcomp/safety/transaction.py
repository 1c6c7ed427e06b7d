"""Holds a run's writes back until all of it has succeeded, so that a failure changes nothing."""

from collections.abc import Hashable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Value = TypeVar("Value")


class Pending(ExitStack):
    """Writes that are complete but for their commit."""

    def __init__(self) -> None:
        super().__init__()
        self.writes: dict[Hashable, Any] = {}


_pending: ContextVar[Pending | None] = ContextVar("pending", default=None)


@contextmanager
def transaction(*, alone: bool = False) -> Iterator[Pending]:
    """Commit the deferred writes at the end. Unless `alone`, it joins the transaction around it."""
    if (outer := _pending.get()) and not alone:
        yield outer
        return
    with Pending() as pending:
        token = _pending.set(pending)
        try:
            yield pending
        finally:
            _pending.reset(token)


@contextmanager
def deferred(write: AbstractContextManager[Value], key: Hashable) -> Iterator[Value]:
    """Enter a write that commits on exit, and put that exit off until the transaction ends.

    A later write with the same `key` goes on with the first.
    """
    if (pending := _pending.get()) and key in pending.writes:
        yield pending.writes[key]
        return
    with ExitStack() as entered:
        yield (value := entered.enter_context(write))
        if pending:
            pending.push(entered.pop_all())
            pending.writes[key] = value
