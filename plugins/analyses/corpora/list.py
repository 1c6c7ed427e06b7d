"""`list`."""

import textcomp
from textcomp import Corpus, Result


def list_corpora(source: Corpus) -> Result:
    """Show each corpus's size, and which tags and counts are stored for it.

    Args:
        source: A database, or files and folders.

    Example:
        textcomp list texts.duckdb
    """
    return Result({"corpora": source.summary()})


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("list", list_corpora))
