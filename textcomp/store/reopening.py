"""Lets a result look into its texts after the analysis has closed them."""

from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

from textcomp.errors import TextcompError
from textcomp.store.corpus import Corpus
from textcomp.store.engine.connection import explained
from textcomp.store.formats.files import attach

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
ATTACHED = "SELECT coalesce(path, '') FROM duckdb_databases() WHERE database_name = 'db'"


def reopening(corpus: Corpus, function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """A function that reads `corpus`, made to work after that is closed too.

    Texts from files stay in memory as long as the function is kept. A database is opened again.
    """
    database = corpus.database
    if corpus.is_temporary:
        corpus.is_kept = True
        return function
    path = Path(database.value(ATTACHED))
    opened_at = path.stat().st_mtime_ns

    def reopened(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Answer:
        if database.value(ATTACHED):
            return function(*arguments, **keywords)
        if not path.exists() or path.stat().st_mtime_ns != opened_at:
            raise TextcompError("it has changed since the analysis. Run that again.", file=path)
        with explained(), corpus:
            attach(database.connection, path, corpus.runtime)
            database.execute("SET search_path = 'memory.main,db.main'")
            return function(*arguments, **keywords)

    return reopened
