"""Moves texts between databases as shards, renumbering documents, inputs and terms.

A shard is a folder of plain Arrow files, so neither side spends time on compressing it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from textcomp.store.engine.connection import identifier, literal
from textcomp.store.engine.database import Database
from textcomp.store.engine.schema import TERM_LISTS, holds_terms, tables_with
from textcomp.store.engine.spans import spans
from textcomp.store.metadata.filters import in_corpora
from textcomp.tables.arrow import batches

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

BLOCK_TOKENS = 2_000_000  # in one block of a shard, which is held in memory
UNUSED = np.iinfo(np.int64).max


@dataclass
class Shard:
    """Rows for some of the store's tables, and the terms in them in order of first use."""

    folder: Path
    term_count: int  # in the database that it came from
    tables: dict[str, list[str]] = field(default_factory=dict)  # with their columns
    files: int = 0

    def write(self, table: str, rows: "DuckDBPyRelation") -> None:
        from nanoarrow.ipc import StreamWriter

        with StreamWriter.from_path(self.folder / f"{table}.{self.files:08}") as writer:
            writer.write_stream(rows)
        self.tables[table] = rows.columns
        self.files += 1

    def blocks(self, table: str) -> Iterator[Any]:
        import nanoarrow as na
        from nanoarrow.ipc import InputStream

        for file in sorted(self.folder.glob(f"{table}.*")):
            with InputStream.from_path(file) as source, na.c_array_stream(source) as stream:
                yield from stream


def text_tables(database: Database, *, with_counts: bool) -> dict[str, list[str]]:
    """The tables that hold or describe texts."""
    return {
        table: columns
        for table, columns in tables_with(database).items()
        if table in ("corpora", "inputs", "documents")
        or ("document" in columns and (with_counts or not table.startswith("count")))
    }


def portions(database: Database, size: int, documents: str = "true") -> list[str]:
    """Conditions that divide the documents which meet one into about `size` tokens each."""
    listing = f"SELECT id, tokens, sentences FROM store.documents WHERE {documents} ORDER BY id"
    return list(spans(np.array(list(database.arrays(listing).values())), size))


def write_shard(
    database: Database, folder: Path, tables: Mapping[str, Sequence[str]], documents: str = "true"
) -> Shard:
    """Write the rows of some tables, for the documents that meet a condition, into a folder."""
    shard, sql = Shard(folder, database.next_id("terms")), database.connection.sql
    blocks = portions(database, BLOCK_TOKENS, documents)
    for table, columns in tables.items():
        whole = [documents if table == "documents" else "true"]
        for condition in blocks if "document" in columns else whole:
            shard.write(table, sql(f"FROM store.{table} WHERE {condition}"))
    first_use, seen = np.full(shard.term_count, UNUSED), 0
    for column in TERM_LISTS:
        for table in (table for table, columns in tables.items() if column in columns):
            for block in shard.blocks(table):
                ids = _integers(block.child(tables[table].index(column)).child(0))
                np.minimum.at(first_use, ids, np.arange(seen, seen := seen + len(ids)))
    used = np.flatnonzero(first_use != UNUSED)
    with database.offered({"id": used, "first_use": first_use[used]}):
        terms = "SELECT id, text FROM store.terms JOIN offered USING (id) ORDER BY first_use"
        shard.write("terms", sql(terms))
    return shard


def merge_shard(database: Database, shard: Shard, qualifier: str | None = None) -> None:
    """`qualifier` goes before the name of a corpus that is there already; without one they join."""
    ids = _term_ids(database, shard)
    shifts = {table: database.next_id(table) for table in ("documents", "inputs")}
    changes = {"document": f"document + {shifts['documents']}"}
    changes |= {column: f"{column} + {shifts['inputs']}" for column in ("input", "parent")}
    if qualifier:
        taken = [name for (name,) in database.rows("SELECT corpus FROM store.corpora")]
        is_taken = in_corpora(taken) if taken else "false"
        changes["corpus"] = f"if({is_taken}, {literal(f'{qualifier}/')} || corpus, corpus)"
    for table, columns in shard.tables.items():
        if table == "terms" or (table == "corpora" and not qualifier):
            continue
        changed = changes | ({"id": f"id + {shifts[table]}"} if table in shifts else {})
        named = ", ".join(map(identifier, columns))
        listed = ", ".join(changed.get(column) or identifier(column) for column in columns)
        insert = f"INSERT INTO store.{table} ({named}) SELECT {listed} FROM offered"
        for block in shard.blocks(table):
            with database.offered_stream(_renumbered(block, ids)):
                database.execute(insert)


def _term_ids(database: Database, shard: Shard) -> np.ndarray:
    """The database's id for each of the shard's."""
    ids = np.zeros(shard.term_count, np.int32)
    for block in shard.blocks("terms"):
        for terms in batches(block):
            ids[terms["id"]] = database.ids_of(list(terms["text"]))
    return ids


def _integers(array: Any) -> np.ndarray:
    return np.frombuffer(array.view().buffer(1), np.int32, len(array))


def _renumbered(block: Any, ids: np.ndarray) -> object:
    """A block as an Arrow stream, with its terms under their new ids."""
    import nanoarrow as na

    def renumber(array: Any) -> Any:
        if not array.n_children:
            values = ids[_integers(array)]
            return na.c_array_from_buffers(array.schema, len(array), [None, values])
        buffers = [bytes(buffer) or None for buffer in array.view().buffers]
        items = [renumber(array.child(0))]
        return na.c_array_from_buffers(array.schema, len(array), buffers, children=items)

    columns = [renumber(c) if holds_terms(c.schema.name) else c for c in block.children]
    whole = na.c_array_from_buffers(block.schema, len(block), [None], children=columns)
    return na.c_array_stream(whole).__arrow_c_stream__()
