"""A pool that is read from a database, piece by piece."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from textcomp.ragged import Coded, Ragged, Texts, Words
from textcomp.records import Notes
from textcomp.resources import MB, Resources
from textcomp.runtime import Runtime
from textcomp.selection.passages import Passage
from textcomp.selection.scan import Harvest
from textcomp.selection.sentences import Origin, Units
from textcomp.store.engine.connection import connect, explained, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.spans import spans
from textcomp.store.formats.files import attach
from textcomp.store.overlays import load_source, overlay
from textcomp.store.source import Source

PASSAGE_TOKENS = 400_000
PIECE_PASSAGES = 16
EXCERPTS, EXCERPT_TOKENS, EXCERPT_SHARE = 16, (10_000, 100_000), 1 / 40
LISTED_DOCUMENTS = 500_000  # at a time
READER_MEMORY = 200 * MB  # a scan needs no cache


class StoredPool:
    """The chosen documents of a source. A file alone is read without listing its documents."""

    def __init__(self, source: Source, by_document: bool, is_one_file: bool) -> None:
        self._database = database = _opened(source) if is_one_file else source.corpus.database
        used = "store.corpora WHERE corpus IN (SELECT corpus FROM store.documents)"
        rules = database.rows(f"SELECT keep_case, keep_punctuation FROM {used}")
        self.word_rules, self._has_corpora = set(rules), len(rules) > 1
        self.most_tokens = int(database.value("SELECT sum(tokens) FROM store.documents") or 0)
        attached = "duckdb_databases() WHERE database_name = 'db' AND readonly"
        path = database.value(f"SELECT path FROM {attached}") if is_one_file else None
        self.is_portable = bool(path and source.runtime.resources.scheduler)
        self._place = Path(str(path)) if self.is_portable else database
        conditions = list(self._spans(PASSAGE_TOKENS, split=not by_document))
        starts = range(0, len(conditions), PIECE_PASSAGES)
        self.pieces = [
            StoredPiece(number, self._place, conditions[start : start + PIECE_PASSAGES])
            for number, start in enumerate(starts)
        ]

    def excerpts(self) -> list["StoredPiece"]:
        """Pieces that are a small sample from all over the pool."""
        tokens = np.clip(EXCERPT_SHARE * self.most_tokens / EXCERPTS, *EXCERPT_TOKENS)
        conditions = [each for piece in self.pieces for each in piece.conditions]
        taken = conditions[:: -(-len(conditions) // EXCERPTS)]
        return [StoredPiece(0, self._place, taken, tokens * EXCERPTS / len(taken))]

    def sources(self, harvest: Harvest) -> Counter[str]:
        query = f"SELECT source, sum(tokens) FROM ({self._described()}) GROUP BY ALL"
        return Counter(dict(self._database.rows(query)))

    def origins(
        self, units: Units, harvest: Harvest, run: Callable
    ) -> tuple[list[Origin], np.ndarray]:
        """Each sentence's origin and number."""
        columns = "id, name, source, corpus, metadata"
        query = f"SELECT {columns} FROM offered JOIN ({self._described()}) USING (id)"
        with self._database.offered({"id": np.unique(units.origins)}):
            rows = self._database.rows(query)
        found = {row[0]: Origin(*row[1:4])._replace(fields=row[4]) for row in rows}
        return [found[id_] for id_ in units.origins.tolist()], units.numbers

    def _described(self) -> str:
        return script("selection/sources").format(has_corpora=self._has_corpora)

    def _spans(self, tokens: int, split: bool) -> Iterator[str]:
        for first in range(0, self._database.next_id("documents"), LISTED_DOCUMENTS):
            found = self._database.arrays(
                "SELECT id, tokens, sentences FROM store.documents "
                f"WHERE id BETWEEN {first} AND {first + LISTED_DOCUMENTS - 1} ORDER BY id"
            )
            yield from spans(np.array(list(found.values()), np.int64), tokens, split=split)


def _opened(source: Source) -> Database:
    runtime = source.runtime
    database = Database(runtime, source.enter_context(connect(runtime.resources, READER_MEMORY)))
    load_source(database, source.given, source.reading, source.text)
    overlay(database, source.corpora, source.where, None)
    return database


@dataclass
class StoredPiece:
    """The sentences that meet some conditions, in an open database or in a file."""

    number: int
    place: Database | Path
    conditions: list[str]
    most_tokens: float = np.inf  # for each condition, about
    notes: Notes = field(default_factory=Notes)
    extent: tuple[int, int] = (0, 0)

    def passages(self, *, only_starts: bool = False) -> Iterator[Passage]:
        with explained(), ExitStack() as stack:
            if isinstance(database := self.place, Path):
                connection = stack.enter_context(closing(connect(Resources(), READER_MEMORY)))
                attach(connection, database)
                connection.execute("USE db")
                database = Database(Runtime(), connection)
            terms = database.arrays("SELECT text FROM store.terms ORDER BY id")["text"]
            for condition in self.conditions:
                found = database.arrays(script("selection/sentences").format(condition=condition))
                if len(found["document"]):
                    yield self._passage(found, terms)

    def _passage(self, found: dict, terms: Texts) -> Passage:
        places = np.stack([found["document"], found["document"], found["sentence"]])
        passage = Passage(_spelt(found["words"], terms), found["text"], places)
        order = np.lexsort(places[:0:-1])
        if (share := self.most_tokens / len(passage.words.tokens)) < 1:
            return passage.take(order[:: round(1 / share)])
        return passage if (np.diff(order) > 0).all() else passage.take(order)


def _spelt(ids: Ragged, terms: Texts) -> Words:
    """Only the terms that are used are decoded."""
    codes = np.zeros(len(terms), np.int32)
    codes[ids.values] = 1
    used = np.flatnonzero(codes)
    codes[used] = np.arange(len(used))
    return Words(Coded(list(terms.take(used)), codes.take(ids.values)), ids.offsets)
