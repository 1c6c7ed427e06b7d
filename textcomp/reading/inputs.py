"""One thing to read: a file, a member of an archive, standard input or Python data."""

import hashlib
import os
import re
import shutil
import stat
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO, Any

from textcomp.errors import TextcompError
from textcomp.reading import archives, limits
from textcomp.reading.decoding import SAMPLE, Decoder, NotTextError
from textcomp.reading.options import ReadOptions
from textcomp.safety.databases import has_signature
from textcomp.safety.ledger import note_read
from textcomp.safety.scratch import scratch_folder
from textcomp.safety.writing import COMPRESSED

BLOCK = 4 * limits.MB
BUFFER = 1 << 17
HEAD = 4096
DATABASE_PAGE = 4096  # the size of a DuckDB file is a multiple of this
HASH_PREFIX = (  # part of the database format: the hashes that format 2 stored begin so
    b"('', None, None, ReadOptions(reader=None, encoding=None, text_column=None, name_column=None, "
    b"label_column=None, label_pattern=None, group_by=None, metadata=None))"
)
_EXTENSION = re.compile(r"(?<=[^/])(?:\.txt)?(\.[a-z][a-z0-9]{0,9})$", re.IGNORECASE)


@dataclass(frozen=True)
class Input:
    """One file or other thing to read. It holds no open file, so it can go to another process.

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
    member: str | None = None  # its place in the archive at `path`
    data: Any = None  # Documents or table rows given from Python
    parts: tuple["Input", ...] = ()  # inputs whose documents are grouped together
    is_share: bool = False  # the parts are only some of a grouped source
    rows: range | None = None  # the only rows to read, of a Parquet file
    is_rewritten: bool = False  # its rows will be written out, so none may go unread
    is_scored: bool = False  # a transcript is to keep its alternations, marks and times
    _encodings: list[str] = field(default_factory=list, init=False, repr=False, compare=False)

    @cached_property
    def filename(self) -> str:
        """The last part of the path, less `.gz` and the like."""
        return without_compression(self.file.replace(os.sep, "/").rpartition("/")[2])

    @cached_property
    def extension(self) -> str:
        """In lower case and with the dot, or empty."""
        found = _EXTENSION.search(self.filename)
        return found[1].lower() if found else ""

    @property
    def encoding(self) -> str | None:
        """The encoding used, once the text has been read. None for binary formats and data."""
        used = self._encodings or sorted({part.encoding for part in self.parts if part.encoding})
        return ", ".join(used) or None

    def error(self, message: str, line: int | None = None) -> TextcompError:
        """The error to raise about this input."""
        return TextcompError(message, file=self.file, line=line)

    def content_hash(self, size: int = sys.maxsize) -> str:
        """A hash of the first `size` bytes alone, which a copy shares. Databases keep it."""
        digest = hashlib.sha256(HASH_PREFIX)
        if self.data is not None:
            digest.update(repr(self.data).encode(errors="replace"))
        for source in (self, self.sidecar):
            if source and source.path:
                with source.parsing(), source._stored() as stream:
                    while block := stream.read(min(BLOCK, size)):
                        digest.update(block)
                        size -= len(block)
        return digest.hexdigest()[:32]

    @property
    def sidecar(self) -> "Input | None":
        """The `utt2spk` file that goes with a Kaldi `text` file."""
        return self.sibling("utt2spk") if self.filename == "text" else None

    def sibling(self, filename: str) -> "Input | None":
        """The file of this name in the same folder, if there is one."""
        if self.path is None:
            return None
        if self.member is None:
            path = self.path.with_name(filename)
            return file_input(path) if path.is_file() else None
        member = self.member[: self.member.rfind("/") + 1] + filename
        beside = replace(self, member=member, file=self.file[: self.file.rfind("/") + 1] + filename)
        return beside if member in archives.archive(self.path, self.file).sizes else None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, unpacked if they are compressed."""
        with ExitStack() as stack:
            with self.parsing():
                stream = stack.enter_context(archives.unpacked(stack.enter_context(self._stored())))
            yield stream

    def blocks(self, size: int = BLOCK) -> Iterator[bytes]:
        """The unpacked bytes, a block at a time, within the limit on expansion."""
        total = 0
        with self.open() as stream, self.parsing():
            while block := stream.read(size):
                total += len(block)
                limits.check_expansion(total, self.size, self.file)
                yield block

    def pieces(self, size: int = BLOCK, declared: str | None = None) -> Iterator[str]:
        """The text in pieces that are cut anywhere. Every line ends in `\\n`."""
        decoder = Decoder(self.file, self.options.encoding, declared)
        yield from decoder.pieces(lambda: self.blocks(size))
        self._encodings[:] = [decoder.encoding]

    def text(self, declared: str | None = None) -> str:
        """The whole text. `declared` is the encoding that the file says it has, if any."""
        pieces, length = [], 0
        for piece in self.pieces(declared=declared):
            pieces.append(piece)
            if (length := length + len(piece)) > limits.WHOLE_FILE:
                raise self.error(
                    f"it is over {limits.WHOLE_FILE // limits.MB} MB, the limit for this "
                    "format. Split it."
                )
        return "".join(pieces)

    def lines(self) -> Iterator[str]:
        """The lines, without their ends."""
        return chain.from_iterable(self.line_blocks())

    def line_blocks(self) -> Iterator[list[str]]:
        """The lines, about a megabyte at a time."""
        rest, count = "", 0
        for piece in self.pieces(limits.MB):
            lines = piece.split("\n")
            lines[0] = rest + lines[0]
            rest = lines.pop()
            count += len(lines)
            yield lines
            if len(rest) > limits.LINE_LENGTH:
                raise self.error(
                    f"the line is over {limits.LINE_LENGTH // limits.MB} MB long, which is the "
                    "limit. Split it, or give --reader text.",
                    count + 1,
                )
        if rest:
            yield [rest]

    @cached_property
    def head(self) -> str:
        """The first few thousand characters, by which a reader recognises its format."""
        decoder = Decoder(self.file, self.options.encoding, glance=True)
        return next(decoder.pieces(lambda: self.blocks(SAMPLE)))[:HEAD]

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
        if self.path and not self.member and self.path.name == self.filename:
            yield self.path
            return
        with tempfile.TemporaryDirectory(dir=scratch_folder()) as folder:
            with (copy := Path(folder, "unpacked")).open("wb") as stream:
                stream.writelines(self.blocks())
            yield copy

    @contextmanager
    def unzipped(self, kind: str) -> Iterator[tuple[Path, dict[str, "Input"]]]:
        """The path and the members of a document that is a zip file, if it keeps to the limits."""
        with self.on_disk() as path, self.parsing(kind):
            yield path, replace(self, path=path, member=None).members()

    def members(self) -> dict[str, "Input"]:
        """The files in this zip or tar archive, by their paths in it."""
        assert self.path is not None
        with self.parsing():
            sizes = archives.archive(self.path, self.file).sizes
        return {
            name: replace(
                self,
                origin=f"{self.origin}/{_storable(name)}",
                file=f"{self.file}/{_storable(name)}",
                member=name,
                size=size,
            )
            for name, size in sizes.items()
        }

    def _stored(self) -> AbstractContextManager[IO[bytes]]:
        assert self.path is not None
        if self.member is not None:
            return archives.archive(self.path, self.file).open(self.member)
        # Opened without its name, so that the content tells the compression.
        return os.fdopen(os.open(self.path, os.O_RDONLY | getattr(os, "O_BINARY", 0)), "rb", BUFFER)

    @contextmanager
    def parsing(self, kind: str = "") -> Iterator[None]:
        """Blame the file for whatever a library raises inside, since each has its own errors."""
        try:
            yield
        except (TextcompError, MemoryError):
            raise
        except Exception as error:
            if isinstance(error.__cause__, KeyboardInterrupt):
                raise KeyboardInterrupt from error
            cause = str(getattr(error, "strerror", None) or error).partition("\n")[0]
            if kind:
                raise self.error(f"not a readable {kind} ({cause}). Save it again.") from error
            raise self.error(f"it cannot be read ({cause}). Check the file.") from error


def without_compression(name: str) -> str:
    return name.rpartition(".")[0] if name.lower().endswith(COMPRESSED) else name


def stem(name: str) -> str:
    """A path without its extensions: `a/b.v2.txt.gz` gives `a/b.v2`."""
    return _EXTENSION.sub("", without_compression(name))


def tidy_name(name: str) -> str:
    """A file's name with its accents composed, as every system but macOS has them."""
    return unicodedata.normalize("NFC", _storable(name))


def _storable(path: str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


def file_input(path: str | Path, options: ReadOptions | None = None) -> Input:
    """The input for one file, or for standard input if the path is `-`."""
    options = options or ReadOptions()
    if str(path) == "-":
        note_read("/dev/stdin")  # the file that the shell has opened, if it is one
        note_read(copy := _spooled(None))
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
    # Closing a database's file would drop this process's lock on it.
    if status.st_size % DATABASE_PAGE == 0 and has_signature(stored):
        raise NotTextError("this is a database, not a text or a table. Name a file.", file=path)
    note_read(stored)
    name, origin = stem(tidy_name(stored.name)), _storable(os.path.realpath(stored))
    if not stat.S_ISREG(status.st_mode):
        status = (stored := _spooled(stored)).stat()
    return Input(name, origin, _storable(str(path)), status.st_size, options=options, path=stored)


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """The text of a file in any common encoding and compression, with `\\n` for line ends."""
    return file_input(path, ReadOptions(encoding=encoding)).text()


def _spooled(pipe: Path | None) -> Path:
    """A copy of a pipe, or of standard input, that can be read twice."""
    with (
        tempfile.NamedTemporaryFile(dir=scratch_folder(), delete=False) as copy,
        ExitStack() as stack,
    ):
        shutil.copyfileobj(stack.enter_context(pipe.open("rb")) if pipe else sys.stdin.buffer, copy)
    return Path(copy.name)
