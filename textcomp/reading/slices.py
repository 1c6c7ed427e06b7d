"""Parts of huge files that can be read on their own."""

import codecs
import glob
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import pairwise
from typing import IO

import numpy as np

from textcomp.reading import limits
from textcomp.reading.format_detection import PLAIN
from textcomp.reading.inputs import BLOCK, Input
from textcomp.records import Layout
from textcomp.text.batches import last_sentence_start, layout_of

WINDOW = 1 << 16  # bytes in which a cut is looked for


@dataclass(frozen=True)
class Slice(Input):
    """The `size` bytes of a plain or JSON Lines file from `start`."""

    start: int = 0
    layout: Layout | None = None  # of the whole file

    def blocks(self, size: int = BLOCK) -> Iterator[bytes]:
        with self.open() as stream, self.parsing():
            stream.seek(self.start)
            yield from (stream.read(min(size, left)) for left in range(self.size, 0, -size))

    def lines_before(self) -> int:
        blocks = replace(self, start=0, size=self.start).blocks()
        return sum(block.count(b"\n") for block in blocks)


def slices(source: Input, size: int, layout: Layout | None) -> list[Input]:
    """A file in parts of about `size` bytes that hold whole sentences or rows, if it can be cut."""
    count = source.size // size
    if count < 2 or source.options.metadata or source.options.label_pattern:  # these need names
        return [source]
    if source.reader == "parquet" and not _is_packed(source):
        edges = np.linspace(0, _count_rows(source), count + 1, dtype=int).tolist()
        return [replace(source, rows=range(*e), size=source.size // count) for e in pairwise(edges)]
    if not _has_lines(source) or _is_packed(source):
        return [source]
    with source.open() as stream:
        if source.reader == PLAIN:
            layout = layout or layout_of(next(source.pieces(limits.MB)))
        places = (source.size * n // count for n in range(1, count))
        starts = {_cut(stream, at, layout if source.reader == PLAIN else None) for at in places}
    edges = sorted({0, *starts, source.size})
    given = {field.name: getattr(source, field.name) for field in fields(Input) if field.init}
    return [Slice(**given | {"size": b - a}, start=a, layout=layout) for a, b in pairwise(edges)]


def _cut(stream: IO[bytes], place: int, layout: Layout | None) -> int:
    """Where a sentence or line starts near this place, or 0."""
    stream.seek(place)
    if layout in (None, "lines"):
        line = stream.readline(limits.LINE_LENGTH)
        return place + len(line) if line.endswith(b"\n") else 0
    text = stream.read(WINDOW).replace(b"\r\n", b" \n").decode(errors="surrogateescape")
    start = last_sentence_start(text.rstrip("".join(map(chr, range(0xDC80, 0xDD00)))), layout)
    return start and place + len(text[:start].encode(errors="surrogateescape"))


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


def _count_rows(source: Input) -> int:
    import duckdb

    with duckdb.connect() as connection:
        return len(connection.read_parquet(glob.escape(str(source.path))))
