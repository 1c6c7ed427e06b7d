"""One thing to read: a file, a member of an archive, standard input or Python data."""

import hashlib
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import IO, Any

from isal import igzip, isal_zlib

from textcomp.errors import TextcompError
from textcomp.reading import limits
from textcomp.reading.decoding import SAMPLE, decoded
from textcomp.reading.options import ReadOptions
from textcomp.safety.ledger import note_read

BLOCK = 4 * limits.MB
HEAD = 4096
_UNREADABLE: Any = (
    OSError,
    EOFError,
    NotImplementedError,
    zlib.error,
    isal_zlib.error,
    zipfile.BadZipFile,
)
_EXTENSION = re.compile(r"(?<=[^/])(?:\.txt)?(\.[a-z][a-z0-9]{0,9})$", re.IGNORECASE)


@dataclass(frozen=True)
class Input:
    """What a reader is given. It holds no open file, so it can go to another process.

    `name` and `label` serve documents that have none of their own. `origin` says where the
    input came from, as an absolute path, and `file` is how messages spell it.
    """

    name: str
    origin: str
    file: str
    size: int = 0
    label: str | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    reader: str | None = None
    path: Path | None = None
    member: str | None = None  # its place in the zip archive at `path`
    data: Any = None  # Documents or table rows given from Python
    parts: tuple["Input", ...] = ()  # inputs whose documents are grouped together

    @cached_property
    def filename(self) -> str:
        """The last part of the path, less `.gz`."""
        return without_gz(self.file.replace(os.sep, "/").rpartition("/")[2])

    @cached_property
    def extension(self) -> str:
        """In lower case and with the dot, or empty."""
        found = _EXTENSION.search(self.filename)
        return found[1].lower() if found else ""

    def error(self, message: str, line: int | None = None) -> TextcompError:
        """The error to raise about this input."""
        return TextcompError(message, file=self.file, line=line)

    def fingerprint(self) -> str:
        """A hash that changes when the documents may have."""
        digest = hashlib.sha256(repr((self.name, self.label, self.reader, self.options)).encode())
        digest.update("".join(part.fingerprint() for part in self.parts).encode())
        if self.data is not None:
            digest.update(repr(self.data).encode(errors="replace"))
        table = self.options.metadata and file_input(self.options.metadata)
        for source in (self, table, self.sidecar):
            if source and source.path:
                with source._stored() as stream:
                    for block in iter(partial(stream.read, BLOCK), b""):
                        digest.update(block)
        return digest.hexdigest()[:32]

    @property
    def sidecar(self) -> "Input | None":
        """The `utt2spk` file that goes with a Kaldi `text` file."""
        if self.path is None or self.member or self.filename != "text":
            return None
        speakers = self.path.with_name("utt2spk")
        return file_input(speakers) if speakers.is_file() else None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, unpacked if they are gzipped."""
        with self._stored() as stream:
            if stream.peek(2)[:2] == b"\x1f\x8b":
                with igzip.open(stream) as unpacked:
                    yield unpacked
            else:
                yield stream

    def blocks(self, size: int = BLOCK) -> Iterator[bytes]:
        """The unpacked bytes, a block at a time, within the limit on expansion."""
        total = 0
        with self.open() as stream:
            while block := stream.read(size):
                total += len(block)
                self.check_expansion(total, self.size)
                yield block

    def check_expansion(self, unpacked: int, packed: int) -> None:
        """Refuse data that grows out of all proportion."""
        if unpacked > max(limits.EXPANSION_FREE, packed * limits.EXPANSION):
            raise self.error(
                f"it expands to over {limits.EXPANSION} times its size, which is the limit. "
                "If you trust it, unpack it first."
            )

    def pieces(self, size: int = BLOCK) -> Iterator[str]:
        """The text in pieces that are cut anywhere. Every line ends in `\\n`."""
        return decoded(self.blocks(size), self.options.encoding, self.file)

    def text(self) -> str:
        """The whole text, for formats that cannot be read in pieces."""
        pieces, length = [], 0
        for piece in self.pieces():
            pieces.append(piece)
            if (length := length + len(piece)) > limits.WHOLE_FILE:
                raise self.error(
                    f"it is over {limits.WHOLE_FILE // limits.MB} MB, the limit for this "
                    "format. Split it."
                )
        return "".join(pieces)

    def lines(self) -> Iterator[str]:
        """The lines, without their ends."""
        rest, count = "", 0
        for piece in self.pieces(limits.MB):
            lines = piece.split("\n")
            lines[0] = rest + lines[0]
            rest = lines.pop()
            count += len(lines)
            yield from lines
            if len(rest) > limits.LINE_LENGTH:
                raise self.error(
                    f"the line is over {limits.LINE_LENGTH // limits.MB} MB long, which is the "
                    "limit. Split it, or give --reader text.",
                    count + 1,
                )
        if rest:
            yield rest

    @cached_property
    def head(self) -> str:
        """The first few thousand characters, by which a reader recognises its format."""
        return next(self.pieces(SAMPLE))[:HEAD]

    @cached_property
    def first_lines(self) -> list[str]:
        """The first few lines that are not empty, stripped, and whole if there are several."""
        lines = self.head.split("\n")
        if len(self.head) == HEAD and len(lines) > 1:
            lines.pop()
        return list(filter(None, map(str.strip, lines[:40])))

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """A plain file with the bytes, for libraries that need a path."""
        import tempfile

        if self.path and not self.member and self.path.name == self.filename:
            yield self.path
            return
        with tempfile.TemporaryDirectory(prefix="textcomp-") as folder:
            with (copy := Path(folder, "unpacked")).open("wb") as stream:
                stream.writelines(self.blocks())
            yield copy

    def members(self) -> dict[str, int]:
        """The packed size of each file in this zip archive."""
        with self._stored() as stream:
            listed = zipfile.ZipFile(stream).infolist()
        if any(member.flag_bits & 1 for member in listed):
            raise self.error("the archive has a password. Unpack it first.")
        self.check_expansion(sum(member.file_size for member in listed), self.size)
        return {member.filename: member.compress_size for member in listed if not member.is_dir()}

    @contextmanager
    def _stored(self) -> Iterator[Any]:
        assert self.path is not None
        try:
            with ExitStack() as stack:
                if self.member is None:
                    yield stack.enter_context(self.path.open("rb"))
                else:
                    archive = _archive(self.path, self.path.stat().st_mtime_ns, os.getpid())
                    yield stack.enter_context(archive.open(self.member))
        except _UNREADABLE as error:
            cause = getattr(error, "strerror", None) or error
            raise self.error(f"it cannot be read ({cause}). Check the file.") from error


def without_gz(name: str) -> str:
    return name[:-3] if name.lower().endswith(".gz") else name


def stem(name: str) -> str:
    """A path without its extensions: `a/b.v2.txt.gz` gives `a/b.v2`."""
    return _EXTENSION.sub("", without_gz(name))


def tidy_name(name: str) -> str:
    """A file's name with its accents composed, as every system but macOS has them."""
    return unicodedata.normalize("NFC", _storable(name))


def _storable(path: str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


def file_input(path: str | Path, options: ReadOptions | None = None) -> Input:
    """The input for one file, or for standard input if the path is `-`."""
    options = options or ReadOptions()
    if str(path) == "-":
        copy = _spooled(None)
        size = copy.stat().st_size
        return Input("stdin", "<stdin>", "standard input", size, options=options, path=copy)
    stored = Path(path).absolute()
    try:
        status = stored.stat()
    except (OSError, ValueError) as error:
        is_denied = isinstance(error, PermissionError)
        cause = "permission denied" if is_denied else "no such file or folder"
        raise TextcompError(f"{cause}. Check the path.", file=str(path)[:300]) from error
    if stat.S_ISDIR(status.st_mode):
        raise TextcompError("this is a folder. Name a file.", file=path)
    note_read(stored)
    name, origin = stem(tidy_name(stored.name)), _storable(os.path.realpath(stored))
    if not stat.S_ISREG(status.st_mode):
        status = (stored := _spooled(stored)).stat()
    return Input(name, origin, _storable(str(path)), status.st_size, options=options, path=stored)


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """The text of a file in any common encoding, gzipped or not, with `\\n` for line ends."""
    return file_input(path, ReadOptions(encoding=encoding)).text()


@lru_cache(maxsize=1)
def _archive(path: Path, version: int, process: int) -> zipfile.ZipFile:
    """Kept open, since listing an archive again for each member takes quadratic time."""
    return zipfile.ZipFile(path)


def _spooled(pipe: Path | None) -> Path:
    """A copy of a pipe, or of standard input, that can be read twice."""
    import atexit
    import shutil
    import sys
    import tempfile

    with (
        tempfile.NamedTemporaryFile(prefix="textcomp-", delete=False) as copy,
        ExitStack() as stack,
    ):
        atexit.register(Path(copy.name).unlink, missing_ok=True)
        shutil.copyfileobj(stack.enter_context(pipe.open("rb")) if pipe else sys.stdin.buffer, copy)
    return Path(copy.name)
