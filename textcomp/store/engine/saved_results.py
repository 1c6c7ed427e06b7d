"""The tables that `--store` keeps: which they are, and which texts they were computed from."""

import os
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textcomp.errors import TextcompError
from textcomp.safety.ledger import current_ledger
from textcomp.store.engine.connection import identifier, script
from textcomp.store.engine.table_scans import offered_table
from textcomp.tables.arrow import Stream, fetch
from textcomp.tables.table import Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def note_documents(connection: "DuckDBPyConnection", condition: str) -> None:
    """Enter in the run's ledger that it reads the documents of `db` that meet a condition."""
    query = script("results/sources").format(store="db.store", condition=condition)
    current_ledger().documents.append(fetch(connection.sql(query)))


def save_result(connection: "DuckDBPyConnection", name: str, table: Table) -> None:
    """Store a table of the running analysis, in place of an earlier result of that name."""
    if _is_taken(connection, name) and not _is_as_saved(connection, name):
        raise TextcompError(
            f"the database has a '{name}' that --store did not make, or that was changed since. "
            "Choose another name with --store-as, or drop it with `sql --write`."
        )
    kinds = getattr(table.exact, "types", None)  # of a SQL result, which Arrow may not have
    columns = [identifier(column) for column in table.names]
    if kinds:
        columns = [f"{each}::{kind} AS {each}" for each, kind in zip(columns, kinds, strict=True)]
    with offered_table(connection, table):
        connection.execute(
            f"CREATE OR REPLACE TABLE main.{identifier(name)} AS "
            f"SELECT {', '.join(columns)} FROM offered"
        )
    _forget(connection, name)
    _record(connection, name)
    ledger = current_ledger()
    files = [os.path.realpath(path) for path in ledger.paths if Path(path).is_file()]
    files += [text.content_hash() for text in ledger.texts]  # by which copies and pipes are known
    whole_files = {"corpus": [None] * len(files), "origin": files, "name": [None] * len(files)}
    for sources in (whole_files, *ledger.documents):
        _with_offered(connection, sources, script("results/add_sources"), [name])


def adopt_results(connection: "DuckDBPyConnection") -> None:
    """Record the tables that the migration from format 1 found to be results."""
    for (name,) in connection.execute("DELETE FROM store.results RETURNING name").fetchall():
        _record(connection, name)


def drop_results(connection: "DuckDBPyConnection", condition: str) -> list[str]:
    """Drop the results that came from the documents that meet a condition, and name them."""
    found = connection.execute(script("results/sources").format(store="store", condition=condition))
    # A run that read an archive knows only the archive's path.
    texts = [
        (corpus, str(place), name)
        for corpus, origin, content, name in found.fetchall()
        for place in (origin, content or origin, *Path(origin).parents)
    ]
    if not texts:
        return []
    columns = dict(zip(("corpus", "origin", "name"), zip(*texts, strict=True), strict=True))
    affected = [name for (name,) in _with_offered(connection, columns, script("results/affected"))]
    dropped = [name for name in affected if _is_as_saved(connection, name)]
    for name in affected:
        _forget(connection, name)
    for name in dropped:
        connection.execute(f"DROP TABLE main.{identifier(name)}")
    return dropped


def _is_taken(connection: "DuckDBPyConnection", name: str) -> bool:
    return bool(connection.execute(script("results/existing"), [name]).fetchall())


def _is_as_saved(connection: "DuckDBPyConnection", name: str) -> bool:
    found = connection.execute(script("results/existing"), [name]).fetchall()
    return bool(found and found[0][0]) and found[0][0] == _checksum(connection, name)


def _checksum(connection: "DuckDBPyConnection", name: str) -> str:
    query = script("results/checksum").format(table=identifier(name))
    return str(connection.execute(query).fetchall()[0][0])


def _record(connection: "DuckDBPyConnection", name: str) -> None:
    row = [name, _checksum(connection, name)]
    connection.execute("INSERT INTO store.results VALUES (?, ?)", row)


def _forget(connection: "DuckDBPyConnection", name: str) -> None:
    connection.execute("DELETE FROM store.results WHERE lower(name) = lower(?)", [name])
    connection.execute("DELETE FROM store.result_sources WHERE lower(result) = lower(?)", [name])


def _with_offered(
    connection: "DuckDBPyConnection", columns: Mapping[str, Any], sql: str, parameters: Any = None
) -> list[tuple[Any, ...]]:
    with closing(Stream(columns)) as stream:
        rows = connection.register("offered", stream).execute(sql, parameters).fetchall()
        connection.unregister("offered")
    return rows
