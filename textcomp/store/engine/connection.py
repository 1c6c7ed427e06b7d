"""Connections to DuckDB, the SQL files, and DuckDB's errors in one line."""

import functools
import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import textcomp_sql

from textcomp.errors import TextcompError
from textcomp.kernels.threads import thread_count
from textcomp.resources import Resources
from textcomp.safety.scratch import scratch_folder

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

SQL_FOLDER = Path(textcomp_sql.__file__).parent
ADVICE = {
    "OutOfMemoryException": "Raise --memory-limit, or use fewer --threads.",
    "IOException": "Check the path and the free space on the disk.",
    "TransactionException": "Nothing was changed. Check the free space on the disk.",
}

_spills = itertools.count()


def connect(resources: Resources, memory: int | None = None) -> "DuckDBPyConnection":
    """An in-memory DuckDB that downloads nothing and spills to a private temporary folder."""
    import duckdb

    memory = min(memory or resources.database_memory, resources.database_memory)
    settings: dict = {
        "threads": thread_count(),
        "memory_limit": f"{memory}B",
        "temp_directory": f"{scratch_folder()}/spill-{next(_spills)}",
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
    }
    connection = duckdb.connect(config=settings)
    connection.execute("SET enable_progress_bar = false; SET python_enable_replacements = false")
    return connection


@functools.cache
def script(name: str) -> str:
    """The text of a file in `sql/`, or of a folder's files in order of name."""
    files = sorted((SQL_FOLDER / name).glob("*.sql")) or [SQL_FOLDER / f"{name}.sql"]
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def explained(context: str = "", way_out: str = "Check the SQL.") -> Iterator[None]:
    """Turn DuckDB's errors into ours. DuckDB is not imported for this."""
    try:
        yield
    except Exception as error:
        kind = type(error)
        is_interrupt = kind.__name__ == "InterruptException" or str(error) == "Query interrupted"
        if is_interrupt or isinstance(error.__cause__, KeyboardInterrupt):
            raise KeyboardInterrupt from error
        if "duckdb" not in kind.__module__:
            raise
        cause = re.split(r"\n+LINE \d|\nPossible solutions|\nStack Trace", str(error))[0]
        advice = ADVICE.get(kind.__name__, way_out)
        raise TextcompError(f"{context}{' '.join(cause.split()).rstrip('.')}. {advice}") from error
