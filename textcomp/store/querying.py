"""Runs a user's SQL without changing anything."""

import itertools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from textcomp.errors import TextcompError
from textcomp.ragged import Coded
from textcomp.store.connection import explained, identifier
from textcomp.store.database import Database, table_of
from textcomp.tables.table import Column, Columns, Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

HELD_ROWS = 100_000  # a larger result stays in DuckDB, which can spill it, and is streamed
READING = ("SELECT", "EXPLAIN", "PRAGMA", "CALL", "SET", "VARIABLE_SET", "MULTI")

_results = itertools.count()


def run_query(database: Database, sql: str, parameters: Any) -> Table:
    connection = database.connection
    with explained():
        statements = connection.extract_statements(sql)
        if not statements:
            raise TextcompError("the query is empty. Try: SELECT * FROM documents")
        for statement in statements:
            is_temporary = re.match(r"(?i)\s*create\s+(or\s+replace\s+)?temp", statement.query)
            if statement.type.name not in READING and not is_temporary:
                raise TextcompError(
                    "this SQL writes, and the database is open read-only. Give --write to change "
                    "it, or --output to save the rows."
                )
        *earlier, last = statements
        for statement in earlier:
            connection.execute(statement.query)
        if parameters is not None or last.type.name != "SELECT":
            return table_of(connection.execute(last.query, parameters))
        name = f"memory.scratch.result_{next(_results)}"
        connection.execute(f"CREATE TABLE {name} AS FROM query(?)", [last.query])
        if (length := database.value(f"SELECT count(*) FROM {name}")) > HELD_ROWS:
            return _streamed(database, name, length)
        table = database.query(f"FROM {name}")
        database.execute(f"DROP TABLE {name}")
        return table


def _streamed(database: Database, name: str, length: int) -> Table:
    names = database.query(f"FROM {name} LIMIT 0").names
    kinds = [str(kind) for kind in database.connection.sql(f"FROM {name}").types]
    cursor = database.connection.cursor
    # Parquet has no intervals or unions.
    casts = ["::VARCHAR" if re.search("INTERVAL|UNION", kind) else "" for kind in kinds]
    listed = ", ".join(f"#{n + 1}{cast} AS {identifier(names[n])}" for n, cast in enumerate(casts))

    def blocks() -> Iterator[Columns]:
        queries = (f"SELECT #{n + 1} FROM {name}" for n in range(len(names)))
        columns = [_blocks_of(cursor(), *each) for each in zip(queries, kinds, strict=True)]
        return (dict(zip(names, block, strict=True)) for block in zip(*columns, strict=True))

    table = Table.streamed(names, length, blocks)
    table.exact = lambda: cursor().sql(f"SELECT {listed} FROM {name}").to_arrow_reader(HELD_ROWS)
    return table


def _blocks_of(cursor: "DuckDBPyConnection", query: str, kind: str) -> Iterator[Column]:
    """One column. Strings and numbers come through Arrow, without a Python object for each cell."""
    if kind not in ("VARCHAR", "DOUBLE", "INTEGER", "BIGINT"):
        cursor.execute(query)
        while rows := cursor.fetchmany(HELD_ROWS):
            yield [value for (value,) in rows]
        return
    for array in (batch.column(0) for batch in cursor.sql(query).to_arrow_reader(HELD_ROWS)):
        if kind == "VARCHAR":
            coded = array.dictionary_encode(null_encoding="encode")
            yield Coded(coded.dictionary.to_pylist(), coded.indices.to_numpy())
        elif kind == "DOUBLE" or not array.null_count:
            yield array.to_numpy(zero_copy_only=False)
        else:
            yield array.to_pylist()
