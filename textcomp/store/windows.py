"""Cuts long documents into windows of equal length."""

from textcomp.store.connection import script
from textcomp.store.database import Database
from textcomp.text.options import TextOptions


def cut_windows(database: Database, first: int, text: TextOptions) -> None:
    """Cut the documents from id `first` on, if `text` asks for windows."""
    if size := text.window:
        sizes = "SELECT sum(tokens % ?) FROM store.documents WHERE id >= ? AND tokens > ?"
        if rest := database.value(sizes, [size, first, size]):
            database.runtime.notes.add(
                f"Left out {rest:,} words that come after a text's last window."
            )
        following = database.next_id("documents")
        database.execute(script("windows").format(first=first, size=size, next=following))
