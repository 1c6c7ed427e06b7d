"""The `textcomp` command: turns a run's outcome into a message and an exit status.

It imports little, so that signals are handled from the start.
"""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn

from textcomp.console import signals
from textcomp.errors import TextcompError, UsageError

CLOSED_PIPE = 141  # as shells report SIGPIPE


def run() -> NoReturn:
    signals.leave_at_once()
    gc.set_threshold(1_000_000)  # imports make many objects and hardly any garbage
    # Idle OpenBLAS threads spin for 2^this cycles. The usual 28 takes a core from our own threads.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    try:
        status = main(sys.argv[1:])
    except Exception as error:
        if os.environ.get("TEXTCOMP_DEBUG"):
            raise
        cause = f"{type(error).__name__}: {error}"
        status = _complain(f"internal error ({cause}). Set TEXTCOMP_DEBUG=1 for the traceback.", 1)
    gc.freeze()  # so that leaving does not sweep them all
    try:
        sys.stdout.flush()
    except OSError:  # or Python would report it again on leaving
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def main(words: list[str]) -> int:
    """Run a command line and return its exit status."""
    from textcomp.console.dispatch import dispatch

    try:
        try:
            failure = dispatch(words)
        finally:
            signals.hold_off()
    except SystemExit as stop:  # after --help
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return _complain("interrupted.", signals.exit_status())
    except BrokenPipeError:
        return CLOSED_PIPE
    except TextcompError as error:
        return _complain(str(error), 2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        return _complain("out of memory. Use fewer texts, or fewer features with --top.", 1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _complain(f"{place}{error.strerror or error}. Check the path and the disk.", 1)
    return _complain(failure, 1) if failure else 0


def _complain(message: str, status: int) -> int:
    from textcomp.tables.cells import printable

    with suppress(OSError):  # the terminal may be gone
        print(f"textcomp: {printable(' '.join(message.splitlines()))}", file=sys.stderr)
    return status
