"""Parquet tables, read by DuckDB a batch at a time: a row is a document."""

import glob
import re
from collections.abc import Iterator

import textcomp
from textcomp import Document, Input
from textcomp.reading import DocumentBatch
from textcomp.reading.nested import Items, Records

from .tabular import has_text

FIRST_ROWS, ROWS, BLOCK_CHARACTERS = 16, 16_384, 1 << 20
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
    with source.on_disk() as path, duckdb.connect(config=dict(settings)) as connection:
        try:
            file = [glob.escape(str(path))]
            kinds = connection.execute(f"DESCRIBE SELECT * FROM {_SCAN}", file).fetchall()
            columns = {name: _column(name, kind) for name, kind, *_ in kinds if "BLOB" not in kind}
            query = f"SELECT {', '.join(columns.values())} FROM {_SCAN}"
            if source.rows is not None:
                query += (
                    f" WHERE file_row_number BETWEEN {source.rows.start} AND {source.rows.stop - 1}"
                )
            connection.execute(query, file)
            count = FIRST_ROWS
            while rows := connection.fetchmany(count):
                yield Items(rows, header=list(columns))
                count = min(ROWS, 1 + BLOCK_CHARACTERS * FIRST_ROWS // len(str(rows[:FIRST_ROWS])))
        except duckdb.Error as error:
            cause = str(error).partition("\n")[0]
            raise source.error(f"not a readable Parquet file ({cause}). Write it again.") from error


def _column(name: str, kind: str) -> str:
    quoted = '"' + name.replace('"', '""') + '"'
    is_nested = kind.startswith(("STRUCT", "MAP")) and "TIME" not in kind
    return quoted if is_nested or _PLAIN.fullmatch(kind) else f"{quoted}::VARCHAR"


@textcomp.hookimpl
def register_readers(register: textcomp.Register) -> None:
    register(
        textcomp.Reader(
            "parquet", "Parquet tables", read=read, extensions=[".parquet"], recognises=recognises
        )
    )
