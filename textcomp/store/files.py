"""Database files: creating, recognising, migrating and opening them."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from textcomp.errors import TextcompError
from textcomp.resources import MB
from textcomp.runtime import Runtime
from textcomp.safety.databases import has_signature
from textcomp.safety.ledger import note_read
from textcomp.safety.scratch import scratch_folder
from textcomp.store.connection import connect, explained, literal, script
from textcomp.store.counting import create_views
from textcomp.store.database import Database

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


FORMAT_VERSION = 2  # sql/migrations/<n>/ turns format n - 1 into format n
WRITER_MEMORY = 400 * MB  # by default; `add` streams, so more would only be used as a cache
ROW_GROUP = 32_768  # sentences; small enough that a few texts are scanned in parallel


def attach(connection: "DuckDBPyConnection", path: Path) -> None:
    """Attach a file read-only as `db`. One in an older format is read through a migrated copy."""
    if _attach_checked(connection, path, "READ_ONLY") < FORMAT_VERSION:
        connection.execute("DETACH db")
        copy = scratch_folder() / f"{uuid.uuid4().hex}.duckdb"
        for suffix in ("", ".wal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{path}{suffix}", f"{copy}{suffix}")
        version = _attach_checked(connection, copy, "READ_WRITE")
        connection.execute("USE db")
        _migrate(connection, version)
        connection.execute("USE memory")


def attach_temporary(connection: "DuckDBPyConnection") -> None:
    """Attach an empty database in memory as `db`, and use it."""
    connection.execute(f"ATTACH ':memory:' AS db (ROW_GROUP_SIZE {ROW_GROUP}); USE db")
    connection.execute(script("schema"))


@contextmanager
def open_database(runtime: Runtime, path: Path, write: bool = False) -> Iterator[Database]:
    """Open a file. All writes are one transaction: a failure or a kill changes nothing."""
    is_new = write and not path.exists()
    memory = WRITER_MEMORY if write and not runtime.resources.memory_limit else None
    with explained(), closing(connect(runtime.resources, memory)) as connection:
        if not write:
            attach(connection, path)
            connection.execute("USE db")
            yield Database(runtime, connection)
            return
        if is_new:
            _create(connection, path)
        # Another program's database is looked at read-only, which cannot alter it.
        _attach_checked(connection, path, "READ_ONLY")
        connection.execute("DETACH db")
        version = _attach_checked(connection, path, f"ROW_GROUP_SIZE {ROW_GROUP}")
        try:
            # Uncapped, a small change would pay for repacking the row groups of the whole file.
            connection.execute("SET max_vacuum_tasks = 2; USE db; BEGIN")
            _migrate(connection, version)
            yield Database(runtime, connection)
            connection.execute("COMMIT")
        except BaseException:
            if is_new:
                connection.close()
                path.unlink(missing_ok=True)
                Path(f"{path}.wal").unlink(missing_ok=True)
            raise


def _create(connection: "DuckDBPyConnection", path: Path) -> None:
    """Build an empty database under another name, so that a kill leaves no half-made one."""
    if not path.parent.is_dir():
        raise TextcompError("its folder does not exist. Make the folder first.", file=path)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}")
    try:
        connection.execute(f"ATTACH {literal(draft.absolute())} AS db (TYPE duckdb); USE db")
        connection.execute(script("schema"))
        create_views(connection)
        connection.execute("USE memory; DETACH db")
        if not path.exists():
            draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)
        Path(f"{draft}.wal").unlink(missing_ok=True)


def _attach_checked(connection: "DuckDBPyConnection", path: Path, options: str) -> int:
    """Attach a file as `db` if it is ours, and return its format version."""
    import duckdb

    if not path.exists():
        raise TextcompError("no such database. Check the path, or make it with `add`.", file=path)
    foreign = TextcompError(
        "this is not a textcomp database. Name one, or a new file for `add` to make.", file=path
    )
    if not has_signature(path):
        raise foreign
    note_read(path)
    try:
        connection.execute(f"ATTACH {literal(path.absolute())} AS db (TYPE duckdb, {options})")
        found = connection.sql("SELECT version FROM db.store.format WHERE application = 'textcomp'")
        versions = found.fetchall()
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        raise foreign from error
    except duckdb.Error as error:
        if "lock" in str(error).split() or "already attached" in str(error):
            message = "another program is using this database. Try again when it has finished."
            raise TextcompError(message, file=path) from error
        with explained(f"{path}: ", "Restore the file from a copy."):
            raise
    if not versions:
        raise foreign
    if versions[0][0] > FORMAT_VERSION:
        raise TextcompError(
            f"this database has format {versions[0][0]}, and this textcomp reads up to "
            f"{FORMAT_VERSION}. Upgrade textcomp.",
            file=path,
        )
    return int(versions[0][0])


def _migrate(connection: "DuckDBPyConnection", version: int) -> None:
    for step in range(version + 1, FORMAT_VERSION + 1):
        connection.execute(script(f"migrations/{step}"))
        connection.execute("UPDATE store.format SET version = ?", [step])
    if version < FORMAT_VERSION:
        create_views(connection)
