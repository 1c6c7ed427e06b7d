"""Holds a plugin's own `open` and `replace` calls to the rules that `atomic_path` keeps."""

import functools
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from textcomp.errors import TextcompError
from textcomp.safety.databases import has_signature
from textcomp.safety.ledger import Identity, current_ledger, identity, input_error

_named: ContextVar[set[Identity] | None] = ContextVar("named", default=None)


@contextmanager
def watching(named: Iterable[Identity]) -> Iterator[None]:
    """Refuse writes to inputs and databases. A `named` file is an input once it has been read."""
    _install_hook()
    token = _named.set(set(named))
    try:
        yield
    finally:
        _named.reset(token)


@functools.cache
def _install_hook() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("open", "os.rename", "os.truncate") or (named := _named.get()) is None:
        return
    file = arguments[event == "os.rename"]
    if isinstance(file, int) or not (known := identity(file)):
        return
    path, ledger = Path(os.fsdecode(file)), current_ledger()
    if event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
        ledger.include(named & {known})
    elif known in ledger.read:
        raise input_error(path)
    elif has_signature(path):
        raise TextcompError("this is a database, and is not replaced. Write elsewhere.", file=path)
    else:
        named.discard(known)  # the plugin's own output, which it may read and write again
