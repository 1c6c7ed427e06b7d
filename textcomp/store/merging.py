"""Copies the texts of one database into another, renumbering documents and terms."""

from contextlib import closing
from pathlib import Path

from textcomp.ragged import Ragged
from textcomp.store.connection import literal
from textcomp.store.counting import stored_features
from textcomp.store.database import Database
from textcomp.store.files import open_database
from textcomp.tables.arrow import batches

TERM_LISTS = ("words", "lemmas", "pos", "rules")


def merge_file(
    database: Database, path: Path, *, with_counts: bool, qualifier: str | None = None
) -> None:
    """`qualifier` goes before the name of a corpus that is there already; without one they join."""
    with open_database(database.runtime, path) as other:
        ids = database.ids_of(other.terms())
        shift, input_shift = database.next_id("documents"), database.next_id("inputs")
        taken = [name for (name,) in database.rows("SELECT corpus FROM store.corpora")]
        is_taken = f"corpus IN ({', '.join(map(literal, taken)) or 'NULL'})"
        corpus = f"if({is_taken}, {literal(f'{qualifier}/')} || corpus, corpus)"
        renamed = f"{corpus if qualifier else 'corpus'} AS corpus"
        moved = f"document + {shift} AS document"
        described = {
            "inputs": f"{renamed}, id + {input_shift} AS id",
            "documents": f"{renamed}, id + {shift} AS id, input + {input_shift} AS input",
            "taggings": moved,
        } | ({"corpora": renamed} if qualifier else {})
        for table, changes in described.items():
            _copy(database, table, other, f"SELECT * REPLACE ({changes}) FROM store.{table}")
        tables = {table: table for table in ("sentences", "annotations", "tags")}
        mine = {each.name: id_ for id_, each in stored_features(database.connection).items()}
        for id_, features in stored_features(other.connection).items() if with_counts else ():
            tables[f"counts_{id_}"] = f"counts_{mine[features.name]}"
            ledger = f"SELECT {mine[features.name]}, {moved} FROM store.counted"
            _copy(database, "counted", other, f"{ledger} WHERE features = {id_}")
        for table, target in tables.items():
            rows = other.connection.sql(f"SELECT * REPLACE ({moved}) FROM store.{table}")
            for batch in batches(rows):
                for name, column in batch.items():
                    if name in TERM_LISTS:
                        batch[name] = Ragged(ids[column.values], column.offsets)
                    elif name[1:].isdigit():
                        batch[name] = ids[column]
                database.append(f"store.{target}", batch)


def _copy(database: Database, table: str, other: Database, query: str) -> None:
    with closing(other.connection.cursor()) as cursor:
        stream = cursor.execute("USE db").sql(query).__arrow_c_stream__()
        with database.offered_stream(stream):
            database.execute(f"INSERT INTO store.{table} FROM offered")
