"""What `--store` and `--save` keep in a database, and which texts it was computed from."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textcomp.errors import TextcompError
from textcomp.reading.inputs import file_input
from textcomp.safety.databases import has_signature
from textcomp.safety.ledger import current_ledger
from textcomp.store.engine.connection import identifier, literal, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.table_scans import offered_table
from textcomp.tables.arrow import fetch
from textcomp.tables.table import Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# How SQL gets past the views that --corpus and --where narrow.
UNNARROWED = re.compile(r'\b(db|store)"?\s*\.|\bquery_table\b')
ANY_TEXT = {"corpus": [None], "origin": [None], "name": [None]}
SAVED_LISTS = ("lexicon", "command_list")  # rows of main.lexicons and main.command_lists


def note_documents(connection: "DuckDBPyConnection", condition: str) -> None:
    """Enter in the run's ledger that it reads the documents of `db` that meet a condition."""
    query = script("results/sources").format(store="db.store", condition=condition)
    current_ledger().documents.append((fetch(connection.sql(query)), False))


def note_query(database: Database, sql: str, *, is_narrowed: bool) -> None:
    """Enter what a query may read of `db` besides the chosen documents, judging by its words."""
    sql = sql.lower()

    def named(query: str) -> list[str]:
        return [name for (name,) in database.rows(query) if name.lower() in sql]

    stored = database.rows("SELECT name FROM db.store.results")
    tables = {name: name.partition(":")[0] if _saved_list(name) else name for (name,) in stored}
    note_results(database, [name for name, table in tables.items() if table.lower() in sql])
    if not is_narrowed or UNNARROWED.search(sql) or named(script("results/own_queries")):
        current_ledger().documents.append((ANY_TEXT, True))


def note_results(database: Database, names: list[str]) -> None:
    """Enter that the run reads some stored results, and so the texts that they came from."""
    query = "SELECT DISTINCT corpus, origin, name FROM db.store.result_sources WHERE result IN ?"
    if names and (rows := database.rows(query, [names])):
        current_ledger().documents.append((_columns(rows), True))


def save_result(database: Database, name: str, table: Table) -> None:
    """Store a table of the running analysis, in place of an earlier result of that name."""
    if _is_taken(database, name) and not _is_as_saved(database, name):
        raise TextcompError(
            f"the database has a '{name}' that --store did not make, or that was changed since. "
            "Choose another name with --store-as, or drop it with `sql --write`."
        )
    kinds = getattr(table.exact, "types", None)  # of a SQL result, which Arrow may not have
    columns = [identifier(column) for column in table.names]
    if kinds:
        columns = [f"{each}::{kind} AS {each}" for each, kind in zip(columns, kinds, strict=True)]
    with offered_table(database.connection, table):
        database.execute(
            f"CREATE OR REPLACE TABLE main.{identifier(name)} AS "
            f"SELECT {', '.join(columns)} FROM offered"
        )
    record_result(database, name)


def record_result(database: Database, name: str) -> None:
    """Record what was just stored, with all that the running analysis has read."""
    _forget(database, name)
    _record(database, name)
    ledger = current_ledger()
    files = [os.path.realpath(path) for path in ledger.paths if Path(path).is_file()]
    read = {text.origin: text for text in ledger.texts if text.path}
    others = [file_input(f) for f in files if f not in read and not has_signature(Path(f))]
    files += [each.content_hash() for each in (*ledger.texts, *others)]  # copies and pipes share it
    whole_files = {"corpus": [None] * len(files), "origin": files, "name": [None] * len(files)}
    for sources, is_hashed in ((whole_files, False), *ledger.documents):
        parameters = {"result": name, "is_hashed": is_hashed}
        with database.offered(sources):
            database.execute(script("results/add_sources"), parameters)


def adopt_results(database: Database) -> None:
    """Record the tables that the migration from format 1 found to be results."""
    for (name,) in database.rows("DELETE FROM store.results RETURNING name"):
        _record(database, name)


def sources_of(condition: str) -> str:
    """A query for the corpus, file, content and name of the documents that meet a condition."""
    return script("results/sources").format(store="store", condition=condition)


def drop_results(database: Database, sources: str) -> list[str]:
    """Drop the results that came from the texts in a query like `sources_of`, and name them."""
    # A run that read an archive knows only the archive's path.
    texts = [
        (corpus, str(place), name)
        for corpus, origin, content, name in database.rows(sources)
        for place in (origin, content or origin, *Path(origin).parents)
    ]
    if not texts:
        return []
    with database.offered(_columns(texts)):
        affected = [name for (name,) in database.rows(script("results/affected"))]
    dropped = [name for name in affected if _is_as_saved(database, name)]
    for name in affected:
        _forget(database, name)
    for name in dropped:
        drop = "DELETE FROM" if _saved_list(name) else "DROP TABLE"
        database.execute(f"{drop} {_rows(name)}")
    return dropped


def _columns(sources: Iterable[tuple[Any, ...]]) -> dict[str, Any]:
    return dict(zip(ANY_TEXT, zip(*sources, strict=True), strict=True))


def _saved_list(name: str) -> bool:
    return name.startswith(tuple(f"{kind}:" for kind in SAVED_LISTS))


def _rows(name: str) -> str:
    """What follows FROM in a query for a result's rows."""
    if not _saved_list(name):
        return f"main.{identifier(name)}"
    kind, _, own = name.partition(":")
    return f"main.{kind}s WHERE {kind} = {literal(own)}"


def _is_taken(database: Database, name: str) -> bool:
    return bool(database.rows(script("results/existing"), [name]))


def _is_as_saved(database: Database, name: str) -> bool:
    if not _saved_list(name):
        saved = database.value(script("results/existing"), [name])
    elif _is_taken(database, f"{name.partition(':')[0]}s"):
        saved = database.value("SELECT checksum FROM store.results WHERE name = ?", [name])
    else:
        return False
    return bool(saved) and saved == _checksum(database, name)


def _checksum(database: Database, name: str) -> str:
    query = script("results/checksum").format(rows=_rows(name))
    return str(database.value(query))


def _record(database: Database, name: str) -> None:
    row = [name, _checksum(database, name)]
    database.execute("INSERT INTO store.results VALUES (?, ?)", row)


def _forget(database: Database, name: str) -> None:
    for table, column in ("results", "name"), ("result_sources", "result"):
        is_same = f"{column} = ?" if _saved_list(name) else f"lower({column}) = lower(?)"
        database.execute(f"DELETE FROM store.{table} WHERE {is_same}", [name])
