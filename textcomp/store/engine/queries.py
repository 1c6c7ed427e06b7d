"""Runs a user's SQL, and gives its rows as a table that keeps SQL's types."""

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from textcomp.errors import TextcompError
from textcomp.ragged import Coded
from textcomp.store.engine.connection import explained, identifier, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.query_guards import check_reading, check_writing, noting_reads
from textcomp.store.engine.saved_results import note_query
from textcomp.tables.arrow import fetch
from textcomp.tables.table import Column, Columns, Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

HELD_ROWS = 100_000  # a larger result stays in DuckDB, which can spill it, and is streamed
NOT_PORTABLE = re.compile(r"\b(INTERVAL|UNION|VARIANT|BIT|BIGNUM)\b")  # to Arrow or Parquet

_results = itertools.count()


@dataclass(frozen=True)
class ExactRows:
    """Gives a result as an Arrow stream. `types` are SQL's own, some of which Arrow lacks."""

    stream: Callable[[], Any]
    types: list[str]

    def __call__(self) -> Any:
        return self.stream()


def run_query(
    database: Database, sql: str, parameters: Any = None, *, write: bool = False
) -> Table:
    """Run some statements and return the rows of the last. Unless `write`, they can only read."""
    connection = database.connection
    with explained():
        statements = connection.extract_statements(sql)
        if not statements:
            raise TextcompError("the query is empty. Try: SELECT * FROM documents")
        for statement in statements:
            (check_writing if write else check_reading)(statement.query)
        if database.value("SELECT path FROM duckdb_databases() WHERE database_name = 'db'"):
            note_query(database, sql, is_narrowed=not write)
        *earlier, last = statements
        # A transaction writes to one database only, but may always make temporary tables.
        name = f"{'temp.main' if write else 'memory.scratch'}.result_{next(_results)}"
        table = f"{'TEMP ' * write}TABLE {name}"
        with noting_reads(connection, lock=not write):
            for statement in earlier:
                connection.execute(statement.query)
            if last.type.name == "SELECT" and parameters is None and not write:
                connection.execute(f"CREATE {table} AS FROM query(?)", [last.query])
            elif (rows := connection.sql(last.query, params=parameters)) is not None:
                connection.register("_answer", rows).execute(f"CREATE {table} AS FROM _answer")
                connection.unregister("_answer")
            else:
                return Table({})
        length = database.value(f"SELECT count(*) FROM {name}")
        if length > HELD_ROWS and not write:
            return _streamed(connection, name, length)
        return _held(database, name)


def _held(database: Database, name: str) -> Table:
    import nanoarrow as na
    from nanoarrow.c_array_stream import CArrayStream

    table = database.query(f"FROM {name}")
    query, types = _portable(database.connection, name)
    with na.c_array_stream(database.connection.sql(query)) as stream:
        schema, blocks = stream.get_schema(), list(stream)
    table.exact = ExactRows(lambda: CArrayStream.from_c_arrays(blocks, schema), types)
    database.execute(f"DROP TABLE {name}")
    return table


def _streamed(connection: "DuckDBPyConnection", name: str, length: int) -> Table:
    names = connection.sql(f"FROM {name}").columns
    query, types = _portable(connection, name)

    renamed = f"{name} t({', '.join(f'c{n}' for n in range(len(names)))})"  # one may be `rowid`

    def blocks() -> Iterator[Columns]:
        cursor = connection.cursor()
        for start in range(0, length, HELD_ROWS):
            yield {
                column: _column(cursor, renamed, number, kind, start)
                for number, (column, kind) in enumerate(zip(names, types, strict=True), 1)
            }

    table = Table.streamed(names, length, blocks)
    table.exact = ExactRows(lambda: connection.cursor().sql(query), types)
    return table


def _portable(connection: "DuckDBPyConnection", name: str) -> tuple[str, list[str]]:
    """A query for a table's rows in types that other libraries read, and the table's own types."""
    rows = connection.sql(f"FROM {name}")
    columns, types = list(map(identifier, rows.columns)), list(map(str, rows.types))

    def cast(column: str, kind: str) -> str:
        if kind == "HUGEINT":  # as every sum of integers is
            fits = f"SELECT count({column}) = count(try_cast({column} AS BIGINT)) FROM {name}"
            return "::BIGINT" if connection.execute(fits).fetchall()[0][0] else "::VARCHAR"
        return "::VARCHAR" if NOT_PORTABLE.search(kind) else ""

    listed = (f"{c}{cast(c, kind)} AS {c}" for c, kind in zip(columns, types, strict=True))
    return f"SELECT {', '.join(listed)} FROM {name}", types


def _column(cursor: "DuckDBPyConnection", table: str, number: int, kind: str, start: int) -> Column:
    """One block of a column. Strings and numbers come without a Python object for each cell."""
    block = f"{table} WHERE rowid BETWEEN {start} AND {start + HELD_ROWS - 1}"
    if kind == "VARCHAR":
        query = script("coded_block").format(column=number, start=start, block=block)
        found = fetch(cursor.sql(query))
        strings: list[Any] = list(found["value"])
        for place in np.flatnonzero(found["is_null"]):
            strings[place] = None
        places, codes = found["places"], np.empty(len(found["places"].values), np.int32)
        codes[places.values] = np.repeat(np.arange(len(strings)), np.diff(places.offsets))
        return Coded(strings, codes)
    cursor.execute(f"SELECT #{number} FROM {block}")
    if kind not in ("DOUBLE", "INTEGER", "BIGINT"):
        return [value for (value,) in cursor.fetchall()]
    (values,) = cursor.fetchnumpy().values()
    if kind == "DOUBLE":
        return np.ma.filled(values, np.nan)
    return values.tolist() if np.ma.is_masked(values) else np.asarray(values)
