"""The sentences of a database, read piece by piece."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from textcomp.extend.registry import Registry
from textcomp.ragged import Coded, Words
from textcomp.records import Document
from textcomp.resources import MB, Resources
from textcomp.runtime import Runtime
from textcomp.sentences import Sentences
from textcomp.store.counts.phrases import text_options
from textcomp.store.engine.connection import connect, explained, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.spans import spans
from textcomp.store.formats.files import attach
from textcomp.store.ingestion.records import Records
from textcomp.store.overlays import load_source, overlay, word_rules
from textcomp.store.source import Source
from textcomp.store.stream.pieces import Origin, Stream, Tally
from textcomp.text.language import language_code
from textcomp.text.options import TextOptions
from textcomp.text.tokenising import choose_tokenizer, split_phrases

BATCH_TOKENS = 400_000
PIECE_BATCHES = 16
LISTED_DOCUMENTS = 500_000  # at a time
READER_MEMORY = 200 * MB  # a scan needs no cache


class DatabaseStream(Stream):
    """The chosen documents of a source. A file alone is read without listing its documents."""

    pieces: list["DatabasePiece"]

    def __init__(
        self, source: Source, whole_documents: bool, is_one_file: bool, language: str | None
    ) -> None:
        super().__init__(source)
        self._database = database = _opened(source) if is_one_file else source.corpus.database
        self.word_rules = word_rules(database)
        has_corpora = database.value("SELECT count(DISTINCT corpus) > 1 FROM store.documents")
        self._described = script("stream/sources").format(has_corpora=has_corpora)
        attached = "duckdb_databases() WHERE database_name = 'db' AND readonly"
        path = database.value(f"SELECT path FROM {attached}") if is_one_file else None
        self.is_remote = bool(path and self.runtime.resources.scheduler)
        place = Path(str(path)) if self.is_remote else database
        conditions = list(self._spans(split=not whole_documents))
        starts = range(0, len(conditions), PIECE_BATCHES)
        rules = self.runtime.registry, language and language_code(language)
        self.pieces = [
            DatabasePiece(number, place, conditions[start : start + PIECE_BATCHES], *rules)
            for number, start in enumerate(starts)
        ]

    def records(self) -> Iterator[Records]:
        """A long document that is cut between batches comes once, with its first."""
        for piece in self.pieces:
            for condition in piece.conditions:
                rows = self._database.rows(script("stream/records").format(condition=condition))
                ids = np.array([row[0] for row in rows], int)
                documents = [
                    Document(name, text, label=label, metadata=json.loads(fields or "{}"))
                    for _, name, text, label, fields in rows
                ]
                cuts = [0, *np.flatnonzero(np.diff(ids) > 1) + 1, len(ids)] if rows else []
                for start, end in pairwise(cuts):
                    yield Records(documents[start:end], int(ids[start]), piece=piece.number)

    def placed(self, sentences: Sentences) -> Sentences:
        columns = "name, source, corpus, 0, id, NULL, false, metadata"
        query = f"SELECT {columns} FROM offered JOIN ({self._described}) USING (id)"
        with self._database.offered({"id": np.unique(sentences.document)}):
            found = {row[4]: Origin(*row) for row in self._database.rows(query)}
        origins = [found[id_] for id_ in sentences.document.tolist()]
        return replace(sentences, columns={"origin": origins})

    def sources(self) -> Counter[str]:
        query = f"SELECT source, sum(tokens) FROM ({self._described}) GROUP BY ALL"
        return +Counter(dict(self._database.rows(query)))

    def text_options(self) -> TextOptions:
        return text_options(self._database)[0]

    def _spans(self, split: bool) -> Iterator[str]:
        for first in range(0, self._database.next_id("documents"), LISTED_DOCUMENTS):
            found = self._database.arrays(
                "SELECT id, tokens, sentences FROM store.documents "
                f"WHERE id BETWEEN {first} AND {first + LISTED_DOCUMENTS - 1} ORDER BY id"
            )
            yield from spans(np.array(list(found.values()), np.int64), BATCH_TOKENS, split=split)


def _opened(source: Source) -> Database:
    runtime = source.runtime
    database = Database(runtime, source.enter_context(connect(runtime.resources, READER_MEMORY)))
    load_source(database, source.given, source.reading, source.text)
    overlay(database, source.corpora, source.where, None)
    return database


@dataclass
class DatabasePiece:
    """The sentences that meet some conditions, in an open database or in a file."""

    number: int
    place: Database | Path
    conditions: list[str]
    registry: Registry
    language: str | None
    tally: Tally = field(default_factory=Tally)

    def __iter__(self) -> Iterator[Sentences]:
        with explained(), ExitStack() as stack:
            if isinstance(database := self.place, Path):
                connection = stack.enter_context(closing(connect(Resources(), READER_MEMORY)))
                attach(connection, database)
                connection.execute("USE db")
                database = Database(Runtime(), connection)
            terms = database.arrays("SELECT text FROM store.terms ORDER BY id")["text"]
            for condition in self.conditions:
                found = database.arrays(script("stream/sentences").format(condition=condition))
                if len(documents := found["document"]):
                    ids = found["words"]
                    words = Words(Coded(terms, ids.values), ids.offsets).compacted()
                    query = script("stream/rows").format(
                        first=documents.min(), last=documents.max()
                    )
                    is_row = np.isin(documents, database.arrays(query)["id"])
                    columns = {"record": documents, "row": documents, "is_row": is_row}
                    batch = Sentences(words, documents, found["sentence"], found["text"], columns)
                    batch = self._in_language(database, batch) if self.language else batch
                    yield batch.take(np.lexsort((batch.sentence, batch.document)))

    def _in_language(self, database: Database, batch: Sentences) -> Sentences:
        """The batch, in no order, with every sentence cut by the rules of `language`."""
        query = script("stream/languages").format(
            first=batch.document.min(), last=batch.document.max()
        )
        for ids, case, marks, code, name in database.rows(query, [self.language]):
            is_foreign = np.isin(batch.document, ids)
            if is_foreign.any() and self.registry.has("tokenizer", name):
                is_usual = name == choose_tokenizer(self.registry, code, None).name
                text = TextOptions(
                    case, marks, language=self.language, tokenizer=None if is_usual else name
                )
                own, cut = (batch.take(np.flatnonzero(rows)) for rows in (~is_foreign, is_foreign))
                cut = replace(cut, words=split_phrases(self.registry, cut.texts, text))
                batch = Sentences.joined([own, cut.take(np.flatnonzero(cut.words.lengths))])
        return batch
