"""Lists and opens the files in zip and tar archives."""

import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import IO, TYPE_CHECKING

from textcomp.errors import TextcompError
from textcomp.reading import limits
from textcomp.safety.scratch import scratch_folder

if TYPE_CHECKING:
    from tarfile import TarInfo

ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2", ".txz")
_TAR = re.compile(r"\.(tar(\.\w+)?|tgz|tbz2|txz)$", re.IGNORECASE)


def list_members(path: Path, file: str) -> dict[str, int]:
    """The stored size of each file in an archive. `file` is how messages spell the archive."""
    if _TAR.search(path.name):
        return {name: member.size for name, member in _tar(*_version(path))[1].items()}
    listed = _zip(*_version(path)).infolist()
    if any(member.flag_bits & 1 for member in listed):
        raise TextcompError("the archive has a password. Unpack it first.", file=file)
    limits.check_expansion(sum(member.file_size for member in listed), path.stat().st_size, file)
    return {member.filename: member.compress_size for member in listed if not member.is_dir()}


def has_member(path: Path, name: str) -> bool:
    if _TAR.search(path.name):
        return name in _tar(*_version(path))[1]
    return name in _zip(*_version(path)).NameToInfo


@contextmanager
def open_member(path: Path, name: str) -> Iterator[IO[bytes]]:
    if not _TAR.search(path.name):
        with _zip(*_version(path)).open(name) as stream:
            yield stream
        return
    import tarfile

    plain, members = _tar(*_version(path))
    with tarfile.open(plain, "r:") as archive:
        member = archive.extractfile(members[name])
        assert member is not None
        yield member


def unpacked(stream: IO[bytes]) -> IO[bytes]:
    """A stream without its gzip, bzip2, xz or Zstandard compression, if it has any."""
    from xopen import xopen

    return xopen(stream, "rb", threads=0)


def _version(path: Path) -> tuple[Path, int, int]:
    return path, path.stat().st_mtime_ns, os.getpid()


@lru_cache(maxsize=1)
def _zip(path: Path, *version: int) -> zipfile.ZipFile:
    """Kept open, since listing an archive again for each member takes quadratic time."""
    return zipfile.ZipFile(path)


@cache
def _tar(path: Path, *version: int) -> tuple[Path, dict[str, "TarInfo"]]:
    """A plain tar file and its members. A compressed one cannot be read out of order."""
    import tarfile
    import tempfile

    if path.suffix.lower() != ".tar":
        with (
            path.open("rb") as packed,
            unpacked(packed) as stream,
            tempfile.NamedTemporaryFile(dir=scratch_folder(), delete=False) as copy,
        ):
            while copy.write(stream.read(limits.MB)):
                limits.check_expansion(copy.tell(), path.stat().st_size, str(path))
        path = Path(copy.name)
    try:
        with tarfile.open(path, "r:") as archive:
            return path, {member.name: member for member in archive if member.isfile()}
    except tarfile.TarError as error:
        raise OSError(f"not a whole tar file: {error}") from error
