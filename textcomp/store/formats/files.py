"""Database files: creating, recognising, migrating and opening them."""

import hashlib
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from textcomp.errors import TextcompError
from textcomp.resources import MB
from textcomp.runtime import Runtime
from textcomp.safety.databases import has_signature
from textcomp.safety.ledger import note_read
from textcomp.safety.scratch import scratch_folder
from textcomp.store.counts.counting import create_views
from textcomp.store.engine.connection import connect, explained, literal, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.locks import busy, check_free, pin_read_locks
from textcomp.store.engine.saved_results import adopt_results
from textcomp.store.formats.retokenisation import recut

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


FORMAT_VERSION = 3  # sql/migrations/<n>/ turns format n - 1 into format n
WRITER_MEMORY = 400 * MB  # by default; `add` streams, so more would only be used as a cache
ROW_GROUP = 32_768  # sentences; small enough that a few texts are scanned in parallel
# What DuckDB says of a file that is in use: on POSIX, on Windows, and within one process.
BUSY = re.compile("Could not set lock|by another process|is already open in|already attached")


def attach(connection: "DuckDBPyConnection", path: Path, runtime: Runtime | None = None) -> None:
    """Attach a file read-only as `db`. One in an older format is read through a migrated copy."""
    if _attach_checked(connection, path) < FORMAT_VERSION:
        copy = _migrated_copy(runtime or Runtime(), path.resolve())
        connection.execute("DETACH db")
        _attach_checked(connection, copy)


def _migrated_copy(runtime: Runtime, path: Path) -> Path:
    """Made once for each state of the file."""
    files = [each for each in (path, Path(f"{path}.wal")) if each.exists()]
    state = [(each, each.stat().st_size, each.stat().st_mtime_ns) for each in files]
    copy = scratch_folder() / f"{hashlib.sha256(repr(state).encode()).hexdigest()}.duckdb"
    if not copy.exists():
        draft = scratch_folder() / uuid.uuid4().hex
        for file in files:
            shutil.copyfile(file, f"{draft}{file.name.removeprefix(path.name)}")
        with open_database(runtime, draft, write=True):
            pass
        draft.replace(copy)
    return copy


def attach_temporary(connection: "DuckDBPyConnection") -> None:
    """Attach an empty database in memory as `db`, and use it."""
    connection.execute(f"ATTACH ':memory:' AS db (ROW_GROUP_SIZE {ROW_GROUP}); USE db")
    connection.execute(script("schema"))


def writer(runtime: Runtime) -> "DuckDBPyConnection":
    """A connection for writing a file."""
    return connect(runtime.resources, None if runtime.resources.memory_limit else WRITER_MEMORY)


@contextmanager
def open_database(runtime: Runtime, path: Path, write: bool = False) -> Iterator[Database]:
    """Open a file. All writes are one transaction: a failure or a kill changes nothing."""
    is_new = write and not path.exists()
    with (
        explained(),
        closing(writer(runtime) if write else connect(runtime.resources)) as connection,
    ):
        database = Database(runtime, connection)
        if not write:
            attach(connection, path, runtime)
            connection.execute("USE db")
            yield database
            return
        if is_new:
            _create(connection, path.resolve())
        version = _attach_to_write(connection, path)
        try:
            # Uncapped, a small change would pay for repacking the row groups of the whole file.
            connection.execute("SET max_vacuum_tasks = 2; USE db; BEGIN")
            _migrate(database, version)
            yield database
            database.execute("COMMIT")
        except BaseException:
            if is_new:
                connection.close()
                for suffix in (".wal", ""):
                    Path(f"{path.resolve()}{suffix}").unlink(missing_ok=True)
            raise


def settle(runtime: Runtime, path: Path) -> None:
    """Check that a database is ours and free, and move its write-ahead log into the file."""
    with explained(), closing(writer(runtime)) as connection:
        _attach_to_write(connection, path)
        connection.execute("CHECKPOINT db")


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


def _attach_to_write(connection: "DuckDBPyConnection", path: Path) -> int:
    _attach_checked(connection, path)  # read-only first, which cannot alter another program's
    connection.execute("DETACH db")
    return _attach_checked(connection, path, write=True)


def _attach_checked(connection: "DuckDBPyConnection", path: Path, *, write: bool = False) -> int:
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
    check_free(path, write=write)
    pin_read_locks(path)
    options = f"ROW_GROUP_SIZE {ROW_GROUP}" if write else "READ_ONLY"
    try:
        connection.execute(f"ATTACH {literal(path.resolve())} AS db (TYPE duckdb, {options})")
        if not write:
            pin_read_locks(path)
        found = connection.sql("SELECT version FROM db.store.format WHERE application = 'textcomp'")
        versions = found.fetchall()
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        raise foreign from error
    except duckdb.Error as error:
        if BUSY.search(str(error)):
            raise busy(path) from error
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


def _migrate(database: Database, version: int) -> None:
    for step in range(version + 1, FORMAT_VERSION + 1):
        database.execute(script(f"migrations/{step}"))
        database.execute("UPDATE store.format SET version = ?", [step])
    if version < FORMAT_VERSION:
        create_views(database.connection)
    if version == 1:
        adopt_results(database)
        recut(database)
