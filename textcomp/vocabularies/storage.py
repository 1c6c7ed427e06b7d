"""Keeps channels and lexicons in a database, under names: `lab.duckdb` or `lab.duckdb:NAME`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

from textcomp.errors import TextcompError, some, unknown
from textcomp.ragged import Texts
from textcomp.session import Session

Kind = Literal["channel", "lexicon"]
Row = tuple[str, str, float]

COLUMNS = {"channel": ("spoken", "heard", "count"), "lexicon": ("word", "phones", "probability")}


def save_stored(session: Session, kind: Kind, path: Path, name: str, rows: Sequence[Row]) -> None:
    first, second, figures = zip(*rows, strict=True)
    values = [
        *map(Texts.of, ([name] * len(rows), first, second)),
        np.array(figures, float),
    ]
    with session.database(path, write=True) as database:
        database.execute(f"DELETE FROM main.{kind}s WHERE {kind} = ?", [name])
        database.append(f"main.{kind}s", dict(zip((kind, *COLUMNS[kind]), values, strict=True)))


def load_stored(
    session: Session, kind: Kind, path: Path, name: str | None
) -> tuple[str, list[Any]]:
    """The name and rows of a channel or lexicon. The only one there needs no name."""
    with session.database(path) as database:
        has_table = database.value("FROM duckdb_tables WHERE table_name = ?", [f"{kind}s"])
        listing = f"SELECT DISTINCT {kind} FROM main.{kind}s ORDER BY 1"
        names = [row[kind] for row in database.query(listing)] if has_table else []
        if name is None and len(names) != 1:
            choice = f"Write {path}:NAME with one of {some(names)}." if names else "Save one first."
            raise TextcompError(f"it has {len(names)} {kind}s. {choice}", file=path)
        if (name := name or names[0]) not in names:
            raise unknown(kind, name, names)
        columns = ", ".join(COLUMNS[kind])
        return name, database.rows(f"SELECT {columns} FROM main.{kind}s WHERE {kind} = ?", [name])
