"""Ctrl-C, SIGTERM and SIGHUP: each stops the run in good order, unless it is being committed."""

import os
import signal
from collections.abc import Callable
from typing import Any, NoReturn

STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]

received: list[int] = []  # libraries turn an interrupt into other errors, or swallow it
_handled: list[int] = []


def exit_status() -> int:
    """As shells report a signal."""
    return 128 + (received[0] if received else signal.SIGINT)


def leave_at_once() -> None:
    """For start-up, when there is nothing to undo."""
    _handled[:] = [number for number in STOPS if signal.getsignal(number) != signal.SIG_IGN]
    _handle(_leave)


def unwind() -> None:
    _handle(_interrupt)


def hold_off() -> None:
    """From here on the run finishes, so that its exit status tells what happened."""
    _handle(signal.SIG_IGN)
    if received:
        raise KeyboardInterrupt


def _handle(handler: Callable[[int, Any], None] | signal.Handlers) -> None:
    for number in _handled:
        signal.signal(number, handler)


def _leave(number: int, frame: Any) -> NoReturn:
    os.write(2, b"textcomp: interrupted.\n")
    os._exit(128 + number)


def _interrupt(number: int, frame: Any) -> NoReturn:
    received.append(number)
    raise KeyboardInterrupt
