"""The store's tables, found by their columns, so that a new table or column needs no code here."""

from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.store.engine.spans import among

TERM_LISTS = ("words", "lemmas", "pos", "rules", "xpos", "feats", "deprels")


def tables_with(database: Database, *wanted: str) -> dict[str, list[str]]:
    """The store's tables that have all the wanted columns, each with its columns."""
    listed = database.rows(script("store_columns"))
    return {table: columns for table, columns in listed if set(wanted) <= set(columns)}


def holds_terms(column: str) -> bool:
    """Whether a column's values are term ids: a sentence's lists, or t1, t2... of counts."""
    return column in TERM_LISTS or (column[0] == "t" and column[1:].isdigit())


def delete_documents(database: Database, condition: str) -> None:
    """Delete the documents that meet a condition, with their rows in every table."""
    ids = database.arrays(f"SELECT id FROM store.documents WHERE {condition} ORDER BY id")["id"]
    if len(ids):
        for table in tables_with(database, "document"):
            database.execute(f"DELETE FROM store.{table} WHERE {among(ids)}")
        database.execute(f"DELETE FROM store.documents WHERE {among(ids, 'id')}")
