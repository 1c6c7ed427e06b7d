"""Cuts long documents into windows of equal length."""

from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.text.options import TextOptions

BYTES_PER_WORD = 16  # its id, and its part of the sentence as written


def cut_windows(database: Database, first: int, text: TextOptions) -> None:
    """Cut the documents from id `first` on, if `text` asks for windows."""
    if not text.window:
        return
    runtime, step = database.runtime, text.step or text.window
    cut = {"first": first, "size": text.window, "step": step}
    [(windows, rest)] = database.rows(script("window_totals").format(**cut))
    if step < text.window:
        runtime.resources.check_fits(
            BYTES_PER_WORD * text.window * windows,
            f"cutting {windows:,} overlapping windows",
            "Give a longer --step.",
        )
    if rest:
        runtime.notes.add(f"Left out {rest:,} words that come after a text's last window.")
    database.execute(script("windows").format(next=database.next_id("documents"), **cut))
