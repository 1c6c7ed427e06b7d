"""Lists and opens the files in zip and tar archives."""

import os
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import IO, Any, NamedTuple

from textcomp.errors import TextcompError
from textcomp.reading import limits
from textcomp.safety.scratch import scratch_folder

ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2", ".txz")
_TAR = re.compile(r"\.(tar(\.\w+)?|tgz|tbz2|txz)$", re.IGNORECASE)


class Archive(NamedTuple):
    """The stored size of each file in an archive, and the function that opens one."""

    sizes: dict[str, int]
    open: Callable[[str], AbstractContextManager[IO[bytes]]]


def archive(path: Path, file: str) -> Archive:
    """The archive at a path, listed once for all its members. Messages spell it `file`."""
    try:
        return (_tar if _TAR.search(path.name) else _zip)(
            path, path.stat().st_mtime_ns, os.getpid()
        )
    except TextcompError as error:
        raise TextcompError(error.message, file=file) from error


def unpacked(stream: IO[bytes]) -> IO[bytes]:
    """A stream without its gzip, bzip2, xz or Zstandard compression, if it has any."""
    from xopen import xopen

    return xopen(stream, "rb", threads=0)


@lru_cache(maxsize=1)  # it keeps the file open
def _zip(path: Path, *version: int) -> Archive:
    listed = (opened := zipfile.ZipFile(path)).infolist()
    if any(member.flag_bits & 1 for member in listed):
        raise TextcompError("the archive has a password. Unpack it first.")
    limits.check_expansion(sum(member.file_size for member in listed), path.stat().st_size, "")
    return Archive({m.filename: m.compress_size for m in listed if not m.is_dir()}, opened.open)


@cache
def _tar(path: Path, *version: int) -> Archive:
    """A compressed tar file cannot be read out of order, so it is unpacked first."""
    import tarfile

    if path.suffix.lower() != ".tar":
        with (
            path.open("rb") as packed,
            unpacked(packed) as stream,
            tempfile.NamedTemporaryFile(dir=scratch_folder(), delete=False) as copy,
        ):
            while copy.write(stream.read(limits.MB)):
                limits.check_expansion(copy.tell(), path.stat().st_size, "")
        path = Path(copy.name)
    try:
        with tarfile.open(path, "r:") as whole:
            members = {member.name: member for member in whole if member.isfile()}
    except tarfile.TarError as error:
        raise OSError(f"not a whole tar file: {error}") from error

    @contextmanager
    def open_member(name: str) -> Iterator[Any]:
        with tarfile.open(path, "r:") as whole:
            yield whole.extractfile(members[name])

    return Archive({name: member.size for name, member in members.items()}, open_member)
