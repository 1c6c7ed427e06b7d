"""A table as a Parquet file, by DuckDB's writer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from textcomp.errors import TextcompError
from textcomp.export.exporter import ExportContext
from textcomp.findings import Findings
from textcomp.ragged import Coded, Texts
from textcomp.resources import MB
from textcomp.store.engine.connection import connect, explained, identifier, literal
from textcomp.store.engine.table_scans import offered_table
from textcomp.tables.arrow import Stream
from textcomp.tables.table import Columns, Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

STAGED_MEMORY = 500 * MB  # rows beyond it wait on disk
ENUMS_FROM = 500_000  # rows; DuckDB writes an enum three times as fast as its strings


def write_parquet(result: Findings, path: Path, context: ExportContext) -> None:
    """Write the rows of the first table in order, with NaN as null."""
    if not (table := result.first).names:
        raise TextcompError("the result has no columns, and Parquet needs one. Leave out --output.")
    enums, options = _Enums(table), "FORMAT parquet, USE_TMP_FILE false"
    if len(table) >= ENUMS_FROM and not table.exact:
        table = Table.streamed(table.names, len(table), enums.batches)
    with (
        explained(),
        closing(connect(context.runtime.resources, STAGED_MEMORY)) as connection,
        offered_table(connection, table),
    ):
        rows = f"SELECT {enums.columns(connection)} FROM offered"
        connection.execute(f"COPY ({rows}) TO {literal(path)} ({options})")


class _Enums:
    """Numbers for the strings of a table's `Coded` columns, alike in all its batches."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._numbers: dict[str, dict[str, int]] = defaultdict(dict)
        self._last: dict[str, tuple[Sequence[str], np.ndarray]] = {}

    def batches(self) -> Iterator[Columns]:
        for batch in self._table.batches():
            yield {name: self._numbered(name, column) for name, column in batch.items()}

    def columns(self, connection: "DuckDBPyConnection") -> str:
        """The select list that turns the numbers back, once all batches have been seen."""
        listed = []
        for place, name in enumerate(self._table.names):
            column = f"#{place + 1}"
            if name in self._numbers:
                connection.register("strings", Stream({"text": Texts.of(self._numbers[name])}))
                connection.execute(f"CREATE TYPE enum{place} AS ENUM (FROM strings)")
                column = f"(enum_range(NULL::enum{place})::enum{place}[])[{column} + 1]"
            listed.append(f"{column} AS {identifier(name)}")
        return ", ".join(listed)

    def _numbered(self, name: str, column: Any) -> Any:
        if not isinstance(column, Coded):
            return column
        if name not in self._last or self._last[name][0] is not column.values:
            numbers = self._numbers[name]
            found = [numbers.setdefault(text, len(numbers)) for text in Texts.of(column.values)]
            self._last[name] = column.values, np.array(found, np.int32)
        return self._last[name][1].take(column.codes)
