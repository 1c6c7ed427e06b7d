"""A table as a Parquet file, by DuckDB's writer."""

from contextlib import closing
from pathlib import Path

from textcomp.errors import TextcompError
from textcomp.runtime import Runtime
from textcomp.store.connection import connect, explained, literal
from textcomp.store.offering import offered_table
from textcomp.tables.table import Table


def write_parquet(table: Table, path: Path, runtime: Runtime) -> None:
    """Write the rows in order, with NaN as null."""
    if not table.names:
        raise TextcompError("the result has no columns, and Parquet needs one. Leave out --output.")
    with (
        explained(),
        closing(connect(runtime.resources)) as connection,
        offered_table(connection, table),
    ):
        connection.execute(f"COPY offered TO {literal(path)} (FORMAT parquet, USE_TMP_FILE false)")
