"""Keeps channels, lexicons and command lists in a database, as `lab.duckdb:NAME`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from textcomp.errors import TextcompError, some, unknown
from textcomp.store.engine.connection import identifier
from textcomp.store.engine.database import Database
from textcomp.store.engine.saved_results import SAVED_LISTS, note_results, record_result
from textcomp.store.engine.table_scans import offered_table
from textcomp.tables.table import Table
from textcomp.vocabularies.workspace import Workspace

Kind = Literal["channel", "lexicon", "command_list"]

COLUMNS = {
    "channel": ("spoken", "heard", "count"),
    "lexicon": ("word", "phones", "probability"),
    "command_list": ("command", "intent", "frequency"),
}


def save_stored(
    workspace: Workspace, kind: Kind, path: Path, name: str | None, rows: Sequence[Sequence[Any]]
) -> None:
    """Add rows to a database under a name, in place of those that had this name."""
    name = name or "default"
    table = Table.from_rows([kind, *COLUMNS[kind]], [(name, *row) for row in rows])
    with workspace.database(path, write=True) as database:
        _check_table(database, kind, path)
        database.execute(f"DELETE FROM main.{kind}s WHERE {kind} = ?", [name])
        with offered_table(database.connection, table):
            database.execute(f"INSERT INTO main.{kind}s BY NAME FROM offered")
        if kind in SAVED_LISTS:
            record_result(database, f"{kind}:{name}")


def load_stored(
    workspace: Workspace, kind: Kind, path: Path, name: str | None
) -> tuple[str, list[Any]]:
    """The name and rows of a channel, lexicon or command list. The only one needs no name."""
    what = kind.replace("_", " ")
    with workspace.database(path) as database:
        _check_table(database, kind, path)
        names = [row[0] for row in database.rows(f"SELECT DISTINCT {kind} FROM main.{kind}s")]
        if name is None and len(names) != 1:
            choice = f"Write {path}:NAME with one of {some(sorted(names))}."
            advice = choice if names else "Save one first."
            raise TextcompError(f"it has {len(names)} {what}s. {advice}", file=path)
        if (name := name or names[0]) not in names:
            raise unknown(what, name, sorted(names))
        note_results(database, [f"{kind}:{name}"])
        columns = ", ".join(map(identifier, COLUMNS[kind]))
        return name, database.rows(f"SELECT {columns} FROM main.{kind}s WHERE {kind} = ?", [name])


def _check_table(database: Database, kind: Kind, path: Path) -> None:
    """A file from before these tables were in the schema may have a user's own of that name."""
    columns = {row[0] for row in database.rows(f"DESCRIBE main.{kind}s")}
    if not columns >= {kind, *COLUMNS[kind]}:
        raise TextcompError(
            f"its table '{kind}s' is your own, and is left alone. Use another database.", file=path
        )
