"""Lets SQL read a result's table, of any size."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from textcomp.tables.arrow import Stream
from textcomp.tables.table import Columns, Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

HELD_CELLS = 8_000_000  # a larger table is staged in DuckDB, which can spill it


@contextmanager
def offered_table(connection: "DuckDBPyConnection", table: Table) -> Iterator[None]:
    """Inside, SQL reads `table` by the name `offered`."""
    parts = _streams(table)
    head = list(islice(parts, 2))
    if len(head) == 1:
        connection.register("offered", head[0])
        yield
        connection.unregister("offered")
        return
    for number, part in enumerate(chain(head, parts)):
        connection.register("part", part)
        into = "INSERT INTO offered" if number else "CREATE TEMP TABLE offered AS"
        connection.execute(f"{into} FROM part")
        connection.unregister("part")
        part.close()
    yield
    connection.execute("DROP TABLE offered")


def _streams(table: Table) -> Iterator[Any]:
    if table.exact:
        yield table.__arrow_c_stream__()
        return
    held: list[Columns] = []
    cells = 0
    for batch in table.batches():
        if cells >= HELD_CELLS:
            yield Stream(*held)
            held, cells = [], 0
        held.append(batch)
        cells += len(batch[table.names[0]]) * len(table.names)
    yield Stream(*held)
