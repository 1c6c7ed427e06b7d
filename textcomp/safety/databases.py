"""Recognises a database by its content, without dropping this process's locks on it."""

import os
from contextlib import suppress
from pathlib import Path

EXTENSION = ".duckdb"


def is_database(source: object) -> bool:
    """Whether a source is meant as a database: by its extension, or by DuckDB's signature."""
    if not isinstance(source, str | os.PathLike) or os.path.isdir(source):  # noqa: PTH112
        return False
    path = Path(source)
    return path.suffix.lower() == EXTENSION or has_signature(path)


def database_place(place: str | Path) -> tuple[Path, str | None] | None:
    """The database and the name in it, if the place is `DB` or `DB:NAME`."""
    if is_database(place):
        return Path(place), None
    spelt = str(place)
    for colon in (at for at, character in enumerate(spelt) if character == ":"):
        if is_database(spelt[:colon]):
            return Path(spelt[:colon]), spelt[colon + 1 :] or None
    return None


def has_signature(path: Path) -> bool:
    """POSIX drops a process's locks when it closes any descriptor of the file, so reuse one."""
    with suppress(OSError, ValueError):
        if path.is_file():
            for descriptor in open_descriptors(path):
                return os.pread(descriptor, 4, 8) == b"DUCK"
            with path.open("rb") as file:
                return file.read(12)[8:] == b"DUCK"
    return False


def open_descriptors(path: Path) -> list[int]:
    """The descriptors with which this process has the file open."""
    status, found = path.stat(), []
    with suppress(OSError):  # Windows lists none, and its locks do not need it
        for descriptor in map(int, os.listdir("/dev/fd")):  # noqa: PTH208
            with suppress(OSError):
                if os.path.samestat(os.fstat(descriptor), status):
                    found.append(descriptor)
    return found
