"""Moves texts between databases as shards, renumbering documents, inputs and terms.

A shard is a folder of plain Arrow files, so neither side spends time on compressing it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from textcomp.extend.specs import Features
from textcomp.store.connection import identifier, literal
from textcomp.store.counting import stored_features
from textcomp.store.database import Database
from textcomp.store.schema import TERM_LISTS, holds_terms, tables_with
from textcomp.store.spans import spans
from textcomp.tables.arrow import batches

BLOCK_TOKENS = 2_000_000  # in one block of a shard, which is held in memory
UNUSED = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Shard:
    """Some tables' rows, and the terms in them in order of first use."""

    folder: Path
    tables: Mapping[str, Sequence[str]]  # with their columns
    features: Mapping[int, Features]
    term_count: int  # in the database that it came from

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


def write_shard(
    database: Database, folder: Path, tables: Mapping[str, Sequence[str]], documents: str = "true"
) -> Shard:
    """Write the rows of some tables, for the documents that meet a condition, into a folder."""
    listing = f"SELECT id, tokens, sentences FROM store.documents WHERE {documents} ORDER BY id"
    portions = list(spans(np.array(list(database.arrays(listing).values())), BLOCK_TOKENS))
    shard = Shard(folder, tables, stored_features(database.connection), database.next_id("terms"))
    for table, columns in tables.items():
        whole = [documents if table == "documents" else "true"]
        for number, portion in enumerate(portions if "document" in columns else whole):
            rows = database.connection.sql(f"FROM store.{table} WHERE {portion}")
            _write(rows, folder / f"{table}.{number:06}")
    first_use, seen = np.full(shard.term_count, UNUSED), 0
    for column in TERM_LISTS:
        for table in (table for table, columns in tables.items() if column in columns):
            for block in shard.blocks(table):
                ids = _integers(block.child(list(tables[table]).index(column)).child(0))
                np.minimum.at(first_use, ids, np.arange(seen, seen := seen + len(ids)))
    used = np.flatnonzero(first_use != UNUSED)
    with database.offered({"id": used, "first_use": first_use[used]}):
        terms = "SELECT id, text FROM store.terms JOIN offered USING (id) ORDER BY first_use"
        _write(database.connection.sql(terms), folder / "terms.0")
    return shard


def merge_shard(database: Database, shard: Shard, qualifier: str | None = None) -> None:
    """`qualifier` goes before the name of a corpus that is there already; without one they join."""
    ids = _term_ids(database, shard)
    documents, inputs = database.next_id("documents"), database.next_id("inputs")
    changes = {"document": f"document + {documents}"}
    changes |= {column: f"{column} + {inputs}" for column in ("input", "parent")}
    if qualifier:
        taken = [literal(name) for (name,) in database.rows("SELECT corpus FROM store.corpora")]
        is_taken = f"corpus IN ({', '.join(taken) or 'NULL'})"
        changes["corpus"] = f"if({is_taken}, {literal(f'{qualifier}/')} || corpus, corpus)"
    mine = {each.name: id_ for id_, each in stored_features(database.connection).items()}
    counts = {id_: mine[each.name] for id_, each in shard.features.items() if each.name in mine}
    targets = {f"counts_{theirs}": f"counts_{ours}" for theirs, ours in counts.items()}
    own_changes = {
        "documents": {"id": f"id + {documents}"},
        "inputs": {"id": f"id + {inputs}"},
        "counted": {"features": f"map({list(counts)}, {list(counts.values())})[features]"},
    }
    for table, columns in shard.tables.items():
        if table == "corpora" and not qualifier:
            continue
        changed = changes | own_changes.get(table, {})
        listed = ", ".join(changed.get(column) or identifier(column) for column in columns)
        named = ", ".join(map(identifier, columns))
        insert = f"INSERT INTO store.{targets.get(table, table)} ({named}) SELECT {listed}"
        for block in shard.blocks(table):
            with database.offered_stream(_renumbered(block, ids)):
                database.execute(f"{insert} FROM offered")


def _write(rows: Any, file: Path) -> None:
    from nanoarrow.ipc import StreamWriter

    with StreamWriter.from_path(file) as writer:
        writer.write_stream(rows)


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
