"""Parquet tables, read by DuckDB a batch at a time: a row is a document."""

import glob
import re
from collections.abc import Iterator
from operator import itemgetter

from textcomp import Document, Input
from textcomp.reading.batches import BATCH_CHARACTERS, BATCH_ROWS, DocumentBatch
from textcomp.reading.nested_records import Items, Records
from textcomp.store.engine.connection import identifier

from .tabular import has_text

FIRST_ROWS = 16
_SCAN = "read_parquet(?, hive_partitioning = false)"
# Python gets these as they are, and dates, decimals and the like as text.
_PLAIN = re.compile(r"(VARCHAR|BOOLEAN|DOUBLE|FLOAT|U?(TINY|SMALL|BIG)?INT(EGER)?)(\[\])?")


def read(source: Input) -> Iterator[Document | DocumentBatch]:
    return Records(source).documents(_blocks(source))


def recognises(source: Input) -> bool:
    return source.extension == ".parquet" and has_text(source, read)


def _blocks(source: Input) -> Iterator[Items]:
    import duckdb

    settings = {"threads": 1, "autoinstall_known_extensions": False}
    with (
        source.on_disk() as path,
        duckdb.connect(config=dict(settings)) as connection,
        source.parsing("Parquet file"),
    ):
        file = [glob.escape(str(path))]
        kinds = connection.execute(f"DESCRIBE SELECT * FROM {_SCAN}", file).fetchall()
        columns = {name: _column(name, kind) for name, kind, *_ in kinds if "BLOB" not in kind}
        query = f"SELECT {', '.join(columns.values())} FROM {_SCAN}"
        if (wanted := source.rows) is not None:
            query += f" WHERE file_row_number BETWEEN {wanted.start} AND {wanted.stop - 1}"
        connection.execute(query, file)
        count = FIRST_ROWS
        while rows := connection.fetchmany(count):
            yield Items({name: list(map(itemgetter(at), rows)) for at, name in enumerate(columns)})
            count = min(
                BATCH_ROWS, 1 + BATCH_CHARACTERS * FIRST_ROWS // len(str(rows[:FIRST_ROWS]))
            )


def _column(name: str, kind: str) -> str:
    is_nested = kind.startswith(("STRUCT", "MAP")) and "TIME" not in kind
    return identifier(name) + ("" if is_nested or _PLAIN.fullmatch(kind) else "::VARCHAR")
