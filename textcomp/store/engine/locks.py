"""Keeps a database's file locks whole when one process opens it twice.

DuckDB takes POSIX locks. They belong to the process, so they never stop the process itself, and
closing any descriptor of the file drops them all.
"""

import os
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from textcomp.errors import TextcompError
from textcomp.safety.databases import open_descriptors

if sys.platform != "win32":  # there, an open file is locked by its own handle
    import fcntl


def busy(path: Path) -> TextcompError:
    message = "another program is using this database. Try again when it has finished."
    return TextcompError(message, file=path)


def check_free(path: Path, *, write: bool) -> None:
    """Refuse what the locks would, if this process's other connections were another's."""
    for descriptor in open_descriptors(path):
        if write or fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY:
            raise TextcompError(
                "this program is already using this database. Close that connection or corpus "
                "first.",
                file=path,
            )


def pin_read_locks(path: Path) -> None:
    """Give each descriptor of the file a read lock of its own, which lasts until it is closed."""
    for descriptor in open_descriptors(path):
        with suppress(OSError):  # a file system without such locks
            if sys.platform == "linux":
                whole_file = struct.pack("hhqqi4x", fcntl.F_RDLCK, os.SEEK_SET, 0, 0, 0)
                fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, whole_file)
            else:  # on BSD and macOS, these too keep POSIX locks out
                fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)


@contextmanager
def exclusive(path: Path) -> Iterator[BinaryIO]:
    """Open a file that DuckDB has not attached, under the lock that its writers take."""
    check_free(path, write=True)
    with path.open("r+b") as file:
        try:
            if sys.platform != "win32":
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError) as error:
            raise busy(path) from error
        if not os.path.samestat(os.fstat(file.fileno()), path.stat()):  # just replaced
            raise busy(path)
        yield file
