"""Lets SQL read a result's table, of any size."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from textcomp.tables.arrow import Stream
from textcomp.tables.table import Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

HELD_CELLS = 50_000_000  # a larger table is staged in DuckDB, which can spill it


@contextmanager
def offered_table(connection: "DuckDBPyConnection", table: Table) -> Iterator[None]:
    """Inside, SQL reads `table` by the name `offered`."""
    if table.exact or len(table) * len(table.names) <= HELD_CELLS:
        connection.register("offered", table.__arrow_c_stream__())
        yield
        connection.unregister("offered")
        return
    for number, part in enumerate(map(Stream, table.batches())):
        connection.register("part", part)
        into = "INSERT INTO offered" if number else "CREATE TEMP TABLE offered AS"
        connection.execute(f"{into} FROM part")
        connection.unregister("part")
        part.close()
    yield
    connection.execute("DROP TABLE offered")
