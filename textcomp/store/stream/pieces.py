"""What every stream of sentences offers: pieces that one worker can read, and their origins."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from textcomp.reading.inputs import Input
from textcomp.records import Notes
from textcomp.sentences import Sentences
from textcomp.store.ingestion.records import Records
from textcomp.store.source import Source
from textcomp.text.options import TextOptions


class Origin(NamedTuple):
    """The record that a sentence is from."""

    name: str  # of its document
    source: str  # its corpus if there are several, else its label, else its file
    file: str
    piece: int
    record: int
    line: str | None = None  # a row's own line of JSON; empty until it has been read again
    is_divided: bool = False  # the row has several sentences
    fields: str | None = None  # as a JSON object, where only those were stored


@dataclass
class Tally:
    """What a piece of files turned out to hold."""

    notes: Notes = field(default_factory=Notes)
    rows: int = 0
    sentences: int = 0
    sources: Counter[str] = field(default_factory=Counter)  # tokens
    splitters: Counter[tuple[str | None, str]] = field(default_factory=Counter)


class Piece(Protocol):
    """A part of a stream. Its documents and records are numbered on their own."""

    number: int
    tally: Tally

    def __iter__(self) -> Iterator[Sentences]: ...


class Stream(ABC):
    """Sentences that have words, in the order of the source, in flat memory.

    Each batch has the columns "record"; "is_row", for a record of a table or of JSON; and "row",
    which the turns of one chat share. In a database, each document is a record.
    """

    inputs: Sequence[Input] = ()  # of files, which may be replaced until reading starts
    pieces: Sequence[Piece]
    word_rules: set[tuple[bool, bool]]  # the pairs of `keep_case` and `keep_punctuation`
    is_remote: bool  # a cluster's workers read the pieces

    def __init__(self, source: Source) -> None:
        self.source, self.runtime = source, source.runtime

    def __iter__(self) -> Iterator[Sentences]:
        return self.source.enter_context(closing(b for piece in self._in_turn() for b in piece))

    def map(self, function: Callable[[Any], Any], jobs: Iterable[Any]) -> Iterator[Any]:
        """`map`, on the cluster if that is where the pieces are read."""
        return (self.runtime.map if self.is_remote else map)(function, jobs)

    def scan(self, function: Callable[..., Any], *more: Iterable[Any]) -> Iterator[Any]:
        """`map(function, pieces, *more)` in the same way, with progress and the readers' notes."""
        results = self.map(partial(_scanned, function), zip(self.pieces, *more, strict=False))
        for piece, (result, tally) in zip(self._in_turn(), results, strict=True):
            piece.tally = tally
            yield result

    def earlier(self) -> np.ndarray:
        """After a whole pass: the rows and sentences from which each piece counts on in a file."""
        return np.zeros((2, len(self.pieces)), int)

    @abstractmethod
    def records(self) -> Iterator[Records]:
        """The records again, without cutting them into words."""

    @abstractmethod
    def placed(self, sentences: Sentences) -> Sentences:
        """After a whole pass: what `with_origins` gave, with each `Origin` and true number."""

    @abstractmethod
    def sources(self) -> Counter[str]:
        """After a whole pass: the tokens of each source."""

    @abstractmethod
    def text_options(self) -> TextOptions:
        """After a whole pass: how most of the text was cut into words."""

    def _in_turn(self) -> Iterator[Piece]:
        with self.runtime.progress("Reading", len(self.pieces)) as advance:
            for piece in self.pieces:
                yield piece
                for note in piece.tally.notes.messages:
                    self.runtime.notes.add(note)
                advance(1)


def _scanned(function: Callable[..., Any], job: tuple) -> tuple[Any, Tally]:
    return function(*job), job[0].tally
