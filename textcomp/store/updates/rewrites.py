"""Changes a database by writing a new file, so that nothing deleted stays in its bytes.

DuckDB leaves deleted rows in place and never wipes a free block.
"""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from textcomp.runtime import Runtime
from textcomp.safety.transaction import deferred
from textcomp.store.engine.connection import explained, literal
from textcomp.store.engine.database import Database
from textcomp.store.engine.locks import busy, exclusive
from textcomp.store.formats.files import ROW_GROUP, open_database, settle, writer
from textcomp.store.ingestion.merging import merge_shard, text_tables, write_shard

Outcome = TypeVar("Outcome")


class _RewriteNeededError(Exception):
    """A change in place has come to a point where it would leave deleted text behind."""


def change_database(runtime: Runtime, path: Path, change: Callable[[Database], Outcome]) -> Outcome:
    """Make a change in place. If it calls `need_rewrite`, undo it and make it by rewriting."""
    with (
        suppress(_RewriteNeededError),
        deferred(open_database(runtime, path, write=True), path.resolve()) as database,
    ):
        return change(database)
    with rewrite_database(runtime, path) as database:
        return change(database)


def need_rewrite(database: Database) -> None:
    """Say that the running change deletes text."""
    if not database.is_rewritten:
        raise _RewriteNeededError


def rewrite_database(runtime: Runtime, path: Path) -> AbstractContextManager[Database]:
    """Open a database for changes that must leave no trace of what they delete."""
    return deferred(_rewritten(runtime, path), path.resolve())


@contextmanager
def _rewritten(runtime: Runtime, path: Path) -> Iterator[Database]:
    """The changes go to a copy. What is left of that makes a new file, which takes the name."""
    settle(runtime, path)
    target = path.resolve()
    folder = target.with_name(f".{target.name}.rewriting")
    with ExitStack() as cleanup, ExitStack() as locks:
        original = locks.enter_context(exclusive(target))
        if Path(f"{target}.wal").exists():
            raise busy(path)
        shutil.rmtree(folder, ignore_errors=True)  # what a killed run left
        folder.mkdir(mode=0o700)
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        changed, fresh = folder / "changed.duckdb", folder / "fresh.duckdb"
        with changed.open("wb") as copy:
            shutil.copyfileobj(original, copy)
        if target.stat().st_nlink > 1:  # to overwrite what they share would not survive a kill
            runtime.notes.add(
                f"{path} is now a file of its own. Its other hard links keep the old database, "
                "with the removed texts: delete them, or link them again."
            )
        with open_database(runtime, changed, write=True) as database:
            database.is_rewritten = True
            yield database
        with runtime.progress("Rewriting the file", None):
            _compact(runtime, changed, fresh)
        for used in set(folder.iterdir()) - {fresh}:
            used.unlink()
        _copy_permissions(target, fresh)
        if sys.platform == "win32":  # which replaces no open file
            locks.close()
        fresh.replace(target)


def _compact(runtime: Runtime, source: Path, target: Path) -> None:
    """Copy all that is live. The texts go as a shard, which numbers the terms in use afresh."""
    with explained(), closing(writer(runtime)) as connection:
        database = Database(runtime, connection)
        database.execute(f"ATTACH {literal(source)} AS db; USE db")
        tables = text_tables(database, with_counts=True)
        shard = write_shard(database, source.parent, tables)
        for table in {*tables, "terms"} - {"corpora"}:
            database.execute(f"DELETE FROM store.{table}")
        triggers = database.rows("SELECT sql FROM duckdb_triggers()")  # COPY leaves them out
        database.execute(f"ATTACH {literal(target)} AS fresh (ROW_GROUP_SIZE {ROW_GROUP})")
        database.execute("COPY FROM DATABASE db TO fresh; USE fresh; DETACH db; BEGIN")
        source.unlink()
        merge_shard(database, shard)
        for (trigger,) in triggers:
            database.execute(trigger)
        database.execute("COMMIT; CHECKPOINT fresh")


def _copy_permissions(source: Path, target: Path) -> None:
    status = source.stat()
    if sys.platform != "win32":
        with suppress(PermissionError):
            os.chown(target, -1, status.st_gid)
            os.chown(target, status.st_uid, -1)
    shutil.copystat(source, target)
    target.touch()
