"""Progress bars, for people only."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from textcomp.tables.cells import printable

DELAY = 0.5  # seconds; a quicker step shows nothing and never imports rich
_one_bar = threading.Lock()


@contextmanager
def terminal_progress(description: str, total: float | None) -> Iterator[Callable[..., None]]:
    """Yield `advance(n)`. A slow step gets a bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty() or not _one_bar.acquire(blocking=False):
        yield lambda n=1: None
        return
    done, finished, started = 0.0, threading.Event(), time.monotonic()

    def advance(n: float = 1) -> None:
        nonlocal done
        done += n

    def draw() -> None:
        if finished.wait(DELAY):
            return
        from rich import console, progress

        with progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.fields[outlook]}", markup=False),
            console=console.Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        ) as bar:
            task = bar.add_task(printable(description), True, total, int(done), outlook="")
            while not finished.wait(0.1):
                outlook = time_left(done, total, time.monotonic() - started)
                bar.update(task, completed=done, outlook=outlook, refresh=True)

    drawer = threading.Thread(target=draw, daemon=True)
    drawer.start()
    try:
        yield advance
    finally:
        finished.set()
        drawer.join()
        _one_bar.release()


def time_left(done: float, total: float | None, seconds: float) -> str:
    """How long the rest will take at the pace so far."""
    if not (done and total):
        return ""
    left = max(seconds * (total - done) / done, 0)
    return f"about {left / 60:,.0f} minutes left" if left >= 90 else f"about {left:.0f} s left"
