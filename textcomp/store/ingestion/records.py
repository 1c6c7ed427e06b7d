"""The records of some inputs: a table's rows, or the documents that a reader gives."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from textcomp.extend.registry import Registry
from textcomp.reading.batches import DocumentBatch, as_json
from textcomp.reading.documents import read_parts
from textcomp.reading.inputs import Input
from textcomp.records import Document
from textcomp.text.batches import PIECE

GROUP_PARTS = 2048  # of an input that are numbered and judged together

Parts = DocumentBatch | list[Document]


@dataclass
class Records:
    """Consecutive records of one input, numbered from `first`. Those of one name are a document.

    The fields from `documents` on are filled in when the records are cut into sentences.
    """

    parts: Parts
    first: int
    input: int = 0  # its place among those that are read
    piece: int = 0  # of a stream
    documents: Sequence[int] = ()
    languages: Sequence[str] = ()
    starts: Sequence[int] = ()  # the rows that start a document
    rows: Any = ()  # for each, the first record of its row: a chat has one for each turn
    oldest: int = 0  # no later record belongs to a document before this one
    file: str = ""
    sources: Any = None  # as `Coded` strings

    def __len__(self) -> int:
        return len(self.parts)

    @cached_property
    def names(self) -> Sequence[str]:
        parts = self.parts
        return parts.names if isinstance(parts, DocumentBatch) else [part.name for part in parts]

    @cached_property
    def labels(self) -> Sequence[str | None]:
        parts = self.parts
        return parts.labels if isinstance(parts, DocumentBatch) else [part.label for part in parts]

    @cached_property
    def are_rows(self) -> bool:
        """Whether they come from a table or JSON, and so can be written as they were."""
        parts = self.parts
        return any(part.record for part in ([parts] if isinstance(parts, DocumentBatch) else parts))

    def line(self, row: int) -> str:
        """A record as a line of JSON: as it was, or else made of its name, text and metadata."""
        return self.lines([row])[0]

    def lines(self, rows: Iterable[int]) -> list[str]:
        parts = self.parts
        if isinstance(parts, DocumentBatch) and parts.record:
            return list(map(parts.record, rows))
        documents = parts if isinstance(parts, list) else list(parts.documents())
        return [documents[row].record or _as_line(documents[row]) for row in rows]


def read_records(registry: Registry, inputs: Iterable[Input], piece: int = 0) -> Iterator[Records]:
    """Every input has at least one record."""
    first = 0
    for number, source in enumerate(inputs):
        for parts in _grouped(read_parts(source, registry)):
            yield Records(parts, first, number, piece)
            first += len(parts)


def as_array(numbers: Sequence[int]) -> np.ndarray:
    if isinstance(numbers, range):
        return np.arange(numbers.start, numbers.stop, dtype=np.int32)
    return np.array(numbers, np.int32)


def _grouped(parts: Iterable[Document | DocumentBatch]) -> Iterator[Parts]:
    """Batches as they are, and documents in lists. A text in pieces is read before the next."""
    held: list[Document] = []
    size = 0
    for part in parts:
        if isinstance(part, DocumentBatch):
            yield from filter(None, (held, part))
            held, size = [], 0
            continue
        held.append(part)
        size += len(part.text) if isinstance(part.text, str) else PIECE
        size += 100 * len(part.sentences or ())
        if size >= PIECE or len(held) >= GROUP_PARTS:
            yield held
            held, size = [], 0
    if held:
        yield held


def _as_line(document: Document) -> str:
    if document.sentences is not None:
        text = "\n".join(each.text or " ".join(each.words) for each in document.sentences)
    else:
        text = document.text if isinstance(document.text, str) else "".join(document.text)
    own = {"id": document.name, "text": text} | (
        {"label": document.label} if document.label else {}
    )
    return as_json(own | (document.metadata or {}) | own)
