"""Remembers the readings of numbers, except where what is read must not be kept."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

Reading = TypeVar("Reading", bound=Callable[..., Any])
_is_forgetting = ContextVar("is_forgetting", default=False)


def remembered(read: Reading) -> Reading:
    """A cache for a function of a text's own numbers or words."""
    cached = lru_cache(maxsize=1 << 16)(read)

    @wraps(read)
    def reading(*arguments: Any, **options: Any) -> Any:
        return (read if _is_forgetting.get() else cached)(*arguments, **options)

    return cast(Reading, reading)


@contextmanager
def forgetting() -> Iterator[None]:
    """Nothing that this thread reads aloud meanwhile is cached."""
    token = _is_forgetting.set(True)
    try:
        yield
    finally:
        _is_forgetting.reset(token)
