"""Parts of huge files that can be read on their own: all of a file in slices, or a sample."""

import codecs
import glob
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from itertools import pairwise
from typing import IO, Any

import numpy as np

from textcomp.reading import limits
from textcomp.reading.format_detection import PLAIN
from textcomp.reading.inputs import Input
from textcomp.records import Layout
from textcomp.text.batches import last_sentence_start, layout_of

WINDOW = 1 << 16  # bytes in which a cut is looked for
EXCERPT = 1 << 15  # bytes
SKIPPED = 256 * limits.MB  # at most are unpacked to reach excerpts deep in compressed files
PACKING = 3  # text takes at least this many times its compressed size


@dataclass(frozen=True)
class Slice(Input):
    """The `size` bytes of a plain or JSON Lines file from `start`, or else the given `content`."""

    start: int = 0
    layout: Layout | None = None  # of the whole file
    content: bytes | None = None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.content is not None:
            yield io.BytesIO(self.content)
            return
        with super().open() as stream:
            stream.seek(self.start)
            yield _Limited(stream, self.size)  # type: ignore[misc]

    def lines_before(self) -> int:
        blocks = replace(self, start=0, size=self.start).blocks()
        return sum(block.count(b"\n") for block in blocks)


@dataclass
class _Limited:
    stream: IO[bytes]
    left: int

    def read(self, size: int) -> bytes:
        data = self.stream.read(min(size, self.left))
        self.left -= len(data)
        return data


def slices(source: Input, size: int, layout: Layout | None) -> list[Input]:
    """A file in parts of about `size` bytes that hold whole sentences or rows, if it can be cut."""
    count = source.size // size
    if count < 2 or source.options.metadata or source.options.label_pattern:  # these need names
        return [source]
    if _is_parquet(source):
        edges = np.linspace(0, _count_rows(source), count + 1, dtype=int).tolist()
        return [replace(source, rows=range(*e), size=source.size // count) for e in pairwise(edges)]
    if not _has_lines(source) or _is_packed(source):
        return [source]
    with source.open() as stream:
        if source.reader == PLAIN:
            layout = layout or layout_of(next(source.pieces(WINDOW)))
        places = (source.size * n // count for n in range(1, count))
        starts = {_cut(stream, at, layout if source.reader == PLAIN else None) for at in places}
    edges = sorted({0, *starts, source.size})
    return [_slice(source, start=a, size=b - a, layout=layout) for a, b in pairwise(edges)]


def excerpts(inputs: Sequence[Input], size: int) -> list[Input]:
    """About `size` bytes from all over some inputs. Of one that cannot be cut, read the start."""
    sizes = np.array([source.size + 1 for source in inputs])
    if (total := sizes.sum()) <= size:
        return list(inputs)
    starts, stride = np.cumsum(sizes) - sizes, total * EXCERPT / size
    hits = np.ceil((starts + sizes) / stride) - np.floor((starts - EXCERPT) / stride) - 1
    found, whole = [], []
    for number in np.flatnonzero(hits).tolist():
        source, count = inputs[number], int(hits[number])
        if source.size <= 2 * EXCERPT:
            found.append(source)
        elif _has_lines(source):
            found.append(_excerpt(source, count, SKIPPED * source.size // total))
        else:
            whole += slices(source, max(source.size // count, limits.MB), None)
    return found + whole[:: len(whole) * limits.MB // size + 1]


def _excerpt(source: Input, count: int, skipped: int) -> Slice:
    """Some runs of whole lines, evenly spread over a file or over the start of a compressed one."""
    is_packed, runs = _is_packed(source), []
    gap = max((min(PACKING * source.size, skipped) if is_packed else source.size) // count, EXCERPT)
    longest = 2048 if source.reader == PLAIN else limits.LINE_LENGTH
    with source.open() as stream, source._reading():
        for _ in range(count):
            runs.append(stream.read(EXCERPT) + stream.readline(longest))
            if not is_packed:
                stream.seek(gap - EXCERPT, io.SEEK_CUR)
            for _ in range((gap - EXCERPT) // EXCERPT if is_packed else 0):
                stream.read(EXCERPT)
            stream.readline(longest)
    content = b"".join(runs).decode(errors="ignore").encode()
    return _slice(source, content=content, size=len(content))


def _cut(stream: IO[bytes], place: int, layout: Layout | None) -> int:
    """Where a sentence or line starts near this place, or 0."""
    stream.seek(place)
    if layout in (None, "lines"):
        line = stream.readline(limits.LINE_LENGTH)
        return place + len(line) if line.endswith(b"\n") else 0
    text = stream.read(WINDOW).replace(b"\r\n", b" \n").decode(errors="surrogateescape")
    start = last_sentence_start(text.rstrip("".join(map(chr, range(0xDC80, 0xDD00)))), layout)
    return start and place + len(text[:start].encode(errors="surrogateescape"))


def _slice(source: Input, **changes: Any) -> Slice:
    given = {field.name: getattr(source, field.name) for field in fields(Input) if field.init}
    return Slice(**given | changes)


def _has_lines(source: Input) -> bool:
    """Whether it is plain text or JSON Lines, in UTF-8."""
    if source.reader not in (PLAIN, "json") or source.path is None:
        return False
    if codecs.lookup(source.options.encoding or "utf-8").name != "utf-8":
        return False
    start = next(source.blocks(WINDOW), b"")
    if b"\0" in start or b"\x1b$" in start or "\ufffd" in start.decode(errors="replace")[:-1]:
        return False
    return source.reader == PLAIN or _starts_with_records(source)


def _starts_with_records(source: Input) -> bool:
    lines = next(filter(None, source.line_blocks()))
    filled = [line.strip() for line in lines[:2] if line.strip()]
    is_named_so = source.extension in (".jsonl", ".ndjson")
    return len(filled) + is_named_so > 1 and all(line[0] + line[-1] == "{}" for line in filled)


def _is_packed(source: Input) -> bool:
    if source.member:
        return True
    with source._stored() as stored, source.open() as unpacked:
        return stored.read(16) != unpacked.read(16)


def _is_parquet(source: Input) -> bool:
    return source.reader == "parquet" and not _is_packed(source)


def _count_rows(source: Input) -> int:
    import duckdb

    with duckdb.connect() as connection:
        rows = connection.execute(
            "SELECT count(*) FROM read_parquet(?)", [glob.escape(str(source.path))]
        )
        return int(rows.fetchall()[0][0])
