"""Files that appear whole or not at all, and never in place of an input or a database."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from textcomp.errors import TextcompError
from textcomp.safety.databases import database_place
from textcomp.safety.ledger import current_ledger
from textcomp.safety.transaction import deferred

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


def uncompressed(path: Path) -> Path:
    """The path without an extension that asks for compression."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED else path


def check_writable(path: Path) -> None:
    """Refuse a path that cannot become a file, before any work is spent on it."""
    if path.is_dir():
        raise TextcompError("is a folder. Give the name of a file.", file=path)
    if not path.parent.is_dir():
        raise TextcompError(f"there is no folder '{path.parent}'. Create it first.", file=path)
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise TextcompError("no permission to write here. Choose another place.", file=path)


def check_not_database(path: Path) -> None:
    """Refuse a database, a name in one, and its write-ahead log."""
    if database_place(str(path).removesuffix(".wal")):
        raise TextcompError(
            "this names a database, and the output is a plain file. Name another file, or keep "
            "a result's tables with --store.",
            file=path,
        )


def announce_output(path: Path) -> None:
    """Check a file that the run will write, before the work starts."""
    check_not_database(path)
    check_writable(path)
    current_ledger().add_output(path)


@contextmanager
def atomic_path(path: str | Path) -> Iterator[Path]:
    """A temporary path to write to, which replaces `path` once the whole run has succeeded.

    An input of the run or a database is refused. `.gz`, `.bz2`, `.xz` and `.zst` are compressed.
    """
    path = Path(path)
    check_not_database(path)
    check_writable(path)
    current_ledger().check_output(path)
    if path.exists() and not path.is_file():  # a pipe or device is written, never replaced
        yield path
        return
    with deferred(_replacing(path), object()) as finished:
        draft = finished.with_name(uncompressed(path).name)
        yield draft
        if draft != finished:
            _compress(draft, finished)
        with finished.open("rb+") as written:
            os.fsync(written.fileno())


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    target = path.resolve()  # a link keeps pointing at the new file
    with tempfile.TemporaryDirectory(prefix=".textcomp-", dir=target.parent) as folder:
        yield (finished := Path(folder, path.name))
        if target.exists():
            shutil.copymode(target, finished)
        finished.replace(target)


def _compress(plain: Path, packed: Path) -> None:
    from xopen import xopen

    with plain.open("rb") as source, xopen(packed, "wb", threads=0) as target:
        shutil.copyfileobj(source, target)
