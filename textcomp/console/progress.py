"""Progress bars, for people only."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from textcomp.tables.cells import printable

if TYPE_CHECKING:
    from rich.progress import Progress

DELAY = 0.5  # seconds; a quicker step shows nothing and never imports rich
_one_bar = threading.Lock()


@contextmanager
def terminal_progress(description: str, total: float | None) -> Iterator[Callable[..., None]]:
    """Yield `advance(n)`. A slow step gets a bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty() or not _one_bar.acquire(blocking=False):
        yield lambda n=1: None
        return
    done, finished = 0.0, threading.Event()

    def advance(n: float = 1) -> None:
        nonlocal done
        done += n

    def draw() -> None:
        if not finished.wait(DELAY):
            with _bar() as bar:
                task = bar.add_task(printable(description), total=total, completed=int(done))
                while not finished.wait(0.1):
                    bar.update(task, completed=done, refresh=True)

    drawer = threading.Thread(target=draw, daemon=True)
    drawer.start()
    try:
        yield advance
    finally:
        finished.set()
        drawer.join()
        _one_bar.release()


def _bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
