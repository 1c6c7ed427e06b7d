"""Runs of a pool's sentences, as they are read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from textcomp.ragged import Texts, Words
from textcomp.records import Notes
from textcomp.selection.sentences import Origin, joined_texts, joined_words

GATHERED_TOKENS = 1_000_000  # the parts of a document are found within this much text


class Parts(Protocol):
    """Consecutive records or documents, numbered from `first`."""

    first: int
    has_records: bool

    def __len__(self) -> int: ...

    def origins(self, rows: np.ndarray, is_divided: np.ndarray) -> Iterable[Origin]: ...


@dataclass(frozen=True)
class Passage:
    """Sentences that have words. For each, `places` has its record, document and number there."""

    words: Words
    texts: Texts
    places: np.ndarray
    parts: Sequence[Parts] = ()  # none if the records are a database's documents
    sources: Counter[str] | None = None  # tokens

    def take(self, rows: np.ndarray) -> "Passage":
        words, texts = self.words.take(rows), self.texts.take(rows)
        return replace(self, words=words, texts=texts, places=self.places[:, rows])

    def origins(self, rows: np.ndarray, by_document: bool) -> np.ndarray:
        """An `Origin` for each of these sentences, or the id of its stored document."""
        if not self.parts:
            return self.places[0, rows]
        records, which = np.unique(self.places[0, rows], return_inverse=True)
        sentences = np.bincount(self.places[0] - (least := self.places[0].min()))
        is_divided = (sentences > 1) & (not by_document)
        owners, found = self._owners(records), list[Origin]()
        for owner in np.unique(owners).tolist():
            parts, own = self.parts[owner], records[owners == owner]
            found += parts.origins(own - parts.first, is_divided[own - least])
        return np.fromiter(found, object, len(records))[which]

    def have_records(self, rows: np.ndarray) -> np.ndarray:
        """Those of some sentences that come from a record which can be written again."""
        if not self.parts:
            return rows[:0]
        has_records = np.array([parts.has_records for parts in self.parts])
        return rows[has_records[self._owners(self.places[0, rows])]]

    def _owners(self, records: np.ndarray) -> np.ndarray:
        return np.searchsorted([parts.first for parts in self.parts], records, "right") - 1


class Piece(Protocol):
    """A part of a pool that one worker reads. Afterwards it has its notes and its extent."""

    number: int
    notes: Notes
    extent: tuple[int, int]  # records and sentences

    def passages(self, *, only_starts: bool = False) -> Iterator[Passage]: ...


def whole_documents(passages: Iterable[Passage]) -> Iterator[Passage]:
    """The same text, cut between documents, with each document's sentences together."""
    held: list[Passage] = []
    tokens, enough = 0, GATHERED_TOKENS
    for passage in passages:
        held.append(passage)
        if (tokens := tokens + len(passage.words.tokens)) >= enough:
            whole = _by_document(held)
            last = int(np.searchsorted(whole.places[1], whole.places[1, -1]))
            yield whole.take(np.arange(last))
            rest = whole.take(np.arange(last, len(whole.words)))
            parts = [p for p in rest.parts if p.first + len(p) > rest.places[0].min()]
            held, tokens = [replace(rest, parts=parts, sources=None)], len(rest.words.tokens)
            enough = 2 * tokens + GATHERED_TOKENS
    if held:
        yield _by_document(held)


def _by_document(passages: list[Passage]) -> Passage:
    parts = {each.first: each for passage in passages for each in passage.parts}
    joined = Passage(
        joined_words([each.words for each in passages]),
        joined_texts([each.texts for each in passages]),
        np.hstack([each.places for each in passages]),
        [parts[first] for first in sorted(parts)],
        sum(filter(None, (each.sources for each in passages)), Counter()),
    )
    is_in_order = (np.diff(joined.places[1]) >= 0).all()
    return joined if is_in_order else joined.take(np.argsort(joined.places[1], kind="stable"))
